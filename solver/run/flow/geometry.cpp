// From a flow case's geometry to the openings found in it, and the names that the case gives them.
#include "solver/run/flow/geometry.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "solver/output/flow/summary.hpp"
#include "solver/output/sheet.hpp"
#include "solver/run/image_sample.hpp"

namespace pumice {
namespace {

constexpr std::size_t kMostListed = 40;

CaseGeometry from_image(const Case& input, const Periodic& periodic, GeometryCache* cache) {
  Sample sample = read_image(input, cache);
  Placement whole = sample.placement;
  for (const Axis axis : kAxes) {
    if (const auto& range = input.geometry.crop[axis])
      whole.origin_m[axis] -= range->first * sample.stored_edges_m[axis];
  }
  FlowGeometry flow = input.at_key("geometry.image", [&] {
    return flow_geometry(SegmentedImage{std::move(sample.mask), sample.placement, periodic});
  });
  flow.notes.insert(flow.notes.begin(), sample.notes.begin(), sample.notes.end());
  return {.name = sample.name, .flow = std::move(flow), .spacing_m = whole.voxel_size_m, .whole_image = whole};
}

CaseGeometry from_shape(const FlowCase& flow, const Periodic& periodic) {
  if (flow.shape == FlowShape::pipe) {
    PipeShape pipe = flow.pipe;
    pipe.periodic = !flow.periodic.empty();
    return {.name = "a generated pipe", .flow = flow_geometry(pipe), .spacing_m = flow.spacing_m};
  }
  BoxShape box{flow.box_m, periodic};
  for (const RoundBody& body : {flow.cylinder, flow.sphere}) {
    if (body.diameter_m > 0) box.bodies.push_back(body);
  }
  return {.name = "a generated box", .flow = flow_geometry(box), .spacing_m = flow.spacing_m};
}

std::vector<std::size_t> on_face(const FlowGeometry& flow, const BoxFace& face) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < flow.openings.size(); ++i) {
    if (flow.openings[i].face == face) found.push_back(i);
  }
  return found;
}

[[noreturn]] void refuse(const Case& input, const CaseGeometry& geometry, const std::string& path,
                         std::string_view cause) {
  const std::size_t count = geometry.flow.openings.size();
  std::string found = count == 0 ? "No opening was found." : "These were found:";
  for (std::size_t i = 0; i < std::min(count, kMostListed); ++i) found += "\n  " + geometry.key_for(i);
  if (count > kMostListed) found += "\nand more, which `pumice check` lists.";
  throw InputError(fmt::format("{} {} {}", input.where(path), cause, found));
}

std::size_t nearest(const Case& input, const CaseGeometry& geometry, const std::string& path, const Point& point) {
  constexpr double kFarDiameters = 2;
  constexpr double kClearRatio = 1.5;
  const std::vector<FoundOpening>& openings = geometry.flow.openings;
  const auto distance = [&](std::size_t i) {
    return length(openings[i].section.centre_m - geometry.position_m(point));
  };
  std::vector<std::size_t> order(openings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, distance);
  if (order.empty() || distance(order[0]) > kFarDiameters * openings[order[0]].section.diameter_m()) {
    refuse(input, geometry, path, "is far from every opening. Check the point and its unit.");
  }
  if (order.size() > 1 && distance(order[1]) <= kClearRatio * distance(order[0])) {
    refuse(input, geometry, path, "is about as near to two openings. Move it closer to one.");
  }
  return order[0];
}

std::vector<std::size_t> named_by(const Case& input, const CaseGeometry& geometry, const CaseOpening& opening) {
  const std::string path = "openings." + opening.name;
  if (opening.near && !opening.face) return {nearest(input, geometry, path + ".near", *opening.near)};
  if (opening.near || !opening.face)
    refuse(input, geometry, path, "needs either `near` or `face`, to say which it is.");
  std::vector<std::size_t> found = on_face(geometry.flow, *opening.face);
  if (found.empty()) refuse(input, geometry, path + ".face", "has no opening: no fluid meets it, or it is periodic.");
  return found;
}

