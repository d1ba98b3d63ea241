// Words and numbers in the text headers of image files.
#include "geometry/readers/header_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>

namespace pumice {

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::optional<std::string_view> text_after(std::string_view text, std::string_view opening, std::string_view closing) {
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find_first_of(closing));
}

std::vector<double> numbers_in(std::string_view text, std::string_view separators) {
  std::vector<double> numbers;
  for (std::size_t start = text.find_first_not_of(separators); start < text.size();) {
    const std::string_view word = text.substr(start, text.find_first_of(separators, start) - start);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc{} || end != word.data() + word.size() || !std::isfinite(number)) return {};
    numbers.push_back(number);
    start = text.find_first_not_of(separators, start + word.size());
  }
  return numbers;
}

std::optional<double> length_unit_m(std::string_view unit) {
  static const std::map<std::string, double> kUnits{
      {"nm", 1e-9},       {"um", 1e-6},         {"µm", 1e-6},     {"μm", 1e-6},      {"\xb5m", 1e-6},
      {"\\u00b5m", 1e-6}, {"&#181;m", 1e-6},    {"micron", 1e-6}, {"microns", 1e-6}, {"micrometer", 1e-6},
      {"mm", 1e-3},       {"millimeter", 1e-3}, {"cm", 1e-2},     {"m", 1},          {"meter", 1}};
  const auto found = kUnits.find(lower_case(std::string(unit)));
  return found != kUnits.end() ? std::optional(found->second) : std::nullopt;
}

bool names_several_files(std::string_view data_file) {
  const bool is_pattern = data_file.find('%') != std::string_view::npos && std::ranges::count(data_file, ' ') >= 3;
  return is_pattern || data_file == "LIST" || data_file.starts_with("LIST ");
}

int as_count(double number) {
  const bool whole = number >= 0 && number <= std::numeric_limits<int>::max() && number == std::floor(number);
  return whole ? static_cast<int>(number) : -1;
}

}  // namespace pumice
