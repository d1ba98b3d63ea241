// From a geometry to the cells that carry its flow, and their links.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "geometry/adjacency.hpp"
#include "geometry/mask_bricks.hpp"
#include "geometry/regions/cut_links.hpp"
#include "geometry/regions/lattice_box.hpp"
#include "geometry/regions/linked_parts.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

constexpr double kLeastOpeningCells = 3;
constexpr std::size_t kSpeckCells = 27;

// The hydraulic diameter, or the gap where the walls are two lines between periodic faces.
double width_m(const Opening& opening) {
  double wall_m = 0;
  bool wraps = false;
  for (const Opening::Edge& edge : opening.outline) {
    wall_m += edge.is_wall ? length(edge.to - edge.from) : 0;
    wraps |= !edge.is_wall;
  }
  return wall_m == 0 ? std::numeric_limits<double>::infinity() : (wraps ? 2 : 4) * opening.area_m2 / wall_m;
}

void check_openings(const FlowGeometry& geometry, const RegionOptions& options) {
  if (options.openings.size() > std::numeric_limits<std::uint16_t>::max()) {
    throw InputError("A flow can have at most 65535 openings. Join those that lie on one face.");
  }
  std::vector<const OpeningChoice*> users(geometry.openings.size());
  for (const OpeningChoice& opening : options.openings) {
    const auto refuse = [&](const std::string& why) {
      throw InputError(fmt::format("Opening '{}' {}", opening.name, why));
    };
    if (opening.found.empty()) refuse("is none of the openings that were found.");
    if (!(opening.extension_m.value_or(0) >= 0)) refuse("has an extension below 0. Give a length, or 0 for none.");
    double widest_m = 0;
    for (const std::size_t index : opening.found) {
      const FoundOpening& found = geometry.openings.at(index);
      if (const OpeningChoice* other = std::exchange(users[index], &opening)) {
        refuse(fmt::format("is the same as opening '{}'. Remove one of them.", other->name));
      }
      if (opening.found.size() > 1 && (!found.face || found.face != geometry.openings[opening.found[0]].face)) {
        refuse("has parts that do not lie on one face. Name each of them on its own.");
      }
      widest_m = std::max(widest_m, width_m(found.section));
    }
    if (widest_m < 0.999 * kLeastOpeningCells * options.spacing_m) {
      const bool is_image = std::holds_alternative<SegmentedImage>(geometry.source);
      refuse(fmt::format("is {} wide, which is less than {} cells. {} {} or less would do.", format_length(widest_m),
                         kLeastOpeningCells, is_image ? "An image with voxels of" : "Check the unit. A spacing of",
                         format_length(0.95 * widest_m / kLeastOpeningCells, 2)));
    }
  }
}

struct Census {
  std::vector<std::size_t> cells;  // these by part
  std::vector<int> first_opening;  // of those that it touches
  std::vector<int> last_opening;
};

Census census(const Cells& cells, const LinkedParts& parts, std::span<const CutLink> links) {
  Census all{std::vector<std::size_t>(parts.count()), std::vector(parts.count(), std::numeric_limits<int>::max()),
             std::vector(parts.count(), -1)};
  auto link = links.begin();
  for (PieceIndex p = 0; p < cells.pieces().size(); ++p) {
    parts.for_each_share(p, [&](std::uint32_t part, VoxelBits voxels) {
      all.cells[part] += std::popcount(voxels);
      const CellIndex last = cells.pieces()[p].cell(63 - std::countl_zero(voxels));
      for (; link != links.end() && link->cell <= last; ++link) {
        if (!link->is_opening) continue;
        all.first_opening[part] = std::min<int>(all.first_opening[part], link->part);
        all.last_opening[part] = std::max<int>(all.last_opening[part], link->part);
      }
    });
  }
  return {team::sum(all.cells), team::least(all.first_opening), team::most(all.last_opening)};
}

struct Dropped {
  std::size_t cells = 0;
  std::size_t largest_part = 0;
};

// Clears from the mask the parts that nothing can flow through, and returns whether there were any. A dead end is one
// of them: fluid that an inlet pushed into it would have nowhere to go.
bool drop_idle_parts(const Cells& cells, const LinkedParts& parts, std::span<const CutLink> links,
                     std::size_t opening_count, Mask& mask, Dropped& dropped) {
  const Census all = census(cells, parts, links);
  const auto is_idle = [&](std::size_t part) {
    return opening_count > 1 ? all.first_opening[part] >= all.last_opening[part]
                             : all.last_opening[part] != 0 || all.cells[part] <= kSpeckCells;
  };
  BrickList idle;
  for (PieceIndex p = 0; p < cells.pieces().size(); ++p) {
    parts.for_each_share(p, [&](std::uint32_t part, VoxelBits voxels) {
      if (is_idle(part)) idle.emplace_back(cells.pieces()[p].origin, voxels);
    });
  }
  set_voxels(mask, idle, false);
  const std::size_t before = dropped.cells;
  for (std::size_t part = 0; part < parts.count(); ++part) {
    if (!is_idle(part)) continue;
    dropped.cells += all.cells[part];
    dropped.largest_part = std::max(dropped.largest_part, all.cells[part]);
  }
  return dropped.cells > before;
}

