// Constrained surface nets: one point in each cube of eight voxel centres that holds both fluid and solid. The points
// are smoothed, moved back along their normals by the local mean of what that took, which keeps the volume even of a
// pore one voxel wide, and held inside their cubes. Those on the edges of boxes stay where they are.
#include "geometry/regions/surface_net.hpp"

#include <numeric>

#include "geometry/adjacency.hpp"
#include "geometry/regions/mask_rows.hpp"
#include "geometry/regions/wall_mesh.hpp"

namespace pumice {
namespace {

constexpr int kMargin = 2;  // cubes before voxel 0
constexpr int kNormalSweeps = 6;
constexpr int kSweeps = 24;
constexpr double kMostOffset = 0.49;  // from a cube's middle
constexpr std::size_t kPointsPerTask = 8192;

// The cubes with a point, by rows. Each is named by its lowest corner.
class MixedCubes {
 public:
  MixedCubes(const Mask& mask, const Periodic& periodic) : mask_(mask), periodic_(periodic) {
    for (const Axis axis : kAxes) grid_[axis] = mask.size()[axis] + kMargin + 1;
    std::vector<std::vector<Int3>> layers(grid_[kZ]);
    first_.resize(voxel_count(grid_) / grid_[kX] + 1);
    parallel_for(layers.size(), 1, [&](std::size_t layer) {
      for (int y = -kMargin; y <= mask.size()[kY]; ++y) add_row(y, static_cast<int>(layer) - kMargin, layers[layer]);
    });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    cubes_.reserve(first_.back());
    for (const std::vector<Int3>& layer : layers) cubes_.insert(cubes_.end(), layer.begin(), layer.end());
  }

  [[nodiscard]] std::span<const Int3> all() const { return cubes_; }

  [[nodiscard]] std::uint32_t index(const Int3& cube) const {
    const std::size_t r = row(cube[kY], cube[kZ]);
    const Int3* found = std::ranges::lower_bound(cubes_.data() + first_[r], cubes_.data() + first_[r + 1], cube[kX], {},
                                                 [](const Int3& other) { return other[kX]; });
    return static_cast<std::uint32_t>(found - cubes_.data());
  }

  // Outside the box the voxels repeat, or else its faces do.
  [[nodiscard]] int source(int coordinate, Axis axis) const {
    const int size = mask_.size()[axis];
    if (coordinate >= 0 && coordinate < size) return coordinate;
    return periodic_[axis] ? (coordinate + 3 * size) % size : std::clamp(coordinate, 0, size - 1);
  }

  [[nodiscard]] bool fluid(const Int3& v) const {
    return mask_.fluid({source(v[kX], kX), source(v[kY], kY), source(v[kZ], kZ)});
  }

  // Whether a cube straddles or lies past a face that is not periodic.
  [[nodiscard]] bool is_on_face(const Int3& cube, Axis axis) const {
    return !periodic_[axis] && (cube[axis] < 0 || cube[axis] >= mask_.size()[axis] - 1);
  }

 private:
  [[nodiscard]] std::size_t row(int y, int z) const {
    return static_cast<std::size_t>(z + kMargin) * grid_[kY] + y + kMargin;
  }

  void add_row(int y, int z, std::vector<Int3>& cubes) {
    std::array<std::span<const std::uint64_t>, 4> rows;
    for (int r = 0; r < 4; ++r) rows[r] = mask_.row(source(y + r % 2, kY), source(z + r / 2, kZ));
    const auto fluid_count = [&](int x) {
      const auto at = static_cast<unsigned>(source(x, kX));
      std::uint64_t count = 0;
      for (const auto& words : rows) count += words[at / 64] >> at % 64 & 1;
      return count;
    };
    const std::size_t before = cubes.size();
    std::uint64_t low = fluid_count(-kMargin);
    for (int x = -kMargin; x <= mask_.size()[kX]; ++x) {
      const std::uint64_t high = fluid_count(x + 1);
      if ((std::exchange(low, high) + high) % 8 != 0) cubes.push_back({x, y, z});
    }
    first_[row(y, z) + 1] = cubes.size() - before;
  }

