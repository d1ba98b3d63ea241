// The values of a VTK XML array: as text, or as raw or base64 bytes that may be packed in blocks.
#include <fmt/core.h>
#include <lz4.h>
#include <zlib.h>

#include <charconv>
#include <cstring>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/vtk_xml.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

// Padding may stand in the middle, since VTK encodes an array's header apart from its blocks.
class Base64Bytes final : public Bytes {
 public:
  Base64Bytes(std::string name, std::string_view text) : Bytes(std::move(name)) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (int i = 0; const char digit : kDigits) values[digit] = i++;
    decoded_.reserve(text.size() / 4 * 3);
    unsigned bits = 0;
    int count = 0;
    for (const unsigned char letter : text) {
      if (letter == '=') count = 0;
      if (values[letter] < 0) continue;
      bits = bits << 6 | values[letter];
      count += 6;
      if (count >= 8) decoded_.push_back(static_cast<char>(bits >> (count -= 8)));
    }
  }

  std::size_t read(std::size_t offset, std::span<std::byte> out) override {
    return decoded_.copy(reinterpret_cast<char*>(out.data()), out.size(), std::min(offset, decoded_.size()));
  }
  [[nodiscard]] SizeBounds size_bounds() const override { return {decoded_.size(), decoded_.size()}; }

 private:
  std::string decoded_;
};

bool read_numbers(std::string_view text, ElementType type, std::span<std::byte> values) {
  constexpr std::string_view kSpace = " \t\r\n";
  return with_element_type(type, [&]<class T>(T) {
    for (T& value : std::span(reinterpret_cast<T*>(values.data()), values.size() / sizeof(T))) {
      text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
      if (error != std::errc{}) return false;
      text.remove_prefix(end - text.data());
    }
    return text.find_first_not_of(kSpace) == std::string_view::npos;
  });
}

class BinaryArray {
 public:
  BinaryArray(Bytes& bytes, std::size_t offset, const XmlElement& file)
      : bytes_(bytes),
        offset_(offset),
        compressor_(file.attribute("compressor")),
        wide_(file.attribute("header_type") == "UInt64"),
        endian_(file.attribute("byte_order") == "BigEndian" ? Endian::big : Endian::little) {}

  void read(ElementType type, std::span<std::byte> values) {
    if (compressor_.empty()) {
      expect(next_count() == values.size());
      parallel_ranges(values.size(), std::size_t{1} << 22, [&](std::size_t first, std::size_t last) {
        fetch(offset_ + first, values.subspan(first, last - first));
      });
    } else {
      read_blocks(values);
    }
    to_host_order(values, type, endian_);
  }

 private:
  void expect(bool holds) const {
    if (!holds) bytes_.fail_damaged("an array does not hold the values that its grid needs");
  }

  void fetch(std::size_t offset, std::span<std::byte> out) const {
    if (bytes_.read(offset, out) < out.size()) bytes_.fail_damaged("it ends early");
  }

  std::size_t next_count() {
    const auto next = [&]<class T>(T count, ElementType type) -> std::size_t {
      const auto stored = std::as_writable_bytes(std::span(&count, 1));
      fetch(std::exchange(offset_, offset_ + sizeof count), stored);
      to_host_order(stored, type, endian_);
      return count;
    };
    return wide_ ? next(std::uint64_t{}, ElementType::uint64) : next(std::uint32_t{}, ElementType::uint32);
  }

  void read_blocks(std::span<std::byte> values) {
    const bool lz4 = compressor_ == "vtkLZ4DataCompressor";
    if (!lz4 && compressor_ != "vtkZLibDataCompressor") {
      bytes_.fail(fmt::format("is packed by {}. Save it with LZ4, zlib or no compression.", compressor_));
    }
    const std::size_t blocks = next_count();
    const std::size_t block_bytes = next_count();
    next_count();  // the last block's, which the total gives
    expect(values.empty() || (block_bytes > 0 && blocks == (values.size() - 1) / block_bytes + 1));
    std::vector<std::size_t> ends{0};
    while (!values.empty() && ends.size() <= blocks) {
      const std::size_t packed_bytes = next_count();
      expect(packed_bytes <= compressBound(2 * std::min(block_bytes, values.size())) + 1024);
      ends.push_back(ends.back() + packed_bytes);
    }
    parallel_for(ends.size() - 1, 1, [&](std::size_t block) {
      HostArray<std::byte> packed(ends[block + 1] - ends[block]);
      fetch(offset_ + ends[block], packed);
      std::byte* const plain = &values[block * block_bytes];
      const std::size_t wanted = std::min(block_bytes, values.size() - block * block_bytes);
      uLongf found = wanted;
      if (lz4) {
        found = LZ4_decompress_safe(reinterpret_cast<const char*>(packed.data()), reinterpret_cast<char*>(plain),
                                    static_cast<int>(packed.size()), static_cast<int>(wanted));
      } else {
        expect(uncompress(reinterpret_cast<Bytef*>(plain), &found, reinterpret_cast<const Bytef*>(packed.data()),
                          packed.size()) == Z_OK);
      }
      expect(found == wanted);
    });
  }

  Bytes& bytes_;
  std::size_t offset_;
  std::string compressor_;
  bool wide_;
  Endian endian_;
};

std::size_t offset_of(const XmlElement& array) { return std::strtoull(array.attribute("offset").c_str(), nullptr, 10); }

}  // namespace

void VtkXml::read(const XmlElement& array, std::span<std::byte> values) const {
  const ElementType type = type_of(array);
  const XmlElement& file = only("VTKFile", "");
  const std::string format = array.attribute("format");
  if (format == "ascii") {
    if (!read_numbers(array.text, type, values)) {
      bytes_->fail_damaged(fmt::format("the array `{}` does not hold the numbers it should", array.attribute("Name")));
    }
  } else if (format == "binary") {
    Base64Bytes decoded(bytes_->name(), array.text);
    BinaryArray(decoded, 0, file).read(type, values);
  } else if (only("AppendedData", "VTKFile").attribute("encoding") == "raw") {
    BinaryArray(*bytes_, appended_start_ + offset_of(array), file).read(type, values);
  } else {
    // Its text is no longer than this, and whatever follows it is decoded in vain.
    const std::size_t most = 3 * values.size() / 2 + 4096;
    Base64Bytes decoded(bytes_->name(), bytes_->read_text(appended_start_ + offset_of(array), most));
    BinaryArray(decoded, 0, file).read(type, values);
  }
}

}  // namespace pumice
