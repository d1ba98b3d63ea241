// Slices of a geometry and of its flow, as pictures.
#include "solver/output/report/slices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

constexpr int kMostPixels = 512;  // along an edge

// The first places of every palette. A colour map takes the rest.
enum Ink : std::uint8_t { kSolidInk, kFluidInk, kGreyInk, kStillInk, kFirstMapInk };
constexpr std::array<Colour, kFirstMapInk> kInkColours{
    {{232, 227, 218}, {24, 74, 122}, {128, 163, 189}, {150, 150, 150}}};
constexpr int kMapInks = 128;

constexpr float kNoValue = std::numeric_limits<float>::lowest();

// Which voxel each pixel shows.
class SliceView {
 public:
  SliceView(const Scene& scene, Axis normal)
      : scene_(&scene), normal_(normal), across_(normal == kX ? kY : kX), upright_(normal == kZ ? kY : kZ) {
    const Int3& size = scene.mask->size();
    if (size[upright_] > 3 * size[across_] / 2) std::swap(across_, upright_);
    step_ = (std::max(size[across_], size[upright_]) + kMostPixels - 1) / kMostPixels;
    columns_ = (size[across_] + step_ - 1) / step_;
    rows_ = (size[upright_] + step_ - 1) / step_;
  }

  [[nodiscard]] std::size_t pixel_count() const { return static_cast<std::size_t>(columns_) * rows_; }

  [[nodiscard]] std::size_t pixel_at(const Int3& voxel) const {
    const int row = voxel[upright_] / step_;
    return static_cast<std::size_t>(scene_->is_image ? row : rows_ - 1 - row) * columns_ + voxel[across_] / step_;
  }

  // Calls body(pixel, voxel) for the slice's voxels that are shown, or for every cell if the scene is seen through.
  template <class Body>
  void for_each_voxel(const Body& body) const {
    if (scene_->seen_through != nullptr) {
      for (const Piece& piece : scene_->seen_through->pieces()) {
        for_each_cell(piece, [&](CellIndex, const Int3& voxel) { body(pixel_at(voxel), voxel); });
      }
      return;
    }
    Int3 voxel{};
    voxel[normal_] = middle();
    for (int row = 0; row < rows_; ++row) {
      voxel[upright_] = row * step_;
      voxel[across_] = 0;
      const std::size_t first = pixel_at(voxel);
      for (int column = 0; column < columns_; ++column, voxel[across_] += step_) body(first + column, voxel);
    }
  }

  // The same for those that this process knows to be fluid.
  template <class Body>
  void for_each_fluid(const Body& body) const {
    for_each_voxel([&](std::size_t pixel, const Int3& voxel) {
      if (scene_->seen_through != nullptr || scene_->mask->fluid(voxel)) body(pixel, voxel);
    });
  }

  [[nodiscard]] std::string name() const {
    return scene_->seen_through != nullptr ? fmt::format("View along {}", axis_name(normal_))
                                           : fmt::format("Slice {} = {}", axis_name(normal_), middle());
  }

  // All solid.
  [[nodiscard]] Picture blank(std::string title) const {
    const double width_m = scene_->mask->size()[across_] * scene_->voxel_size_m;
    const auto [unit_m, unit] = length_unit(width_m);
    return {.title = std::move(title),
            .caption = fmt::format("{:.4g} {} wide, with {} to the right and {} {}{}.", width_m / unit_m, unit,
                                   axis_name(across_), axis_name(upright_), scene_->is_image ? "down" : "up",
                                   step_ > 1 ? fmt::format(", at {} voxels a pixel", step_) : ""),
            .columns = columns_,
            .rows = rows_,
            .pixels = std::vector<std::uint8_t>(pixel_count(), kSolidInk),
            .palette = {kInkColours.begin(), kInkColours.end()}};
  }

 private:
  [[nodiscard]] int middle() const { return scene_->mask->size()[normal_] / 2; }

  const Scene* scene_;
  Axis normal_, across_, upright_;
  int step_, columns_, rows_;
};

void add_to_key(Picture& picture, Ink ink, const char* meaning) {
  if (std::ranges::find(picture.pixels, ink) != picture.pixels.end())
    picture.key.emplace_back(kInkColours[ink], meaning);
}

