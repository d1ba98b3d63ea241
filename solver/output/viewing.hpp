// The files by which a person looks at a run: its report, and a script for ParaView.
#pragma once

#include "solver/output/folder.hpp"
#include "solver/output/report/report.hpp"

namespace pumice {

inline constexpr const char* kParaViewScriptName = "view_in_paraview.py";

// Call it once all other files are staged: the report links to them, and the script is only written beside fields.
// Returns the report's text.
std::string write_views(const OutputFolder& folder, Report report, std::string settings);

}  // namespace pumice
