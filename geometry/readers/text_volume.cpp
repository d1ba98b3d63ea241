// A volume whose voxels fill the rest of a file as numbers in text.
#include "geometry/readers/text_volume.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

namespace pumice {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

bool is_gap(char letter) { return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t'; }

// The words of a file, one after another.
class WordStream {
 public:
  WordStream(Bytes& bytes, std::size_t offset) : bytes_(&bytes), offset_(offset) {
    refill();
    if (text_.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
  }

  // Empty at the end.
  std::string_view next() {
    if (at_ + 2 * kLongestGap > text_.size() && !is_last_) refill();
    const char* letter = &text_[at_];
    const char* const limit = text_.data() + text_.size();
    while (letter < limit && is_gap(*letter)) ++letter;
    const char* const first = letter;
    while (letter < limit && !is_gap(*letter)) ++letter;
    if (letter == limit && !is_last_) bytes_->fail_damaged("it has a very long word or gap");
    at_ = letter - text_.data();
    return {first, letter};
  }

 private:
  static constexpr std::size_t kLongestGap = std::size_t{1} << 12;
  static constexpr std::size_t kPiece = std::size_t{1} << 18;

  void refill() {
    const std::string more = bytes_->read_text(offset_, kPiece);
    offset_ += more.size();
    is_last_ = more.size() < kPiece;
    text_.erase(0, std::exchange(at_, 0)).append(more);
  }

  Bytes* bytes_;
  std::size_t offset_;
  std::string text_;
  std::size_t at_ = 0;
  bool is_last_ = false;
};

// An integer may be written as 1.0 or 1.000e+00, as NumPy's savetxt does.
template <class T>
bool parse_value(std::string_view word, T& value) {
  if (word.size() == 1) {
    value = static_cast<T>(word[0] - '0');
    return word[0] >= '0' && word[0] <= '9';
  }
  const std::from_chars_result whole{word.end(), {}};
  if (std::from_chars(word.begin(), word.end(), value) == whole) return true;
  double real = 0;
  if (std::is_floating_point_v<T> || std::from_chars(word.begin(), word.end(), real) != whole) return false;
  const bool fits = real == std::floor(real) && real >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
                    real < static_cast<double>(std::numeric_limits<T>::max()) + 1;
  if (fits) value = static_cast<T>(real);
  return fits;
}

class TextVolume final : public Volume {
 public:
  TextVolume(VolumeInfo described, BytesPtr bytes, std::size_t offset)
      : Volume(std::move(described)), bytes_(std::move(bytes)), offset_(offset), words_(*bytes_, offset) {
    if (bytes_->size_bounds().most + 1 < offset + 2 * wanted()) fail_count();
  }

 private:
  void read_slice(int index, std::span<std::byte> values) override {
    with_element_type(info().type, [&]<class T>(T) {
      const std::span typed(reinterpret_cast<T*>(values.data()), values.size() / sizeof(T));
      go_to(index * typed.size());
      for (T& value : typed) {
        const std::string_view word = next_word();
        if (parse_value(word, value)) continue;
        bytes_->fail(fmt::format("value {} is `{}`, which is no {}. Correct it, or give a `type` that holds it.",
                                 passed_, word.substr(0, 40), element_name(info().type)));
      }
    });
  }

  [[nodiscard]] bool is_stream() const override { return true; }

  void check_end() override {
    go_to(wanted());
    if (words_.next().empty()) return;
    ++passed_;
    fail_count();
  }

  [[nodiscard]] std::size_t wanted() const { return voxel_count(info().size) * info().components; }

  std::string_view next_word() {
    const std::string_view word = words_.next();
    if (word.empty()) fail_count();
    ++passed_;
    return word;
  }

  void go_to(std::size_t value) {
    if (value < passed_) {
      words_ = WordStream(*bytes_, offset_);
      passed_ = 0;
    }
    while (passed_ < value) next_word();
  }

  [[noreturn]] void fail_count() {
    // It is read on only so far, just to name its length.
    const std::size_t limit = passed_ + (std::size_t{1} << 27);
    while (passed_ < limit && !words_.next().empty()) ++passed_;
    bytes_->fail(
        fmt::format("{} voxels take {} numbers, but the text holds {}{}. Check the size, and that the file is "
                    "whole and has no header.",
                    fmt::join(info().size, " x "), wanted(), passed_ < limit ? "" : "at least ", passed_));
  }

  BytesPtr bytes_;
  std::size_t offset_;
  WordStream words_;
  std::size_t passed_ = 0;  // words
};

}  // namespace

std::unique_ptr<Volume> text_volume(VolumeInfo info, BytesPtr bytes, std::size_t offset) {
  return std::make_unique<TextVolume>(std::move(info), std::move(bytes), offset);
}

bool starts_with_numbers(Bytes& bytes) {
  const std::string text = bytes.read_text(0, 4096);
  const std::size_t first = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  return text.find_first_not_of("0123456789.eE+- \t\r\n", first) == std::string::npos &&
         std::ranges::any_of(text, is_gap) && text.find_first_of("0123456789") != std::string::npos;
}

}  // namespace pumice
