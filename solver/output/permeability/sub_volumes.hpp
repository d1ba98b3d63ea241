// A representative-volume series, as tables, a plot and a part of the sheet.
#pragma once

#include "solver/output/folder.hpp"
#include "solver/output/permeability/record.hpp"

namespace pumice {

inline constexpr std::array kSubVolumeFiles{"sub_volumes.csv", "sub_volumes_each.csv", "sub_volumes.svg"};

void write_sub_volumes(const OutputFolder& folder, const PermeabilityRecord& run);

// Empty without a series.
std::string sub_volume_table(const PermeabilityRecord& run);

}  // namespace pumice
