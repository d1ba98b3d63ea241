// Ranges of quantities: "1..5", "0.5..2 mm step 0.5" and "1 mm/s..1 m/s count 4 log".
#include "solver/sweep/ranges.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "geometry/readers/header_text.hpp"
#include "solver/sweep/sweep.hpp"

namespace pumice {
namespace {

struct TypedQuantity {
  Quantity quantity;
  std::string typed_unit;
};

TypedQuantity typed_quantity(std::string_view text) {
  text = trimmed(text);
  Quantity quantity = parse_quantity(text);
  const std::string_view unit = trimmed(text.substr(std::min(text.find_first_not_of("+-.0123456789eE"), text.size())));
  return {std::move(quantity), std::string(unit)};
}

std::optional<TypedQuantity> if_quantity(std::string_view text) try {
  return typed_quantity(text);
} catch (const InputError&) {
  return std::nullopt;
}

std::optional<Dimension> dimension_of(const std::string& unit) {
  for (int kind = 0; kind <= static_cast<int>(Dimension::rate); ++kind) {
    try {
      to_si({1, unit}, static_cast<Dimension>(kind));
      return static_cast<Dimension>(kind);
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

bool is_unit(const std::string& unit) {
  return unit == "%" || unit == "voxel" || unit == "voxels" || unit == "diameters" || dimension_of(unit);
}

std::optional<double> in_unit(const Quantity& quantity, const std::string& unit) {
  if (quantity.unit == unit) return quantity.number;
  const std::optional<Dimension> dimension = dimension_of(unit);
  if (!dimension || dimension != dimension_of(quantity.unit)) return std::nullopt;
  return round_to_decimal(to_si(quantity, *dimension) / to_si({1, unit}, *dimension));
}

// Cuts the word, and all that follows it, off the text.
std::optional<std::string_view> cut_at(std::string_view& text, std::string_view word) {
  const std::size_t at = text.rfind(word);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trimmed(text.substr(at + word.size()));
  text = text.substr(0, at);
  return rest;
}

std::size_t checked_count(double count) {
  if (count <= kMaxSweepRuns) return static_cast<std::size_t>(count);
  throw InputError(fmt::format("has {:g} values, and a sweep may have {} runs", count, kMaxSweepRuns));
}

std::vector<double> by_step(double from, double to, double step) {
  if (step == 0) throw InputError("has a step of 0");
  std::vector<double> values(checked_count(std::floor(std::abs((to - from) / step) + 1e-9) + 1));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = from + std::copysign(step, to - from) * static_cast<double>(i);
  }
  return values;
}

std::vector<double> by_count(double from, double to, const Quantity& count, bool is_logarithmic) {
  if (!count.unit.empty() || count.number < 2 || count.number != std::floor(count.number)) {
    throw InputError("needs a whole number from 2 up after `count`");
  }
  if (is_logarithmic && !(from * to > 0)) throw InputError("is logarithmic, and reaches 0");
  std::vector<double> values(checked_count(count.number));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double share = static_cast<double>(i) / (count.number - 1);
    values[i] = is_logarithmic ? from * std::pow(to / from, share) : std::lerp(from, to, share);
  }
  return values;
}

// Without the noise of binary fractions, so that 0.1 + 0.2 is the same run as 0.3.
std::string decimal(double value, double noise) {
  if (std::abs(value) <= noise) return "0";
  return value == std::floor(value) ? fmt::format("{:.16g}", value) : fmt::format("{:.10g}", value);
}

}  // namespace

bool is_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  return dots != std::string_view::npos && if_quantity(text.substr(0, dots));
}

std::vector<std::string> expand_range(std::string_view text) {
  const bool is_logarithmic = text.ends_with(" log") && cut_at(text, " log");
  const std::optional<std::string_view> count = cut_at(text, " count");
  const std::optional<std::string_view> step = cut_at(text, " step");
  if (text.find("...") != std::string_view::npos) throw InputError("has three points in a row");
  if (count && step) throw InputError("has both a step and a count");
  if (is_logarithmic && !count) throw InputError("is logarithmic, and has no count");

  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) throw InputError("has no end");
  const TypedQuantity start = typed_quantity(text.substr(0, dots));
  const TypedQuantity end = typed_quantity(text.substr(dots + 2));
  const TypedQuantity& with_unit = start.quantity.unit.empty() ? end : start;
  if (!with_unit.quantity.unit.empty() && !is_unit(with_unit.quantity.unit)) {
    throw InputError(fmt::format("has `{}`, which is no unit", with_unit.typed_unit));
  }
  const auto number_of = [&](const Quantity& quantity) {
    const auto number = quantity.unit.empty() ? quantity.number : in_unit(quantity, with_unit.quantity.unit);
    if (!number) throw InputError("has units that do not go together");
    return *number;
  };
  const double from = start.quantity.number;
  const double to = number_of(end.quantity);
  if (!count && !step && (from != std::floor(from) || to != std::floor(to))) {
    throw InputError("has no step and no count, which only whole numbers can do without");
  }

  const std::vector<double> numbers = count ? by_count(from, to, parse_quantity(*count), is_logarithmic)
                                            : by_step(from, to, step ? number_of(parse_quantity(*step)) : 1);
  const double noise = is_logarithmic ? 0 : 1e-15 * std::abs(from);
  std::vector<std::string> values;
  values.reserve(numbers.size());
  for (const double number : numbers) {
    values.push_back(decimal(number, noise) + (with_unit.typed_unit.empty() ? "" : " " + with_unit.typed_unit));
  }
  return values;
}

std::optional<NumberColumn> as_numbers(std::span<const std::string> values) {
  std::vector<std::optional<TypedQuantity>> quantities(values.size());
  std::ranges::transform(values, quantities.begin(), if_quantity);
  TypedQuantity first{};
  for (const auto& each : quantities) {
    // A name such as 100.tif is no quantity.
    if (each && first.quantity.unit.empty() && is_unit(each->quantity.unit)) first = *each;
  }
  NumberColumn column{first.typed_unit, {}};
  std::size_t known = 0;
  for (const auto& each : quantities) {
    std::optional<double> number;
    if (each) number = each->quantity.number == 0 ? 0 : in_unit(each->quantity, first.quantity.unit);
    known += number ? 1 : 0;
    column.numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  return 2 * known > values.size() ? std::optional(column) : std::nullopt;
}

}  // namespace pumice