Picture geometry_picture(const Scene& scene, Axis normal) {
  const SliceView view(scene, normal);
  Picture picture = view.blank(view.name());
  view.for_each_fluid([&](std::size_t pixel, const Int3& voxel) {
    const auto holds_it = [&](const GreyPhase& phase) { return phase.voxels.fluid(voxel); };
    picture.pixels[pixel] = std::ranges::any_of(scene.grey, holds_it) ? kGreyInk : kFluidInk;
  });
  team::combine(picture.pixels, team::Combine::most);
  add_to_key(picture, kFluidInk, "fluid");
  add_to_key(picture, kGreyInk, "grey");
  add_to_key(picture, kSolidInk, "solid");
  return picture;
}

// Pixels with no value stay as they are.
Picture painted(Picture picture, const std::vector<float>& values, const ColourScale& scale) {
  for (int ink = 0; ink < kMapInks; ++ink) picture.palette.push_back(colour_at(scale.map, ink / (kMapInks - 1.0)));
  for (std::size_t pixel = 0; pixel < values.size(); ++pixel) {
    if (std::isnan(values[pixel])) continue;
    picture.pixels[pixel] = kFirstMapInk + std::lround(scale.share(values[pixel]) * (kMapInks - 1));
  }
  picture.scale = scale;
  add_to_key(picture, kStillInk, "pores that the flow does not reach");
  return picture;
}

// Each process has drawn its own cells. A pixel that none has a value for gets NaN.
void keep_fastest_of_all(std::vector<float>& speeds, std::vector<float>& pressures) {
  const std::vector<float> own = std::exchange(speeds, team::most(speeds));
  for (std::size_t pixel = 0; pixel < own.size(); ++pixel) {
    if (own[pixel] < speeds[pixel]) pressures[pixel] = kNoValue;
  }
  team::combine(pressures, team::Combine::most);
  for (auto* values : {&speeds, &pressures})
    std::ranges::replace(*values, kNoValue, std::numeric_limits<float>::quiet_NaN());
}

Axis shortest_axis(const Int3& size, std::optional<Axis> except) {
  return std::ranges::min({kZ, kY, kX}, {}, [&](Axis axis) { return std::pair(axis == except, size[axis]); });
}

}  // namespace

std::vector<Picture> geometry_pictures(const Scene& scene) {
  const Int3& size = scene.mask->size();
  std::vector<Picture> pictures;
  for (const Axis normal : {kZ, kY, kX}) {
    const auto [narrow, wide] = std::minmax(size[(normal + 1) % 3], size[(normal + 2) % 3]);
    if (normal == shortest_axis(size, {}) || 8 * narrow >= wide) pictures.push_back(geometry_picture(scene, normal));
  }
  return pictures;
}

FlowAtCell flow_in(std::span<const FlowCell> cells) {
  return [cells](CellIndex cell) {
    const auto& [u, v, w] = cells[cell].velocity_m_s;
    return SpeedAndPressure{length({{u, v, w}}), cells[cell].pressure_pa};
  };
}

std::array<Picture, 2> flow_pictures(const Scene& scene, const Cells& cells, const FlowAtCell& flow,
                                     std::optional<Axis> along, const std::string& title_ending) {
  const SliceView view(scene, shortest_axis(scene.mask->size(), along));
  Picture picture = view.blank("");
  picture.caption =
      view.name() + (scene.seen_through != nullptr ? " of the fastest cell at each pixel: " : ": ") + picture.caption;
  view.for_each_fluid([&](std::size_t pixel, const Int3&) { picture.pixels[pixel] = kStillInk; });
  team::combine(picture.pixels, team::Combine::most);
  std::vector<float> speeds(view.pixel_count(), kNoValue);
  std::vector<float> pressures = speeds;
  view.for_each_voxel([&](std::size_t pixel, const Int3& voxel) {
    if (cells.cell_at(voxel) >= cells.count()) return;
    const auto [speed_m_s, pressure_pa] = flow(cells.cell_at(voxel));
    if (speed_m_s <= speeds[pixel]) return;
    speeds[pixel] = static_cast<float>(speed_m_s);
    pressures[pixel] = static_cast<float>(pressure_pa);
  });
  keep_fastest_of_all(speeds, pressures);
  std::array pictures{painted(picture, speeds, ColourScale::of_magnitudes("m/s", speeds)),
                      painted(picture, pressures, ColourScale::of_range("Pa", pressures))};
  pictures[0].title = "Speed" + title_ending;
  pictures[1].title = "Pressure" + title_ending;
  return pictures;
}

}  // namespace pumice