  const Mask& mask_;
  Periodic periodic_;
  Int3 grid_{};
  std::vector<std::size_t> first_;
  std::vector<Int3> cubes_;
};

struct Neighbours {
  std::array<std::uint32_t, 6> points;
  int count;
};

struct Net {
  HostArray<Neighbours> neighbours;
  HostArray<Vector3> mean_step;  // from a cube to its neighbours
  HostArray<Vector3> normals;
};

// Whether two flat faces, each three voxels wide, meet in a cube. No smooth wall gives such a step.
bool is_on_sharp_edge(const MixedCubes& cubes, const Int3& cube) {
  const auto is_quadrant = [&](int along, int layer, int quadrant) {
    const auto fluid = [&](int u, int v) {  // from the edge into the quadrant
      Int3 voxel = cube;
      voxel[along] += layer;
      voxel[(along + 1) % 3] += quadrant % 2 == 0 ? -u : 1 + u;
      voxel[(along + 2) % 3] += quadrant / 2 == 0 ? -v : 1 + v;
      return cubes.fluid(voxel);
    };
    const bool inside = fluid(0, 0);
    for (int k = 0; k < 3; ++k) {
      if (fluid(-1, k) == inside || fluid(k, -1) == inside || fluid(0, k) != inside || fluid(k, 0) != inside)
        return false;
    }
    return true;
  };
  for (int k = 0; k < 24; ++k) {
    if (is_quadrant(k / 8, k / 4 % 2, k % 4)) return true;
  }
  return false;
}

// Points on a face are joined only to each other, so the rim is the smoothed outline of the last slice.
Net join_points(const MixedCubes& cubes) {
  const std::size_t count = cubes.all().size();
  Net net{HostArray<Neighbours>(count), HostArray<Vector3>(count), HostArray<Vector3>(count)};
  parallel_for(count, kPointsPerTask, [&](std::size_t p) {
    const Int3 cube = cubes.all()[p];
    std::array<std::array<int, 2>, 3> fluid_on_side{};
    for (int corner = 0; corner < 8; ++corner) {
      if (!cubes.fluid({cube[kX] + (corner & 1), cube[kY] + (corner >> 1 & 1), cube[kZ] + (corner >> 2)})) continue;
      for (const Axis axis : kAxes) ++fluid_on_side[axis][corner >> axis & 1];
    }
    Neighbours around{};
    Vector3 steps{};
    for (const Axis axis : kAxes) {
      net.normals[p][axis] = fluid_on_side[axis][0] - fluid_on_side[axis][1];
      for (const int side : {0, 1}) {
        if (fluid_on_side[axis][side] % 4 == 0 || cubes.is_on_face(cube, axis)) continue;
        Int3 next = cube;
        next[axis] += 2 * side - 1;
        if (!cubes.is_on_face(next, axis)) next[axis] = cubes.source(next[axis], axis);
        around.points[around.count++] = cubes.index(next);
        steps[axis] += 2 * side - 1;
      }
    }
    // The end of a rim has nothing to balance its one neighbour.
    if (around.count < 2 || is_on_sharp_edge(cubes, cube)) around = {{static_cast<std::uint32_t>(p)}, 1};
    net.neighbours[p] = around;
    net.mean_step[p] = (around.count < 2 ? 0 : 1.0 / around.count) * steps;
  });
  return net;
}

// Each sweep moves a value half-way to the mean of its neighbours plus its `pull`, if there are any.
template <class Value>
void smooth(HostArray<Value>& values, const Net& net, int sweeps, std::span<const Value> pull = {}) {
  HostArray<Value> next(values.size());
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    parallel_for(values.size(), kPointsPerTask, [&](std::size_t p) {
      const Neighbours& around = net.neighbours[p];
      Value sum{};
      for (int n = 0; n < around.count; ++n) sum += values[around.points[n]];
      next[p] = 0.5 * (values[p] + 1.0 / around.count * sum + (pull.empty() ? Value{} : pull[p]));
    });
    values.swap(next);
  }
}

// From the middle of each cube to its point.
HostArray<Vector3> smooth_offsets(Net net) {
  const std::size_t count = net.normals.size();
  smooth(net.normals, net, kNormalSweeps);
  HostArray<Vector3> offsets(count);
  std::ranges::fill(offsets, Vector3{});
  smooth<Vector3>(offsets, net, kSweeps, net.mean_step);
  HostArray<double> loss(count);
  parallel_for(count, kPointsPerTask, [&](std::size_t p) {
    net.normals[p] = length(net.normals[p]) > 1e-9 ? normalised(net.normals[p]) : Vector3{};
    loss[p] = dot(offsets[p], net.normals[p]);
  });
  smooth(loss, net, kSweeps);
  parallel_for(count, kPointsPerTask, [&](std::size_t p) {
    offsets[p] = (dot(offsets[p], net.normals[p]) - loss[p]) * net.normals[p];
    for (double& offset : offsets[p]) offset = std::clamp(offset, -kMostOffset, kMostOffset);
  });
  return offsets;
}

}  // namespace

SurfaceNet surface_net(const Mask& mask, const Periodic& periodic, double reach) {
  const MixedCubes cubes(mask, periodic);
  const HostArray<Vector3> offsets = smooth_offsets(join_points(cubes));
  SurfaceNet net;
  net.mesh.points.resize(offsets.size());
  parallel_for(offsets.size(), kPointsPerTask, [&](std::size_t p) {
    const Int3& cube = cubes.all()[p];
    for (const Axis axis : kAxes) {
      const double outward = cube[axis] == -kMargin ? -reach : cube[axis] == mask.size()[axis] ? reach : 0;
      net.mesh.points[p][axis] = cube[axis] + 0.5 + offsets[p][axis] + (periodic[axis] ? 0 : outward);
    }
  });
  // One quad around each step from a fluid voxel to a solid one.
  for (std::uint32_t p = 0; p < offsets.size(); ++p) {
    const Int3& voxel = cubes.all()[p];
    const bool is_fluid = cubes.fluid(voxel);
    for (const Axis axis : kAxes) {
      const int u = (axis + 1) % 3;
      const int v = (axis + 2) % 3;
      if (voxel[u] == -kMargin || voxel[v] == -kMargin) continue;
      if (cubes.fluid(neighbour_of(voxel, 2 * axis + 1)) == is_fluid) continue;
      const Int3 behind = neighbour_of(voxel, 2 * u + 2);
      std::array corners{p, cubes.index(behind), cubes.index(neighbour_of(behind, 2 * v + 2)),
                         cubes.index(neighbour_of(voxel, 2 * v + 2))};
      if (!is_fluid) std::ranges::reverse(corners);
      add_quad(net.mesh, corners);
      net.is_inside.insert(net.is_inside.end(), 2, wrapped(voxel, mask.size()) == voxel);
    }
  }
  return net;
}

}  // namespace pumice
