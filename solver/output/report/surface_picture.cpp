// A surface, coloured by a value at its points: a parallel projection with a depth buffer, lit from the eye.
#include "solver/output/report/surface_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

constexpr double kSurfaceWidth = 760, kSurfaceHeight = 420, kSurfaceMargin = 10;  // in pixels, at most

// Takes points to pixels from the top left, with their nearness to the eye.
struct Camera {
  Axis across, upright, normal;
  int side;  // the eye is at this end of the normal: 1 or -1
  Vector3 centre_m;
  double pixels_per_m;
  int columns, rows;

  // The picture is never a mirror image.
  [[nodiscard]] int rightward() const { return (across + 1) % 3 == upright ? side : -side; }

  [[nodiscard]] Vector3 project(const Vector3& point_m) const {
    const Vector3 offset = pixels_per_m * (point_m - centre_m);
    return {{columns / 2.0 + rightward() * offset[across], rows / 2.0 - offset[upright], side * offset[normal]}};
  }
};

std::optional<Camera> camera_for(const Mesh& mesh) {
  Vector3 shown_m2{};
  for (const Triangle& triangle : mesh.triangles) {
    const Vector3 area_m2 = mesh.area_vector(triangle);
    for (const Axis axis : kAxes) shown_m2[axis] += std::abs(area_m2[axis]);
  }
  const Axis normal = std::ranges::max({kZ, kY, kX}, {}, [&](Axis axis) { return shown_m2[axis]; });
  if (!(shown_m2[normal] > 0)) return std::nullopt;
  Vector3 centre_m{};
  Vector3 size_m{};
  for (const Axis axis : kAxes) {
    const auto [low, high] = std::ranges::minmax(mesh.points, {}, [&](const Vector3& point) { return point[axis]; });
    centre_m[axis] = (low[axis] + high[axis]) / 2;
    size_m[axis] = high[axis] - low[axis];
  }
  Axis across = normal == kX ? kY : kX;
  Axis upright = normal == kZ ? kY : kZ;
  if (size_m[upright] > size_m[across]) std::swap(across, upright);
  const double scale = std::min(kSurfaceWidth / size_m[across], kSurfaceHeight / size_m[upright]);
  const auto pixels = [&](Axis axis) { return static_cast<int>(scale * size_m[axis] + 2 * kSurfaceMargin); };
  return Camera{across, upright, normal, 1, centre_m, scale, pixels(across), pixels(upright)};
}

// Calls body(pixel, weights of the corners) for each pixel whose centre a triangle covers.
template <class Body>
void for_each_covered_pixel(const std::array<Vector3, 3>& corners, int columns, const Body& body) {
  const auto& [a, b, c] = corners;
  const double twice_area = cross(b - a, c - a)[kZ];
  if (twice_area == 0) return;
  const auto [left, right] = std::minmax({a[kX], b[kX], c[kX]});
  const auto [top, bottom] = std::minmax({a[kY], b[kY], c[kY]});
  for (auto row = std::lround(top); row + 0.5 <= bottom; ++row) {
    for (auto column = std::lround(left); column + 0.5 <= right; ++column) {
      const Vector3 at{{column + 0.5, row + 0.5, 0}};
      const Vector3 weights =
          1 / twice_area * Vector3{{cross(b - at, c - at)[kZ], cross(c - at, a - at)[kZ], cross(a - at, b - at)[kZ]}};
      if (std::ranges::min(weights) >= -1e-9) body(static_cast<std::size_t>(row) * columns + column, weights);
    }
  }
}

std::vector<std::uint8_t> surface_pixels(const Mesh& mesh, const std::vector<Vector3>& normals,
                                         std::span<const float> values, const ColourScale& scale,
                                         const Camera& camera) {
  struct Nearest {
    float nearness = std::numeric_limits<float>::lowest();
    float value = 0;
    float facing = 0;
  };
  std::vector<Nearest> seen(static_cast<std::size_t>(camera.columns) * camera.rows);
  for (const Triangle& triangle : mesh.triangles) {
    const auto at_corners = [&](const auto& of) {
      return std::array{of(triangle[0]), of(triangle[1]), of(triangle[2])};
    };
    const auto corners = at_corners([&](std::uint32_t point) { return camera.project(mesh.points[point]); });
    for_each_covered_pixel(corners, camera.columns, [&](std::size_t pixel, const Vector3& weights) {
      const auto blend = [&](const auto& of) { return static_cast<float>(dot(weights, {at_corners(of)})); };
      const auto nearness = static_cast<float>(dot(weights, {{corners[0][kZ], corners[1][kZ], corners[2][kZ]}}));
      if (nearness <= seen[pixel].nearness) return;
      seen[pixel] = {nearness, blend([&](std::uint32_t point) -> double { return values[point]; }),
                     blend([&](std::uint32_t point) { return std::abs(normals[point][camera.normal]); })};
    });
  }
  std::vector<std::uint8_t> pixels(3 * seen.size(), 255);
  for (std::size_t pixel = 0; pixel < seen.size(); ++pixel) {
    if (seen[pixel].nearness == Nearest().nearness) continue;
    const Colour colour = colour_at(scale.map, scale.share(seen[pixel].value));
    const double light = 0.45 + 0.55 * std::clamp(seen[pixel].facing, 0.0F, 1.0F);
    for (std::size_t k = 0; k < 3; ++k) pixels[3 * pixel + k] = static_cast<std::uint8_t>(light * colour[k]);
  }
  return pixels;
}

}  // namespace

std::vector<Picture> surface_pictures(const Mesh& mesh, std::span<const float> values, const std::string& title,
                                      const ColourScale& scale) {
  std::optional<Camera> camera = camera_for(mesh);
  if (!camera || camera->rows < 3 * kSurfaceMargin) return {};
  std::vector<Vector3> normals = point_area_vectors(mesh);
  for (Vector3& normal : normals) normal = length(normal) > 0 ? normalised(normal) : normal;
  const double width_m = camera->columns / camera->pixels_per_m;
  const auto [unit_m, unit] = length_unit(width_m);
  std::vector<Picture> pictures;
  for (const int side : {camera->rightward(), -camera->rightward()}) {
    camera->side = side;
    pictures.push_back({.title = fmt::format("{}, from {}{}", title, side > 0 ? "+" : "−", axis_name(camera->normal)),
                        .caption = fmt::format("{:.3g} {} wide, with {} to the {} and {} up.", width_m / unit_m, unit,
                                               axis_name(camera->across), camera->rightward() > 0 ? "right" : "left",
                                               axis_name(camera->upright)),
                        .columns = camera->columns,
                        .rows = camera->rows,
                        .pixels = surface_pixels(mesh, normals, values, scale, *camera),
                        .scale = scale});
  }
  return pictures;
}

}  // namespace pumice
