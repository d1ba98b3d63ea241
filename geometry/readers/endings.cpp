// What the ending of a file's name says about its format and its packing.
#include "geometry/readers/endings.hpp"

#include "geometry/readers/header_text.hpp"
#include "geometry/readers/stream.hpp"

namespace pumice {
namespace {

constexpr std::array<std::string_view, 4> kPackedEndings{".gz", ".bz2", ".xz", ".zst"};

std::string last_ending(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

bool is_packed(const std::filesystem::path& path) { return std::ranges::count(kPackedEndings, last_ending(path)) > 0; }

}  // namespace

std::string ending_of(const std::filesystem::path& path) { return last_ending(is_packed(path) ? path.stem() : path); }

bool ends_in(const std::filesystem::path& path, std::span<const std::string_view> endings) {
  return std::ranges::count(endings, ending_of(path)) > 0;
}

BytesPtr unpacked(const std::filesystem::path& path, BytesPtr bytes) {
  if (last_ending(path) == ".gz" || last_ending(path) == ".tgz") return inflated(std::move(bytes));
  return is_packed(path) ? decompressed(std::move(bytes)) : bytes;
}

}  // namespace pumice
