// The types of value that only a flow's keys take.
#include "solver/case/flow_values.hpp"

#include <fmt/format.h>

namespace pumice::value {
namespace {

Quantity quantity_of(Node& node) { return parse_quantity(word().parse(node)); }

Quantity one_of_unit(Node& node) {
  const std::string unit = word().parse(node);
  if (std::isdigit(static_cast<unsigned char>(unit.front())) != 0) throw InputError("has a number");
  return parse_quantity("1 " + unit);
}

bool is_word(Node& node) { return std::isalpha(static_cast<unsigned char>(word().parse(node).front())) != 0; }

template <class Parse>
Vector3 components(Node& node, const Parse& parse) {
  if (node.kind != Node::Kind::list || node.items.size() != 3) throw InputError("is not a list of three numbers");
  return {{parse(node.items[kX]), parse(node.items[kY]), parse(node.items[kZ])}};
}

bool is_in_voxels(const Quantity& quantity) { return quantity.unit == "voxels" || quantity.unit == "voxel"; }

Point point_of(Node& node, const std::optional<double>& unit_m, bool in_image) {
  bool in_voxels = false;
  bool in_metres = false;
  bool with_unit = false;
  bool bare = false;
  const Vector3 coordinates = components(node, [&](Node& item) {
    const Quantity typed = quantity_of(item);
    if (typed.unit.empty() && typed.number == 0) return 0.0;
    (typed.unit.empty() ? bare : with_unit) = true;
    (is_in_voxels(typed) ? in_voxels : in_metres) = true;
    if (is_in_voxels(typed) && in_image) return typed.number;
    if (typed.unit.empty() && unit_m) return round_to_decimal(typed.number * *unit_m);
    return signed_quantity(Dimension::length).parse(item);
  });
  if (in_voxels && in_metres) throw InputError("mixes voxels and lengths");
  if (bare && with_unit) throw InputError("has a unit on only some of its numbers");
  return {coordinates, in_voxels};
}

}  // namespace

Type<double> unit_of(Dimension dimension) {
  return {fmt::format("one of {}", unit_names(dimension)),
          [=](Node& node) { return to_si(one_of_unit(node), dimension); }};
}

Type<TableUnit> table_unit() {
  return {"a unit of flow, velocity or pressure, such as `mL/s`", [](Node& node) {
            const std::optional<TableUnit> unit = table_unit_of(word().parse(node));
            if (!unit) throw InputError("is not such a unit");
            return *unit;
          }};
}

Type<Vector3> vector(Dimension dimension) {
  return {fmt::format("`[x, y, z]`, each with a unit ({})", unit_names(dimension)),
          [=](Node& node) { return components(node, signed_quantity(dimension).parse); }};
}

Type<Vector3> edges() {
  return {vector(Dimension::length).takes + ", or one length for a cube", [](Node& node) {
            const Type<double> edge = quantity(Dimension::length);
            return node.kind == Node::Kind::list ? components(node, edge.parse) : edge.parse(node) * Vector3{{1, 1, 1}};
          }};
}

Type<Vector3> direction() {
  return {"`x`, `y`, `z`, or a vector such as `[1, 0.5, 0]`", [](Node& node) {
            Vector3 along{};
            if (node.kind == Node::Kind::list) {
              along = components(node, number(-1e9, 1e9).parse);
            } else {
              along[one_of(axis_names()).parse(node)] = 1;
            }
            if (length(along) < 1e-9) throw InputError("has no length");
            return along;
          }};
}

Type<Point> point(const std::optional<double>& unit_m, const std::filesystem::path& image) {
  return {"`[x, y, z]`: numbers in a surface's unit, or each with a unit of length, or in an image with `voxels`",
          [&unit_m, &image](Node& node) { return point_of(node, unit_m, !image.empty()); }};
}

Type<BoxFace> box_face() {
  const Type<std::size_t> index = one_of({"x-", "x+", "y-", "y+", "z-", "z+"});
  return {index.takes,
          [index](Node& node) {
            const std::size_t face = index.parse(node);
            return BoxFace{static_cast<Axis>(face / 2), static_cast<int>(face % 2)};
          },
          index.form};
}

Type<std::optional<ExtensionLength>> extension() {
  return {"`auto`, a length such as `2 mm`, or diameters such as `5 D`",
          [](Node& node) -> std::optional<ExtensionLength> {
            if (is_word(node)) {
              one_of({"auto"}).parse(node);
              return std::nullopt;
            }
            const auto [count, unit] = quantity_of(node);
            if (unit != "D" && unit != "diameters")
              return ExtensionLength{quantity_or_zero(Dimension::length).parse(node)};
            if (count < 0 || count > 1000) throw InputError("is out of range");
            return ExtensionLength{count, true};
          }};
}

Type<std::pair<Until, double>> until() {
  return {fmt::format("`steady`, `periodic`, or a time with a unit ({})", unit_names(Dimension::time)), [](Node& node) {
            return is_word(node) ? std::pair(choice<Until>({"steady", "periodic"}).parse(node), 0.0)
                                 : std::pair(Until::time, quantity(Dimension::time).parse(node));
          }};
}

}  // namespace pumice::value
