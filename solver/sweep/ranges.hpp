// Ranges of quantities: "1..5", "0.5..2 mm step 0.5" and "1 mm/s..1 m/s count 4 log".
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pumice {

// Whether the text begins with a number and has two points in a row.
bool is_range(std::string_view text);

// The values, in the unit of the range's start. Throws an InputError that goes on from the text: "has no step".
std::vector<std::string> expand_range(std::string_view text);

struct NumberColumn {
  std::string unit;             // that of the first value that has one, as it was typed
  std::vector<double> numbers;  // NaN for a value that is no such quantity
};

// Absent unless most of the values are quantities of one kind.
std::optional<NumberColumn> as_numbers(std::span<const std::string> values);

}  // namespace pumice
