// Numbers and physical quantities, as people type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pumice {

enum class Dimension : std::uint8_t {
  length,
  time,
  velocity,
  angular_velocity,
  flow,
  density,
  viscosity,
  consistency,
  pressure,
  pressure_gradient,
  resistance,
  capacitance,
  permeability,
  diffusivity,
  rate,
};

struct Quantity {
  double number;
  std::string unit;  // with no spaces or signs of multiplication, and `u` for micro; empty for a bare number
};

// Splits text such as "3.5 mPa·s". Numbers are decimal and finite. Like the functions below, it throws an InputError
// whose message goes on from the text: "has no unit".
Quantity parse_quantity(std::string_view text);

double to_si(const Quantity& quantity, Dimension dimension);

// What the values of a table measure, and their unit in SI.
struct TableUnit {
  Dimension dimension;
  double si;

  bool operator==(const TableUnit&) const = default;
};

// For the name of a unit of flow, velocity or pressure.
std::optional<TableUnit> table_unit_of(std::string_view name);

// For example "m, cm, mm, um, nm".
std::string unit_names(Dimension dimension);

// Rounds to 15 digits, so that 5.345 um is 5.345e-6 m to the last bit, and 80 um is exactly 16 voxels of 5 um.
double round_to_decimal(double value);

}  // namespace pumice