void require_links(std::span<const CutLink> links, const RegionOptions& options) {
  std::vector<u8> has_links(options.openings.size());
  for (const CutLink& link : links) {
    if (link.is_opening) has_links[link.part] = 1;
  }
  team::combine(has_links, team::Combine::most);
  for (std::size_t o = 0; o < has_links.size(); ++o) {
    if (has_links[o] != 0) continue;
    throw InputError(fmt::format(
        "No path leads from opening '{}' {} at a spacing of {}. Check that the geometry is open there, or choose a "
        "smaller spacing.",
        options.openings[o].name, has_links.size() > 1 ? "to another opening" : "into the fluid",
        format_length(options.spacing_m)));
  }
}

// The found openings that make up one of the region's, without the patches of an image that were dropped.
Opening joined_section(const FlowGeometry& geometry, const OpeningChoice& opening, const Voxelised& voxelised) {
  if (opening.found.size() == 1) return geometry.openings[opening.found[0]].section;
  Opening joined{};
  for (const std::size_t found : opening.found) {
    if (!team::any(voxelised.mask.fluid(voxelised.patch_voxels.at(found)))) continue;
    const Opening& section = geometry.openings[found].section;
    joined.normal = section.normal;
    joined.area_m2 += section.area_m2;
    joined.centre_m += section.area_m2 / joined.area_m2 * (section.centre_m - joined.centre_m);
    joined.outline.insert(joined.outline.end(), section.outline.begin(), section.outline.end());
  }
  return joined;
}

FlowRegion link_cells(Voxelised voxelised, const FlowGeometry& geometry, const RegionOptions& options) {
  for (Dropped dropped;;) {
    Cells cells(voxelised.mask, options.ordering, {options.directions, voxelised.thin_walls, geometry.periodic});
    const LinkedParts parts(cells, geometry.periodic);
    HostArray<CutLink> links = cut_links(cells, geometry.periodic, voxelised.first_hit);
    require_links(links, options);
    if (cells.total_count() == 0) {
      throw InputError(fmt::format("At a spacing of {} no cell lies in the fluid. Check the geometry and its unit.",
                                   format_length(options.spacing_m)));
    }
    if (!options.openings.empty() &&
        drop_idle_parts(cells, parts, links, options.openings.size(), voxelised.mask, dropped)) {
      continue;
    }

    std::vector<RegionOpening> openings;
    openings.reserve(options.openings.size());
    for (std::size_t o = 0; o < options.openings.size(); ++o) {
      openings.push_back({joined_section(geometry, options.openings[o], voxelised), voxelised.extensions_m[o]});
    }
    if (std::ranges::any_of(voxelised.extensions_m, [](double length_m) { return length_m > 0; })) {
      voxelised.walls.emplace_back("extensions");
    }
    std::vector<std::string> notes = geometry.notes;
    const double share = static_cast<double>(dropped.cells) / static_cast<double>(dropped.cells + cells.total_count());
    if (dropped.largest_part > kSpeckCells || (dropped.cells > kSpeckCells && share > 0.001)) {
      notes.push_back(fmt::format("{} cells ({:.2g}% of the fluid) lie on no path {}, and were left out.",
                                  dropped.cells, 100 * share,
                                  openings.size() > 1 ? "between two openings" : "to the opening"));
    }
    Graph graph = piece_graph(cells);
    Labels paths = parts.of_pieces();
    return {voxelised.placement,
            std::move(voxelised.mask),
            {std::move(cells), std::move(graph), std::move(paths)},
            geometry.periodic,
            std::move(links),
            std::move(openings),
            std::move(voxelised.walls),
            std::move(voxelised.surface),
            std::move(notes)};
  }
}

}  // namespace

std::vector<double> extensions_or(double default_m, const RegionOptions& options) {
  std::vector<double> extensions_m(options.openings.size());
  std::ranges::transform(options.openings, extensions_m.begin(),
                         [&](const OpeningChoice& opening) { return opening.extension_m.value_or(default_m); });
  return extensions_m;
}

FlowRegion discretise(const FlowGeometry& geometry, const RegionOptions& options) {
  RegionOptions resolved = options;
  if (const auto* image = std::get_if<SegmentedImage>(&geometry.source)) {
    resolved.spacing_m = image->placement.voxel_size_m;
  }
  if (!(resolved.spacing_m > 0)) throw InputError("The spacing must be above 0.");
  check_openings(geometry, resolved);
  return link_cells(
      std::visit([&](const auto& source) { return voxelise(source, geometry, resolved); }, geometry.source), geometry,
      resolved);
}

}  // namespace pumice
