// The fields of a table's line, and the numbers in them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pumice {

using Fields = std::vector<std::string_view>;

// As a separator, any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

// Whether the text starts with a # that is not part of a spreadsheet's error, such as #N/A or #DIV/0!.
bool starts_comment(std::string_view text);

// What separates the fields of a row of numbers.
char separator_of(std::string_view row);

// Fills in the fields, without their quotes and blanks, up to a comment and the last that is not empty. Nothing is
// split inside quotes or brackets.
void split_fields(std::string_view line, char separator, Fields& fields);

// A finite number, with a decimal point or comma.
std::optional<double> number_in(std::string_view field);

// Whether it starts as a number would.
bool starts_like_number(std::string_view field);

// Such as 1,234 or 1.234.
bool may_be_thousands(std::string_view number);

}  // namespace pumice
