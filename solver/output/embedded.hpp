// Files that the build puts into the program as text.
#pragma once

#include <string_view>

namespace pumice {

extern const std::string_view kReportStyle;     // report/report.css
extern const std::string_view kParaViewScript;  // view_in_paraview.py

}  // namespace pumice
