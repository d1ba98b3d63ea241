// The shear stress on the wall, and the indices made from it.
#include "solver/output/flow/wall.hpp"

#include <algorithm>

#include "solver/output/vtk/field_store.hpp"

namespace pumice {
namespace {

constexpr std::size_t kWallStride = sizeof(WallFlow) / sizeof(float);

float magnitude(const WallFlow& at) {
  return std::hypot(at.shear_stress_pa[kX], at.shear_stress_pa[kY], at.shear_stress_pa[kZ]);
}

}  // namespace

float reported_stress_pa(const FlowRecord& run, std::size_t point) {
  return run.reports_means ? run.result.means.value().tawss_pa.at(point)
                           : magnitude(run.result.last_frame.wall.at(point));
}

std::optional<ShearStress> shear_stress_of(const Mesh& surface, const FlowRecord& run) {
  ShearStress stress{};
  for (const Triangle& triangle : surface.triangles) {
    const double area_m2 = length(surface.area_vector(triangle));
    stress.area_m2 += area_m2;
    for (const std::uint32_t point : triangle) {
      const double stress_pa = reported_stress_pa(run, point);
      stress.mean_pa += stress_pa * area_m2 / 3;
      stress.max_pa = std::max(stress.max_pa, stress_pa);
    }
  }
  if (stress.area_m2 == 0) return std::nullopt;
  stress.mean_pa /= stress.area_m2;
  return stress;
}

std::filesystem::path write_wall(const std::filesystem::path& stem, const Mesh& surface,
                                 const HostArray<WallFlow>& wall, const std::optional<FlowMeans>& means,
                                 const FieldTarget& target) {
  std::vector<PointArray> arrays;
  const auto add = [&](const std::string& prefix, const HostArray<WallFlow>& values) {
    arrays.push_back({prefix + "wall_shear_stress", values.at(0).shear_stress_pa, 3, kWallStride});
    arrays.push_back({prefix + "pressure", &values.at(0).pressure_pa, 1, kWallStride});
  };
  add("", wall);
  std::vector<float> osi;
  std::vector<float> rrt_per_pa;
  if (means) {
    // OSI = (1 - |mean stress| / TAWSS) / 2, and RRT = 1 / ((1 - 2 OSI) TAWSS) = 1 / |mean stress|. Where the mean
    // vanishes, RRT stops at a million times its least possible value.
    const float least_pa = std::max(1e-6F * std::ranges::max(means->tawss_pa), 1e-30F);
    for (std::size_t i = 0; i < wall.size(); ++i) {
      const float mean_pa = magnitude(means->frame.wall[i]);
      osi.push_back(mean_pa < means->tawss_pa[i] ? (1 - mean_pa / means->tawss_pa[i]) / 2 : 0);
      rrt_per_pa.push_back(1 / std::max(mean_pa, least_pa));
    }
    add("mean_", means->frame.wall);
    arrays.insert(arrays.end(), {{"TAWSS", means->tawss_pa.data()}, {"OSI", osi.data()}, {"RRT", rrt_per_pa.data()}});
  }
  if (target.store != nullptr) target.store->add(stem, surface, arrays);
  if (!writes_files(target)) return stem;
  std::filesystem::path file = stem.string() + ".vtp";
  if (team::leads()) write_surface(file, surface, arrays);
  return file;
}

}  // namespace pumice
