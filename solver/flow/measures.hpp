// What is measured of a flow.
#pragma once

#include <vector>

#include "geometry/space.hpp"
#include "platform/host_memory.hpp"

namespace pumice {

// What is measured some hundreds of times in a cycle, or while a flow settles.
struct FlowSample {
  struct AtOpening {
    double flow_m3_s;  // positive into the region
    double pressure_pa;
  };
  struct AtProbe {
    Vector3 velocity_m_s;
    double pressure_pa;
  };

  double time_s = 0;
  std::vector<AtOpening> openings;
  std::vector<AtProbe> probes;
  std::vector<Vector3> wall_forces_n;  // of the fluid on each of the region's walls
  double kinetic_energy_j = 0;
  double dissipation_w = 0;
  double peak_speed_m_s = 0;

  void keep(auto& archive) {
    archive(time_s, openings, probes, wall_forces_n, kinetic_energy_j, dissipation_w, peak_speed_m_s);
  }
};

struct FlowCell {
  float velocity_m_s[3];
  float pressure_pa;
  float shear_rate_per_s;
};

// At a point of the region's surface. The stress is what the fluid exerts along the wall.
struct WallFlow {
  float shear_stress_pa[3];
  float pressure_pa;
};

struct FlowFrame {
  double time_s = 0;
  HostArray<FlowCell> cells;  // this process's, in the canonical order; empty unless the observer wants them
  HostArray<WallFlow> wall;

  void keep(auto& archive) {
    archive(time_s);
    archive.by_cell(cells);
    archive(wall);
  }
};

struct FlowMeans {
  double from_s = 0;
  double to_s = 0;
  FlowSample sample;          // the mean of each member, but the largest peak speed
  FlowFrame frame;            // the mean of each member
  HostArray<float> tawss_pa;  // the mean magnitude of the shear stress, at each point of the surface

  void keep(auto& archive) { archive(from_s, to_s, sample, frame, tawss_pa); }
};

}  // namespace pumice
