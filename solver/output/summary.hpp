// The sheet that a person reads.
#pragma once

#include <string>
#include <string_view>

#include "solver/output/record.hpp"

namespace pumice {

std::string summary(const RunRecord& run);

// The parts of it that are known before the solve, for `pumice check`.
std::string sample_lines(const SampleFacts& sample);
std::string connectivity_table(const SampleFacts& sample);
std::string note_lines(const std::vector<std::string>& notes);

// One line of the sheet: a label, and its text in the next column.
std::string labelled(std::string_view label, std::string_view text);

// For example "cpu, AMD EPYC (16 threads, AVX-512)".
std::string describe(const DeviceInfo& device);

}  // namespace pumice
