// Numbers and physical quantities, as people type them.
#include "solver/case/units.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "platform/errors.hpp"

namespace pumice {
namespace {

struct Unit {
  Dimension dimension;
  std::string_view name;
  double si;
};

constexpr auto kUnits = std::to_array<Unit>({
    {Dimension::length, "m", 1},
    {Dimension::length, "cm", 1e-2},
    {Dimension::length, "mm", 1e-3},
    {Dimension::length, "um", 1e-6},
    {Dimension::length, "nm", 1e-9},
    {Dimension::viscosity, "Pa s", 1},
    {Dimension::viscosity, "mPa s", 1e-3},
    {Dimension::viscosity, "uPa s", 1e-6},
    {Dimension::viscosity, "P", 0.1},
    {Dimension::viscosity, "cP", 1e-3},
    {Dimension::pressure_gradient, "Pa/m", 1},
    {Dimension::pressure_gradient, "kPa/m", 1e3},
    {Dimension::pressure_gradient, "MPa/m", 1e6},
    {Dimension::pressure_gradient, "Pa/mm", 1e3},
    {Dimension::pressure_gradient, "bar/m", 1e5},
    {Dimension::pressure_gradient, "atm/cm", 101325 / 1e-2},
    {Dimension::pressure_gradient, "psi/ft", 6894.757293168 / 0.3048},
});

// Other ways to type the same thing, replaced in this order.
constexpr auto kSpellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"microns", "um"},
    {"micron", "um"},
    {"\u00b5", "u"},  // the micro sign
    {"\u03bc", "u"},  // Greek mu
    {" ", ""},
    {"\t", ""},
    {"\u00a0", ""},  // no-break, thin, and narrow no-break spaces
    {"\u2009", ""},
    {"\u202f", ""},
    {"\u00b7", ""},  // middle dot and dot operator
    {"\u22c5", ""},
    {"*", ""},
    {"Pa.", "Pa"},
});

std::string plain_spelling(std::string_view unit) {
  std::string plain(unit);
  for (const auto& [from, to] : kSpellings) {
    for (std::size_t at = 0; (at = plain.find(from, at)) != std::string::npos;) plain.replace(at, from.size(), to);
  }
  return plain;
}

}  // namespace

Quantity parse_quantity(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || !std::isfinite(number) || text.size() > kLongest) throw InputError("is not a number");
  const std::string unit = plain_spelling({rest, text.end()});
  if (unit.starts_with(',')) throw InputError("has a comma: write decimals with a point, and a list in [brackets]");
  if (unit.find_first_of("0123456789._'") == 0) throw InputError("has a separator between its digits");
  return {number, unit};
}

double to_si(const Quantity& quantity, Dimension dimension) {
  if (quantity.unit.empty()) throw InputError("has no unit");
  for (const Unit& unit : kUnits) {
    if (unit.dimension == dimension && plain_spelling(unit.name) == quantity.unit) {
      return round_to_decimal(quantity.number * unit.si);
    }
  }
  throw InputError("has a unit that does not fit here");
}

std::string unit_names(Dimension dimension) {
  std::string names;
  for (const Unit& unit : kUnits) {
    if (unit.dimension == dimension) names.append(names.empty() ? "" : ", ").append(unit.name);
  }
  return names;
}

double round_to_decimal(double value) {
  const std::string digits = fmt::format("{:.15g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

}  // namespace pumice
