// A flow's cut links as the array kernels see them, and the correction of its walls.
#include "solver/flow/walls.hpp"

#include "geometry/adjacency.hpp"

namespace pumice {
namespace {

// The collision's own populations are linear in the density and the stress.
template <int directions>
std::vector<kernels::LinkWeights> link_weights() {
  using P = Physics<double, double, directions>;
  std::vector<kernels::LinkWeights> parts(directions);
  for (int k = 0; k < 3 * directions; ++k) parts[k / 3].step[k % 3] = static_cast<float>(component(k / 3, k % 3));
  for (int k = 0; k < 7; ++k) {
    constexpr double kSmall = 1e-9;
    const double at_rest[3] = {};
    double stress[6] = {};
    if (k < 6) stress[k] = kSmall;
    double f[directions];
    P::gaussian_populations({k < 6 ? 0 : kSmall, {}}, at_rest, stress, f);
    for (int q = 0; q < directions; ++q)
      (k < 6 ? parts[q].flux[k] : parts[q].density) = static_cast<float>(f[q] / kSmall);
  }
  return parts;
}

}  // namespace

Walls::Walls(Backend& backend, const FlowRegion& region, const FlowBoundary& boundary) : areas_m2(region.walls.size()) {
  const std::vector weights =
      region.cells().linking().directions == kD3Q19 ? link_weights<kD3Q19>() : link_weights<kD3Q27>();
  const double cell_area_m2 = std::pow(region.placement.voxel_size_m, 2);
  HostArray<kernels::WallLink> on_host(region.links.size());
  for (std::size_t i = 0; i < on_host.size(); ++i) {
    const CutLink& cut = region.links[boundary.region_link[i]];
    const BoundaryLink& link = boundary.lattice.links[i];
    on_host[i] = {link.cell, link.behind == kNoCell ? link.cell : link.behind, link.shares,
                  cut.is_opening ? u16{kernels::kNoWall} : cut.part, link.direction};
    if (!cut.is_opening && !is_diagonal(link.direction))
      areas_m2[cut.part] += cell_area_m2 * to_vector(kSteps[link.direction]);
  }
  for (Vector3& area : areas_m2) area = team::sum(area);
  // The rim of a slanted opening is ragged on the lattice, and 100 mmHg on one cell would outweigh the flow's force.
  const bool has_extensions = !region.walls.empty() && region.walls.back() == "extensions";
  if (has_extensions) areas_m2.back() = {};
  if (region.walls.size() == (has_extensions ? 2 : 1)) {
    areas_m2.front() = {};
    for (const RegionOpening& opening : region.openings)
      areas_m2.front() += -opening.section.area_m2 * opening.section.normal;
  }
  links = Buffer<kernels::WallLink>(backend, on_host);
  by_direction = Buffer<kernels::LinkWeights>(backend, weights);
}

void Walls::correct(Backend& backend, const Buffer<CellState>& states, const Dynamics& dynamics, double share,
                    Lattice& lattice) const {
  backend.run(kernels::correct_walls, links.size(), links, by_direction, states,
              std::bit_cast<kernels::Relaxation>(dynamics.rates<float>()), share, lattice.boundary().corrections);
  lattice.take_corrections();
}

}  // namespace pumice
