// The types of value that a key can take.
#include "solver/case/values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "solver/post/options.hpp"

namespace pumice::value {
namespace {

namespace fs = std::filesystem;
using Kind = Node::Kind;
using FormKind = ValueForm::Kind;

const std::string& text_of(const Node& node) {
  if (node.kind != Kind::scalar || node.text.empty()) throw InputError("is not a single value");
  return node.text;
}

std::string lower_case(const Node& node) {
  std::string text = text_of(node);
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::optional<bool> truth_of(const Node& node) {
  const std::string text = lower_case(node);
  if (text == "true" || text == "yes" || text == "on") return true;
  if (text == "false" || text == "no" || text == "off") return false;
  return std::nullopt;
}

double number_of(const Node& node) {
  const Quantity quantity = parse_quantity(text_of(node));
  if (!quantity.unit.empty()) throw InputError("is not a plain number");
  return quantity.number;
}

std::int64_t integer_of(const Node& node, std::int64_t least, std::int64_t most) {
  const double number = number_of(node);
  if (number != std::floor(number)) throw InputError("is not a whole number");
  if (number < static_cast<double>(least) || number > static_cast<double>(most)) throw InputError("is out of range");
  return static_cast<std::int64_t>(number);
}

int voxels_of(const Node& node, int least) { return static_cast<int>(integer_of(node, least, kMaxBoxEdge)); }

// No product of a few quantities may leave the range of a double.
constexpr double kLargest = 1e18;

double positive(double value) {
  if (value <= 0) throw InputError("is not above 0");
  if (value < 1 / kLargest || value > kLargest) throw InputError("is out of range");
  return value;
}

double fraction_of(const Node& node) {
  const auto [number, unit] = parse_quantity(text_of(node));
  if (!unit.empty() && unit != "%") throw InputError("has a unit that does not fit here");
  const double share = positive(unit.empty() ? number : round_to_decimal(number / 100));
  if (share >= 1) throw InputError(unit.empty() ? "is not below 1, and has no % sign" : "is not below 100 %");
  return share;
}

double label_of(const Node& node) {
  const std::optional<bool> truth = truth_of(node);
  return truth ? static_cast<double>(*truth) : number_of(node);
}

FluidValue bounds_of(const Node& node) {
  FluidValue fluid;
  for (const Node& bound : node.items) {
    if (bound.key != "below" && bound.key != "above") throw InputError("has a key other than `below` and `above`");
    const bool is_otsu = lower_case(bound) == "otsu";
    if (is_otsu && node.items.size() > 1) throw InputError("has a second bound beside `otsu`");
    fluid.by_otsu = is_otsu;
    (bound.key == "below" ? fluid.below : fluid.above) = is_otsu ? 0 : number_of(bound);
  }
  if (fluid.below && fluid.above && *fluid.above >= *fluid.below) throw InputError("leaves nothing between its bounds");
  return fluid;
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path expand_home(const std::string& text) {
  const char* home = std::getenv("HOME");
  return home != nullptr && text.starts_with("~/") ? home + text.substr(1) : text;
}

// A path typed in a shell may also be meant from the working folder.
fs::path locate(const Node& node, const fs::path& case_folder) {
  const fs::path typed = expand_home(text_of(node));
  fs::path beside_case = case_folder / typed;
  if (!node.from_command_line || !is_there(typed)) return beside_case;
  if (is_there(beside_case) && !fs::equivalent(typed, beside_case)) {
    throw InputError("names one file in the working folder and another beside the case: give its full path");
  }
  return fs::path(typed);
}

// "x, y" and, where every name is one letter, "xy" mean [x, y].
std::vector<Node> split_words(std::string text, bool by_letter) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream in(text);
  std::vector<Node> words;
  for (std::string word; in.width(by_letter ? 1 : 0), in >> word;) words.push_back({Kind::scalar, word});
  return words;
}

}  // namespace

Type<std::string> word() { return {"a name", text_of, {FormKind::text}}; }

Type<bool> boolean() {
  return {"`true` or `false`",
          [](const Node& node) {
            const std::optional<bool> truth = truth_of(node);
            if (!truth) throw InputError("is not one of the choices");
            return *truth;
          },
          {FormKind::truth}};
}

Type<std::int64_t> integer(std::int64_t least, std::int64_t most) {
  return {fmt::format("a whole number from {} to {:g}", least, static_cast<double>(most)),
          [=](const Node& node) { return integer_of(node, least, most); },
          {FormKind::number}};
}

Type<double> number(double least, double most) {
  return {fmt::format("a number from {:g} to {:g}", least, most),
          [=](const Node& node) {
            const double number = number_of(node);
            if (number < least || number > most) throw InputError("is out of range");
            return number;
          },
          {FormKind::number}};
}

Type<double> fraction() { return {"a share, such as `30 %` or `0.3`", fraction_of, {FormKind::number}}; }

Type<double> tolerance() {
  return {"a share, such as `0.1 %` or `1e-3`",
          [](const Node& node) {
            const double share = fraction_of(node);
            if (share >= 0.1 && !node.text.ends_with('%')) throw InputError("looks like a percentage with no % sign");
            return share;
          },
          {FormKind::number}};
}

Type<double> quantity(Dimension dimension) {
  return {fmt::format("a number with a unit ({})", unit_names(dimension)),
          [=](const Node& node) { return positive(to_si(parse_quantity(text_of(node)), dimension)); },
          {FormKind::quantity}};
}

Type<double> signed_quantity(Dimension dimension) {
  return {quantity(dimension).takes,
          [=](const Node& node) {
            const Quantity typed = parse_quantity(text_of(node));
            const double si = typed.number == 0 && typed.unit.empty() ? 0 : to_si(typed, dimension);
            if (std::abs(si) > kLargest) throw InputError("is out of range");
            return si;
          },
          {FormKind::quantity}};
}

Type<double> quantity_or_zero(Dimension dimension) {
  const Type<double> any = signed_quantity(dimension);
  return {any.takes,
          [any](Node& node) {
            const double si = any.parse(node);
            if (si < 0) throw InputError("is below 0");
            return si;
          },
          any.form};
}

Type<double> voxel_size(std::optional<std::array<double, 3>>& edges_m) {
  const Type<double> length = quantity(Dimension::length);
  return {length.takes + ", or `[x, y, z]` of them", [length, &edges_m](Node& node) {
            if (node.kind != Kind::list || node.items.size() != 3) return length.parse(node);
            std::ranges::transform(node.items, edges_m.emplace().begin(), length.parse);
            return std::ranges::min(*edges_m);
          }};
}

Type<double> length_in_voxels(const std::optional<double>& voxel_size_m) {
  return {fmt::format("a number with a unit ({}, voxels)", unit_names(Dimension::length)),
          [&voxel_size_m](const Node& node) {
            const Quantity length = parse_quantity(text_of(node));
            if (length.unit == "voxels" || length.unit == "voxel") return positive(length.number);
            return positive(round_to_decimal(to_si(length, Dimension::length) / voxel_size_m.value()));
          },
          {FormKind::quantity}};
}

Type<std::optional<double>> relaxation_time() {
  return {"`auto`, or a number above 0.5, up to 1000", [](const Node& node) -> std::optional<double> {
            if (lower_case(node) == "auto") return std::nullopt;
            const double time = positive(number_of(node));
            if (time <= 0.5) throw InputError("is not above 0.5");
            if (time > 1000) throw InputError("is above 1000");
            return time;
          }};
}

Type<Int3> box_size() {
  return {fmt::format("`[x, y, z]` in voxels, each from 1 to {}, or one number for a cube", kMaxBoxEdge),
          [](const Node& node) {
            const bool is_list = node.kind == Kind::list;
            if (is_list && node.items.size() != 3) throw InputError("does not have three numbers");
            Int3 size{};
            for (const Axis axis : kAxes) size[axis] = voxels_of(is_list ? node.items[axis] : node, 1);
            return size;
          }};
}

Type<VoxelRange> voxel_range() {
  return {"`[first, end]` in voxels, from 0; `end` is left out", [](const Node& node) {
            if (node.kind != Kind::list || node.items.size() != 2) throw InputError("is not a list of two numbers");
            const VoxelRange range{voxels_of(node.items[0], 0), voxels_of(node.items[1], 0)};
            if (range.first >= range.last) throw InputError("holds no voxel");
            return range;
          }};
}

Type<std::array<int, 2>> layers() {
  return {"`[before, after]` in voxels, or one number for both", [](const Node& node) {
            if (node.kind != Kind::list) return std::array{voxels_of(node, 0), voxels_of(node, 0)};
            if (node.items.size() != 2) throw InputError("is not a list of two numbers");
            return std::array{voxels_of(node.items[0], 0), voxels_of(node.items[1], 0)};
          }};
}

Type<AxisOrder> order_of_axes() {
  const Type<std::size_t> index = one_of(order_names());
  return {index.takes, [index](Node& node) { return axis_order(order_names()[index.parse(node)]); }, index.form};
}

Type<FluidValue> fluid_value() {
  return {"a label, a list of labels, `{below: 90}`, `{above: 90}`, both bounds, `{below: otsu}` or `{above: otsu}`",
          [](const Node& node) {
            if (node.kind == Kind::scalar && lower_case(node) == "otsu")
              throw InputError("does not say which side is fluid");
            if (node.kind == Kind::scalar) return FluidValue{.labels = {label_of(node)}};
            if (node.items.empty()) throw InputError("is empty");
            if (node.kind == Kind::map) return bounds_of(node);
            FluidValue fluid;
            for (const Node& label : node.items) fluid.labels.push_back(label_of(label));
            return fluid;
          }};
}

Type<fs::path> input_file(const fs::path& case_folder) {
  return {"the path of a file, relative to the case",
          [case_folder](Node& node) {
            fs::path file = locate(node, case_folder);
            if (!is_there(file)) throw InputError("was not found at " + fs::absolute(file).string());
            // The last part stays as it is: a link's own name and folder tell its format and its data file.
            node.text = fs::canonical(fs::absolute(file).parent_path()) / file.filename();
            return file;
          },
          {FormKind::file}};
}

Type<std::size_t> one_of(const std::vector<std::string>& names) {
  return {fmt::format("`{}`", fmt::join(names, names.size() > 2 ? "`, `" : "` or `")),
          [names](Node& node) {
            const auto name = std::ranges::find(names, lower_case(node));
            if (name == names.end()) throw InputError("is not one of the choices");
            node.text = *name;
            return static_cast<std::size_t>(name - names.begin());
          },
          {FormKind::choice, names}};
}

Type<std::vector<std::size_t>> some_of(const std::vector<std::string>& names, bool may_be_empty) {
  const bool by_letter = std::ranges::all_of(names, [](const std::string& name) { return name.size() == 1; });
  return {fmt::format("a list of any of `{}`", fmt::join(names, "`, `")),
          [=, one = one_of(names)](Node& node) {
            std::vector<Node> items = node.kind == Kind::list ? node.items : split_words(text_of(node), by_letter);
            if (items.empty() && !may_be_empty) throw InputError("is empty");
            std::vector<std::size_t> chosen;
            for (Node& item : items) {
              chosen.push_back(one.parse(item));
              if (std::ranges::count(chosen, chosen.back()) > 1) throw InputError("names " + item.text + " twice");
            }
            node.assign({.kind = Kind::list, .items = std::move(items), .origin = node.origin});
            return chosen;
          },
          {FormKind::choices, names}};
}

}  // namespace pumice::value
