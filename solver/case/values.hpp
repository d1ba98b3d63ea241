// The types of value that a key can take.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "geometry/readers/image.hpp"
#include "platform/errors.hpp"
#include "solver/case/tree.hpp"
#include "solver/case/units.hpp"
#include "solver/case/value_form.hpp"

namespace pumice::value {

template <class T>
struct Type {
  std::string takes;  // for messages and the reference: "a length (m, cm, mm, um, nm)"
  // Throws an InputError that goes on from the value: "has no unit". It may rewrite the node for the resolved case.
  std::function<T(Node&)> parse;
  ValueForm form{};
};

Type<std::string> word();
Type<bool> boolean();
Type<std::int64_t> integer(std::int64_t least, std::int64_t most);
Type<double> number(double least, double most);
Type<double> fraction();
Type<double> tolerance();
Type<double> quantity(Dimension dimension);         // above 0, in SI
Type<double> signed_quantity(Dimension dimension);  // 0 needs no unit
Type<double> quantity_or_zero(Dimension dimension);
Type<double> voxel_size(std::optional<std::array<double, 3>>& edges_m);  // the shortest; a list also sets the three
Type<std::optional<double>> relaxation_time();
Type<Int3> box_size();
Type<VoxelRange> voxel_range();
Type<std::array<int, 2>> layers();
Type<std::array<Axis, 3>> order_of_axes();
Type<FluidValue> fluid_value();

// A length in voxels. `voxel_size_m` is read when the value is parsed.
Type<double> length_in_voxels(const std::optional<double>& voxel_size_m);

// A bare number is in `unit_m`, which is read when the value is parsed. The second is above 0.
Type<double> coordinate(const double& unit_m);
Type<double> particle_length(const double& unit_m);

// A file that exists. It is made absolute in the resolved case.
Type<std::filesystem::path> input_file(const std::filesystem::path& case_folder);

inline std::vector<std::string> axis_names() { return {axis_name(kX), axis_name(kY), axis_name(kZ)}; }

// Which of the names the node is, in any case of letters.
Type<std::size_t> one_of(const std::vector<std::string>& names);

// Any of the names, each at most once: a list, or words with commas between them.
Type<std::vector<std::size_t>> some_of(const std::vector<std::string>& names, bool may_be_empty);

// The names are in the order of the enumeration.
template <class Enum>
Type<Enum> choice(const std::vector<std::string>& names) {
  const Type<std::size_t> index = one_of(names);
  return {index.takes, [index](Node& node) { return static_cast<Enum>(index.parse(node)); }, index.form};
}

template <class Enum>
Type<std::vector<Enum>> choices(const std::vector<std::string>& names, bool may_be_empty) {
  const Type<std::vector<std::size_t>> indices = some_of(names, may_be_empty);
  return {indices.takes,
          [indices](Node& node) {
            std::vector<Enum> chosen;
            for (const std::size_t index : indices.parse(node)) chosen.push_back(static_cast<Enum>(index));
            return chosen;
          },
          indices.form};
}

}  // namespace pumice::value
