// The fields of a table's line, and the numbers in them.
#include "geometry/readers/table_fields.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace pumice {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view unwrapped(std::string_view field) {
  const auto is_wrapping = [](char letter) { return is_blank(letter) || letter == '"' || letter == '\''; };
  while (!field.empty() && is_wrapping(field.front())) field.remove_prefix(1);
  while (!field.empty() && is_wrapping(field.back())) field.remove_suffix(1);
  return field;
}

std::optional<double> plain_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace

bool starts_comment(std::string_view text) {
  if (!text.starts_with('#')) return false;
  const std::size_t end = std::min(text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1), text.size());
  const std::string_view word = text.substr(1, end - 1);
  return word.empty() || (word != "N/A" && word != "NV" && text.find_first_of("!?", end) != end);
}

char separator_of(std::string_view row) {
  Fields fields;
  for (const char separator : {';', '|'}) {
    split_fields(row, separator, fields);
    if (fields.size() > 1) return separator;
  }
  // Blanks alone between two numbers make the commas decimal.
  split_fields(row, kBlanks, fields);
  for (std::size_t i = 1; i < fields.size(); ++i) {
    if (number_in(fields[i - 1]) && !fields[i - 1].ends_with(',') && starts_like_number(fields[i])) return kBlanks;
  }
  return row.substr(0, row.find('#')).find(',') == std::string_view::npos ? kBlanks : ',';
}

void split_fields(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  std::size_t start = 0;
  const auto end_field = [&](std::size_t end) {
    if (separator != kBlanks || end > start) fields.push_back(unwrapped(line.substr(start, end - start)));
    start = end + 1;
  };
  std::size_t at = 0;
  for (; at < line.size() && (line[at] != '#' || !starts_comment(line.substr(at))); ++at) {
    const char letter = line[at];
    if (letter == separator || (separator == kBlanks && letter == '\t')) {
      end_field(at);
    } else if (letter == '"' || letter == '(' || letter == '[') {
      at = std::min(line.find(letter == '"' ? '"' : letter == '(' ? ')' : ']', at + 1), line.size() - 1);
    }
  }
  end_field(at);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::optional<double> number_in(std::string_view field) {
  if (const std::optional number = plain_number(field)) return number;
  if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  std::ranges::replace(text, 'D', 'e');  // Fortran's exponent
  return plain_number(text);
}

bool starts_like_number(std::string_view field) { return field.find_first_of("0123456789+-.") == 0; }

bool may_be_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number[0] != '0' &&
         number.find_first_not_of("0123456789.,") == std::string_view::npos;
}

}  // namespace pumice
