// The words and numbers of a surface that is saved as text.
#pragma once

#include <fmt/core.h>

#include <charconv>

#include "geometry/readers/bytes.hpp"
#include "geometry/space.hpp"

namespace pumice {

inline bool is_keyword(std::string_view word, std::string_view lower_case) {
  return std::ranges::equal(word, lower_case, [](char a, char b) { return (a | ' ') == b; });
}

inline bool is_utf16(std::string_view text) { return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"); }

// `#` starts a comment, and `\` joins two lines. Faults are thrown as InputError, with the line.
class Words {
 public:
  Words(std::string_view text, const Bytes& file) : text_(text), file_(file) {
    if (is_utf16(text)) file.fail("is text in UTF-16. Save it as ASCII or UTF-8.");
    if (text.starts_with("\xef\xbb\xbf")) at_ = 3;
  }

  // Empty at the end of the text.
  std::string_view next() {
    while (at_line_end() && at_ < text_.size()) ++at_;
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_blank(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  bool at_line_end() {
    for (; at_ < text_.size() && !is_break(text_[at_]); ++at_) {
      if (text_[at_] == '#') {
        skip_line();
        break;
      }
      if (text_[at_] == '\\' && at_ + 1 < text_.size() && is_break(text_[at_ + 1])) {
        at_ += text_.substr(at_ + 1).starts_with("\r\n") ? 2 : 1;
      } else if (!is_blank(text_[at_])) {
        return false;
      }
    }
    return true;
  }

  void skip_line() {
    while (at_ < text_.size() && !is_break(text_[at_])) ++at_;
  }

  Vector3 point() {
    Vector3 point{};
    for (double& x : point) {
      if (at_line_end()) fail("a point has fewer than three coordinates");
      const std::string_view word = next();
      if (parse(word, x)) continue;
      std::string with_point(word);  // some programs write the decimal comma of their locale
      std::ranges::replace(with_point, ',', '.');
      if (word.ends_with(',') || !parse(with_point, x)) fail_at(word, "a finite number");
    }
    return point;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    const std::string_view before = text_.substr(0, at_);
    const auto line = 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    file_.fail_damaged(fmt::format("line {}: {}", line, cause));
  }

  [[noreturn]] void fail_at(std::string_view word, std::string_view expected) const {
    std::string shown(word.substr(0, 40));
    std::ranges::replace_if(shown, [](unsigned char letter) { return letter > '~'; }, '?');
    fail(fmt::format("`{}` is not {}", shown, expected));
  }

 private:
  static bool is_break(char letter) { return letter == '\n' || letter == '\r'; }
  static bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

  static bool parse(std::string_view word, double& number) {
    if (word.starts_with('+')) word.remove_prefix(1);
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    return error == std::errc{} && end == word.end() && std::isfinite(number);
  }

  std::string_view text_;
  const Bytes& file_;
  std::size_t at_ = 0;
};

}  // namespace pumice
