// The types of value that only a flow's keys take.
#pragma once

#include "solver/case/flow_case.hpp"
#include "solver/case/values.hpp"

namespace pumice::value {

// The name of a unit, in SI.
Type<double> unit_of(Dimension dimension);

// The name of a unit of flow, velocity or pressure.
Type<TableUnit> table_unit();

// [x, y, z], each with its unit.
Type<Vector3> vector(Dimension dimension);

// Three lengths above 0, or one for a cube.
Type<Vector3> edges();

Type<Vector3> direction();

// The arguments are read when the value is parsed. Bare numbers need a unit there, and voxels an image.
Type<Point> point(const std::optional<double>& unit_m, const std::filesystem::path& image);

Type<BoxFace> box_face();
Type<std::optional<ExtensionLength>> extension();
Type<std::pair<Until, double>> until();

}  // namespace pumice::value
