// VTK's XML formats with appended LZ4 blocks, made and compressed in parallel and never held whole.
#include "solver/output/vtk/xml_file.hpp"

#include <fmt/format.h>
#include <lz4.h>

#include <bit>

#include "platform/host_memory.hpp"
#include "platform/pending_file.hpp"
#include "platform/threads.hpp"

namespace pumice::vtk {
namespace {

namespace fs = std::filesystem;

// A block stays in a core's cache from being made until it is compressed.
constexpr std::size_t kBlockBytes = std::size_t{1} << 18;
constexpr std::size_t kBlocksPerThread = 16;
// Only the runs of solid compress, and LZ4 finds those with little searching.
constexpr int kAcceleration = 16;

void compress_block(const DataArray& array, std::size_t first, std::size_t count, HostArray<char>& packed) {
  const auto bytes = static_cast<int>(count * array.tuple_bytes);
  thread_local HostArray<std::byte> plain;
  plain.resize(bytes);
  array.fill(first, count, plain.data());
  packed.resize(LZ4_compressBound(bytes));
  packed.resize(LZ4_compress_fast(reinterpret_cast<const char*>(plain.data()), packed.data(), bytes,
                                  static_cast<int>(packed.size()), kAcceleration));
}

// An array is the number of its blocks, their plain size, the last one's if it is shorter, each one's packed size, and
// then the blocks. Returns the offset after it.
std::size_t write_array(PendingFile& file, std::size_t start, const DataArray& array) {
  const std::size_t tuples = std::max<std::size_t>(kBlockBytes / array.tuple_bytes, 1);
  const std::size_t blocks = (array.tuples + tuples - 1) / tuples;
  std::vector<std::uint64_t> table{blocks, tuples * array.tuple_bytes, array.tuples % tuples * array.tuple_bytes};
  std::size_t end = start + (table.size() + blocks) * sizeof(std::uint64_t);
  // One thread writes the last batch while the others compress the next.
  std::vector<HostArray<char>> next;
  std::vector<HostArray<char>> last;
  for (std::size_t done = 0; done < blocks || !last.empty(); done += next.size(), std::swap(next, last)) {
    next.resize(std::min(kBlocksPerThread * thread_count(), blocks - done));
    parallel_for(next.size() + 1, 1, [&](std::size_t task) {
      if (task > 0) {
        const std::size_t first = (done + task - 1) * tuples;
        compress_block(array, first, std::min(tuples, array.tuples - first), next[task - 1]);
        return;
      }
      for (const HostArray<char>& block : last) {
        end = file.write(end, std::span(block));
        table.push_back(block.size());
      }
    });
  }
  file.write(start, std::span(table));
  return end;
}

// Its length does not depend on the offsets.
std::string xml_header(std::string_view type, const Document& document, std::span<const std::size_t> offsets) {
  std::string text = fmt::format(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"{}\" version=\"1.0\" byte_order=\"{}\" header_type=\"UInt64\" "
      "compressor=\"vtkLZ4DataCompressor\">\n",
      type, std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian");
  for (std::size_t line = 0; line < document.size(); ++line) {
    if (const auto* array = std::get_if<DataArray>(&document[line])) {
      text +=
          fmt::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset={:22}/>)",
                      array->type, xml_escaped(array->name), array->components, fmt::format("\"{}\"", offsets[line]));
    } else {
      text += std::get<std::string>(document[line]);
    }
    text += '\n';
  }
  // VTK on Expat 2.6, as in Ubuntu's and conda-forge's ParaView 5.11, fails on appended data, even its own: the parser
  // puts off a tag that comes in small pieces. It does not if VTK's read of 4096 bytes ends 2 to 8 past the tag's name.
  constexpr std::size_t kRead = 4096;
  constexpr std::size_t kPlace = kRead - std::string_view("<AppendedData").size() - 5;
  text.append((kPlace + kRead - text.size() % kRead) % kRead, ' ');
  return text + "<AppendedData encoding=\"raw\">\n_";
}

}  // namespace

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("<>&\"'\t\r\n").find(letter) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;  // XML cannot hold control characters
    }
  }
  return escaped;
}

void write_xml(PendingFile& file, std::string_view dataset_type, const Document& document) {
  std::vector<std::size_t> offsets(document.size());
  const std::size_t data_start = xml_header(dataset_type, document, offsets).size();
  std::size_t end = data_start;
  for (std::size_t line = 0; line < document.size(); ++line) {
    offsets[line] = end - data_start;
    if (const auto* array = std::get_if<DataArray>(&document[line])) end = write_array(file, end, *array);
  }
  const std::string header = xml_header(dataset_type, document, offsets);
  const std::string footer = "\n</AppendedData>\n</VTKFile>\n";
  file.write(0, std::span(header));
  file.write(end, std::span(footer));
}

void write_xml_file(const fs::path& path, std::string_view dataset_type, const Document& document) {
  PendingFile file(path);
  write_xml(file, dataset_type, document);
  file.commit();
}

std::string extent_text(const Int3& first, const Int3& cells) {
  return fmt::format("{} {} {} {} {} {}", first[kX], first[kX] + cells[kX], first[kY], first[kY] + cells[kY], first[kZ],
                     first[kZ] + cells[kZ]);
}

Document image_document(const Int3& cells, const std::array<double, 3>& corner, const std::array<double, 3>& spacing,
                        Document data, const Int3& first) {
  const std::string extent = extent_text(first, cells);
  data.insert(data.begin(),
              fmt::format("<ImageData WholeExtent=\"{0}\" Origin=\"{1}\" Spacing=\"{2}\">\n<Piece Extent=\"{0}\">",
                          extent, fmt::join(corner, " "), fmt::join(spacing, " ")));
  data.emplace_back("</Piece>\n</ImageData>");
  return data;
}

}  // namespace pumice::vtk
