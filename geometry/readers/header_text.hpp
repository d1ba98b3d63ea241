// Words and numbers in the text headers of image files.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pumice {

std::string lower_case(std::string text);

std::string_view trimmed(std::string_view text);

// What stands between the first `opening` and the next of the characters `closing`, or the end.
std::optional<std::string_view> text_after(std::string_view text, std::string_view opening, std::string_view closing);

// The numbers between the separators, or none at all if any word is not a finite number.
std::vector<double> numbers_in(std::string_view text, std::string_view separators = " \t");

// Such as "um" or "microns". Not inches: ImageJ turns a default of 72 dpi into `unit=inch`.
std::optional<double> length_unit_m(std::string_view unit);

// Whether the data file that a header names is a list, or a pattern with its range.
bool names_several_files(std::string_view data_file);

// For a size in a header: -1 unless it is a whole number that an int holds.
int as_count(double number);

}  // namespace pumice
