// Numbers and physical quantities, as people type them.
#include "solver/case/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <utility>

#include "platform/errors.hpp"
#include "platform/si.hpp"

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
    {Dimension::pressure_gradient, "mmHg/cm", kMmHg / 1e-2},
    {Dimension::pressure_gradient, "N/m3", 1},
    {Dimension::pressure_gradient, "dyn/cm3", 10},
    {Dimension::time, "s", 1},
    {Dimension::time, "ms", 1e-3},
    {Dimension::time, "us", 1e-6},
    {Dimension::time, "min", 60},
    {Dimension::velocity, "m/s", 1},
    {Dimension::velocity, "cm/s", 1e-2},
    {Dimension::velocity, "mm/s", 1e-3},
    {Dimension::velocity, "um/s", 1e-6},
    {Dimension::angular_velocity, "rad/s", 1},
    {Dimension::angular_velocity, "rpm", std::numbers::pi / 30},
    {Dimension::flow, "m3/s", 1},
    {Dimension::flow, "cm3/s", 1e-6},
    {Dimension::flow, "mm3/s", 1e-9},
    {Dimension::flow, "L/s", 1e-3},
    {Dimension::flow, "mL/s", 1e-6},
    {Dimension::flow, "uL/s", 1e-9},
    {Dimension::flow, "L/min", 1e-3 / 60},
    {Dimension::flow, "mL/min", 1e-6 / 60},
    {Dimension::flow, "uL/min", 1e-9 / 60},
    {Dimension::density, "kg/m3", 1},
    {Dimension::density, "g/cm3", 1e3},
    {Dimension::density, "g/mL", 1e3},
    {Dimension::consistency, "Pa s^n", 1},
    {Dimension::consistency, "mPa s^n", 1e-3},
    {Dimension::pressure, "Pa", 1},
    {Dimension::pressure, "mPa", 1e-3},
    {Dimension::pressure, "kPa", 1e3},
    {Dimension::pressure, "bar", 1e5},
    {Dimension::pressure, "mmHg", kMmHg},
    {Dimension::pressure, "cmH2O", 98.0665},
    {Dimension::pressure, "dyn/cm2", 0.1},
    {Dimension::resistance, "Pa s/m3", 1},
    {Dimension::resistance, "Pa s/mL", 1e6},
    {Dimension::resistance, "mmHg s/mL", kMmHg / 1e-6},
    {Dimension::resistance, "dyn s/cm5", 1e5},
    {Dimension::capacitance, "m3/Pa", 1},
    {Dimension::capacitance, "mL/Pa", 1e-6},
    {Dimension::capacitance, "mL/mmHg", 1e-6 / kMmHg},
    {Dimension::capacitance, "cm5/dyn", 1e-5},
    {Dimension::permeability, "m2", 1},
    {Dimension::permeability, "cm2", 1e-4},
    {Dimension::permeability, "mm2", 1e-6},
    {Dimension::permeability, "um2", 1e-12},
    {Dimension::permeability, "nm2", 1e-18},
    {Dimension::permeability, "D", 1e3 * kMillidarcyM2},
    {Dimension::permeability, "mD", kMillidarcyM2},
    {Dimension::permeability, "md", kMillidarcyM2},
    {Dimension::permeability, "uD", 1e-3 * kMillidarcyM2},
    {Dimension::permeability, "nD", 1e-6 * kMillidarcyM2},
    {Dimension::diffusivity, "m2/s", 1},
    {Dimension::diffusivity, "cm2/s", 1e-4},
    {Dimension::diffusivity, "mm2/s", 1e-6},
    {Dimension::diffusivity, "um2/s", 1e-12},
    {Dimension::rate, "/s", 1},
    {Dimension::rate, "/min", 1.0 / 60},
    {Dimension::rate, "/h", 1.0 / 3600},
});

// Other ways to type the same thing, replaced in this order.
constexpr auto kSpellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"microns", "um"}, {"micron", "um"}, {"\u00b5", "u"},  // the micro sign
    {"\u03bc", "u"},                                       // Greek mu
    {" ", ""},         {"\t", ""},       {"\u00a0", ""},   // no-break, thin, and narrow no-break spaces
    {"\u2009", ""},    {"\u202f", ""},   {"\u00b7", ""},   // middle dot and dot operator
    {"\u22c5", ""},    {"*", ""},        {"^", ""},       {"\u00b2", "2"},  // superscripts
    {"\u00b3", "3"},   {"\u2075", "5"},  {"\u207f", "n"}, {"dynes", "dyn"}, {"dyne", "dyn"}, {"sec", "s"},
    {"mmhg", "mmHg"},  {"ml", "mL"},     {"l/", "L/"},    {"Pa.", "Pa"},    {"Hg.", "Hg"},   {"dyn.", "dyn"},
});

std::string plain_spelling(std::string_view unit) {
  std::string plain(unit);
  for (const auto& [from, to] : kSpellings) {
    for (std::size_t at = 0; (at = plain.find(from, at)) != std::string::npos;) plain.replace(at, from.size(), to);
  }
  return plain;
}

const Unit* find_unit(const Quantity& quantity, Dimension dimension) {
  const auto* unit = std::ranges::find_if(kUnits, [&](const Unit& known) {
    return known.dimension == dimension && plain_spelling(known.name) == quantity.unit;
  });
  return unit == kUnits.end() ? nullptr : unit;
}

}  // namespace

Quantity parse_quantity(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || !std::isfinite(number) || text.size() > kLongest) throw InputError("is not a number");
  std::string unit = plain_spelling({rest, text.end()});
  if (std::string_view(rest, text.end()).starts_with(" 1/")) unit.erase(0, 1);  // "0.5 1/s"
  if (unit == "s-1") unit = "/s";
  if (unit.starts_with(',')) throw InputError("has a comma: write decimals with a point, and a list in [brackets]");
  if (unit.find_first_of("0123456789._'") == 0) throw InputError("has a separator between its digits");
  return {number, unit};
}

double to_si(const Quantity& quantity, Dimension dimension) {
  if (quantity.unit.empty()) throw InputError("has no unit");
  const Unit* unit = find_unit(quantity, dimension);
  if (unit == nullptr) throw InputError("has a unit that does not fit here");
  return round_to_decimal(quantity.number * unit->si);
}

std::optional<TableUnit> table_unit_of(std::string_view name) {
  for (const Dimension dimension : {Dimension::flow, Dimension::velocity, Dimension::pressure}) {
    if (const Unit* unit = find_unit({1, plain_spelling(name)}, dimension)) return TableUnit{dimension, unit->si};
  }
  return std::nullopt;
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
