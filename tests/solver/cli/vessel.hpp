// A small vessel as users bring it, and what a flow run leaves of it.
#pragma once

#include <fmt/format.h>

#include <numbers>

#include "tests/solver/cli/program.hpp"

namespace pumice::test {

inline constexpr double kRadiusM = 1e-3;
inline constexpr double kLengthM = 4e-3;
inline constexpr double kViscosityPaS = 0.035;
inline constexpr double kFlowM3S = 1e-7;
inline constexpr double kMeanSpeedMS = kFlowM3S / (std::numbers::pi * kRadiusM * kRadiusM);
inline constexpr double kWallStressPa = 4 * kViscosityPaS * kMeanSpeedMS / kRadiusM;

// A column for each heading of a CSV file that has no quotes.
inline std::map<std::string, std::vector<double>> read_columns(const std::filesystem::path& file) {
  std::map<std::string, std::vector<double>> columns;
  std::vector<std::string> headings;
  std::istringstream lines(read_text(file));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    const bool is_header = headings.empty();
    std::size_t i = 0;
    for (std::string field; std::getline(fields, field, ','); ++i) {
      if (is_header) {
        headings.push_back(field);
      } else {
        columns[headings.at(i)].push_back(std::stod(field));
      }
    }
  }
  return columns;
}

// tube.stl is an open tube in millimetres, from (10, 20, 30) along z, and tube.yaml drives a steady flow through it.
struct Vessel : Shell {
  Vessel() {
    constexpr int kSides = 96;
    const auto corner = [](int side, int end) {
      const double angle = 2 * std::numbers::pi * (side % kSides) / kSides;
      return fmt::format("vertex {} {} {}\n", 10 + std::cos(angle), 20 + std::sin(angle), 30 + 4 * end);
    };
    const auto facet = [](const std::string& corners) {
      return "facet normal 0 0 0\nouter loop\n" + corners + "endloop\nendfacet\n";
    };
    std::string stl = "solid tube\n";
    for (int i = 0; i < kSides; ++i) {
      stl += facet(corner(i, 0) + corner(i + 1, 0) + corner(i + 1, 1));
      stl += facet(corner(i, 0) + corner(i + 1, 1) + corner(i, 1));
    }
    write_text(folder / "tube.stl", stl + "endsolid tube\n");
    write_text(folder / "tube.yaml", R"(study: flow
geometry: {surface: tube.stl, unit: mm, spacing: 0.2 mm}
fluid: {density: 1060 kg/m3, viscosity: 35 mPa s}
openings:
  in: {near: [10, 20, 30], flow: 0.1 mL/s}
  out: {near: [10.2, 20, 34], pressure: 100 Pa}
)");
  }

  // wave.csv is mean + sin(2 pi t / 0.2 s).
  void write_wave(double mean) const {
    std::string table = "t [ms],value\n";
    for (int i = 0; i < 40; ++i) table += fmt::format("{},{:.6f}\n", 5 * i, mean + std::sin(std::numbers::pi * i / 20));
    write_text(folder / "wave.csv", table);
  }

  [[nodiscard]] Outcome run(const std::string& options = "") const {
    return pumice("run tube.yaml --backend cpu --output out " + options);
  }

  [[nodiscard]] Result solved(const std::string& options = "") const {
    const Outcome outcome = run(options);
    REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
    return Result(folder / "out");
  }
};

}  // namespace pumice::test