// A face with many patches, none of them named, is a cut through pores, and gets one line for all.
void refuse_unnamed(const Case& input, const CaseGeometry& geometry, const std::vector<const CaseOpening*>& owners) {
  constexpr std::size_t kManyPatches = 6;
  const auto is_unnamed = [&](std::size_t i) { return owners[i] == nullptr; };
  std::string lines;
  std::set<std::string> keys;
  std::size_t number = 0;
  for (std::size_t i = 0; i < owners.size() && keys.size() < kMostListed; ++i) {
    if (!is_unnamed(i)) continue;
    std::string key = geometry.key_for(i);
    if (const auto& face = geometry.flow.openings[i].face) {
      if (keys.contains("face: " + face->name())) continue;
      const std::vector<std::size_t> patches = on_face(geometry.flow, *face);
      if (patches.size() >= kManyPatches && std::ranges::all_of(patches, is_unnamed)) key = "face: " + face->name();
    }
    keys.insert(key);
    while (input.resolved.find(fmt::format("openings.outlet_{}", ++number)) != nullptr) {
    }
    lines += fmt::format("\n  outlet_{}: {{{}, pressure: 0 Pa}}", number, key);
  }
  if (lines.empty()) return;
  throw InputError(fmt::format(
      "{} leaves out {} of the {} openings that were found. Add these lines, each with its condition, or with "
      "`closed: true` for a wall:{}",
      input.where("openings"), std::ranges::count(owners, nullptr), owners.size(), lines));
}

}  // namespace

std::string CaseGeometry::key_for(std::size_t found) const {
  const FoundOpening& opening = flow.openings[found];
  if (opening.face && on_face(flow, *opening.face).size() == 1) return "face: " + opening.face->name();
  const std::string suffix = std::holds_alternative<Lumen>(flow.source) ? "" : " " + unit.name;
  return fmt::format("near: [{}{}]", fmt::join(centre_in(unit, opening.section), suffix + ", "), suffix);
}

CaseGeometry load_geometry(const Case& input, GeometryCache* cache) {
  const FlowCase& flow = input.flow;
  if (flow.unit_m) {
    const auto find = [&] { return find_lumen(read_mesh(flow.surface, flow.unit_m.value())); };
    const std::string key = cache_key(input, {"geometry.surface", "geometry.unit"});
    const auto read = [&] { return flow_geometry(cache != nullptr ? *GeometryCache::keep(cache, key, find) : find()); };
    return {flow.surface.filename(),
            input.at_key("geometry.surface", read),
            {*flow.unit_m, input.resolved.find("geometry.unit")->text},
            flow.spacing_m};
  }
  Periodic periodic{};
  for (const Axis axis : flow.periodic) periodic[axis] = true;
  CaseGeometry geometry = input.geometry.is_image()
                              ? from_image(input, periodic, cache)
                              : input.at_key("geometry.generate", [&] { return from_shape(flow, periodic); });
  const auto [metres, name] = length_unit(std::ranges::max(geometry.flow.high_m - geometry.flow.low_m));
  geometry.unit = {metres, name};
  return geometry;
}

std::vector<std::vector<std::size_t>> match_openings(const Case& input, const CaseGeometry& geometry) {
  std::vector<std::vector<std::size_t>> matches;
  std::vector<const CaseOpening*> owners(geometry.flow.openings.size());
  for (const CaseOpening& opening : input.flow.openings) {
    for (const std::size_t found : matches.emplace_back(named_by(input, geometry, opening))) {
      if (const CaseOpening* earlier = std::exchange(owners[found], &opening)) {
        refuse(input, geometry, "openings." + opening.name,
               fmt::format("is the same opening as `{}`. Give each its own.", earlier->name));
      }
    }
  }
  if (input.flow.shape != FlowShape::box) refuse_unnamed(input, geometry, owners);
  return matches;
}

}  // namespace pumice
