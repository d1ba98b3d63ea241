// VTK's XML formats with appended LZ4 blocks, made and compressed in parallel and never held whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "geometry/box.hpp"
#include "platform/pending_file.hpp"

namespace pumice::vtk {

struct DataArray {
  std::string name;
  std::string type;  // such as "Float32"
  int components;
  std::size_t tuples;
  std::size_t tuple_bytes;
  // Writes `count` tuples, starting with tuple `first`. It is called from several threads.
  std::function<void(std::size_t first, std::size_t count, std::byte* out)> fill;
};

// An array of `width` values of T for each tuple, from fill(first, std::span<T> values).
template <class T, class Fill>
DataArray data_array(std::string name, std::size_t tuples, int width, Fill fill) {
  const char* kind = std::is_signed_v<T> ? "Int" : "UInt";
  return {std::move(name),
          (std::is_floating_point_v<T> ? "Float" : kind) + std::to_string(8 * sizeof(T)),
          width,
          tuples,
          width * sizeof(T),
          [=](std::size_t first, std::size_t count, std::byte* out) {
            fill(first, std::span(reinterpret_cast<T*>(out), count * width));
          }};
}

// What stands inside <VTKFile>, line by line.
using Document = std::vector<std::variant<std::string, DataArray>>;

// Makes text safe inside an attribute's quotes.
std::string xml_escaped(std::string_view text);

// Of so many cells from `first` on.
std::string extent_text(const Int3& first, const Int3& cells);

// An image whose lowest point is `corner`, or its piece from cell `first` on, around its point data or cell data.
Document image_document(const Int3& cells, const std::array<double, 3>& corner, const std::array<double, 3>& spacing,
                        Document data, const Int3& first = {});

void write_xml(PendingFile& file, std::string_view dataset_type, const Document& document);

// The file appears whole or not at all. Throws ResourceError.
void write_xml_file(const std::filesystem::path& path, std::string_view dataset_type, const Document& document);

}  // namespace pumice::vtk
