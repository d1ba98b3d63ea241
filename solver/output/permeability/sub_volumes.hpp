// A representative-volume series, as tables, a plot and a part of the sheet.
#pragma once

#include "solver/output/folder.hpp"
#include "solver/output/permeability/record.hpp"
#include "solver/output/plot.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {

inline constexpr std::array kSubVolumeFiles{"sub_volumes.csv", "sub_volumes_each.csv", "sub_volumes.svg"};

void write_sub_volumes(const OutputFolder& folder, const PermeabilityRecord& run);

// Both are empty without a series.
Sheet sub_volume_table(const PermeabilityRecord& run);
std::vector<Plot> sub_volume_plots(const PermeabilityRecord& run);

}  // namespace pumice
