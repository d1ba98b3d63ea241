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

// Outside the box the voxels repeat, or else its faces do.
struct Continuation {
  Int3 box;
  Periodic periodic;

  [[nodiscard]] int source(int coordinate, Axis axis) const {
    if (coordinate >= 0 && coordinate < box[axis]) return coordinate;
    return periodic[axis] ? (coordinate + 4 * box[axis]) % box[axis] : std::clamp(coordinate, 0, box[axis] - 1);
  }

  [[nodiscard]] Int3 source(const Int3& v) const { return {source(v[kX], kX), source(v[kY], kY), source(v[kZ], kZ)}; }

  // Whether a cube straddles or lies past a face that is not periodic.
  [[nodiscard]] bool is_on_face(const Int3& cube, Axis axis) const {
    return !periodic[axis] && (cube[axis] < 0 || cube[axis] >= box[axis] - 1);
  }
};

struct Cube {
  Int3 lowest;            // its lowest corner
  std::uint16_t corners;  // a bit for each that is fluid: x + 2 y + 4 z
  bool is_on_sharp_edge;

  [[nodiscard]] bool is_fluid(int corner) const { return (corners >> corner & 1) != 0; }
};

// Whether two flat faces, each three voxels wide, meet in a cube. No smooth wall gives such a step.
bool is_on_sharp_edge(const Mask& mask, const Continuation& box, const Int3& cube) {
  const auto is_quadrant = [&](int along, int layer, int quadrant) {
    const auto fluid = [&](int u, int v) {  // from the edge into the quadrant
      Int3 voxel = cube;
      voxel[along] += layer;
      voxel[(along + 1) % 3] += quadrant % 2 == 0 ? -u : 1 + u;
      voxel[(along + 2) % 3] += quadrant / 2 == 0 ? -v : 1 + v;
      return mask.fluid(box.source(voxel));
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

void add_row(const Mask& mask, const Continuation& box, int y, int z, std::vector<Cube>& cubes) {
  std::array<std::span<const std::uint64_t>, 4> rows;
  for (int r = 0; r < 4; ++r) rows[r] = mask.row(box.source(y + r % 2, kY), box.source(z + r / 2, kZ));
  const auto even_corners = [&](int x) {
    const auto at = static_cast<unsigned>(box.source(x, kX));
    std::uint64_t bits = 0;
    for (int r = 0; r < 4; ++r) bits |= (rows[r][at / 64] >> at % 64 & 1) << 2 * r;
    return bits;
  };
  std::uint64_t low = even_corners(-kMargin);
  for (int x = -kMargin; x <= mask.size()[kX]; ++x) {
    const std::uint64_t high = even_corners(x + 1);
    const auto corners = static_cast<std::uint16_t>(std::exchange(low, high) | high << 1);
    if (corners % 0xff != 0) cubes.push_back({{x, y, z}, corners, is_on_sharp_edge(mask, box, {x, y, z})});
  }
}

// The cubes with a point, by rows. Each process finds those of its slab, and gets them all.
class MixedCubes {
 public:
  MixedCubes(const Mask& mask, const Continuation& box) : rows_(mask.size()[kY] + kMargin + 1) {
    const int planes = mask.size()[kZ];
    const Slab& own = mask.slab();
    const Slab slab = own.count() == 0
                          ? own
                          : Slab{own.first == 0 ? -kMargin : own.first, own.last == planes ? planes + 1 : own.last};
    const MaskPlanes held(mask, kMargin + 2);
    std::vector<std::vector<Cube>> layers(slab.count());
    parallel_for(layers.size(), 1, [&](std::size_t layer) {
      for (int y = -kMargin; y <= mask.size()[kY]; ++y)
        add_row(*held, box, y, slab.first + static_cast<int>(layer), layers[layer]);
    });
    for (const std::vector<Cube>& layer : layers) cubes_.insert(cubes_.end(), layer.begin(), layer.end());
    if (mask.is_split()) cubes_ = team::joined(cubes_);
    first_.resize(rows_ * (planes + kMargin + 1) + 1);
    for (const Cube& cube : cubes_) ++first_[row(cube.lowest) + 1];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
  }

  [[nodiscard]] std::span<const Cube> all() const { return cubes_; }

  [[nodiscard]] std::uint32_t index(const Int3& lowest) const {
    const Cube* found =
        std::ranges::lower_bound(cubes_.data() + first_[row(lowest)], cubes_.data() + first_[row(lowest) + 1],
                                 lowest[kX], {}, [](const Cube& other) { return other.lowest[kX]; });
    return static_cast<std::uint32_t>(found - cubes_.data());
  }

 private:
  [[nodiscard]] std::size_t row(const Int3& lowest) const {
    return (lowest[kZ] + kMargin) * rows_ + lowest[kY] + kMargin;
  }

  std::size_t rows_;
  std::vector<std::size_t> first_;
  std::vector<Cube> cubes_;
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

// Points on a face are joined only to each other, so the rim is the smoothed outline of the last slice.
Net join_points(const MixedCubes& cubes, const Continuation& box) {
  const std::size_t count = cubes.all().size();
  Net net{HostArray<Neighbours>(count), HostArray<Vector3>(count), HostArray<Vector3>(count)};
  parallel_for(count, kPointsPerTask, [&](std::size_t p) {
    const Int3 cube = cubes.all()[p].lowest;
    std::array<std::array<int, 2>, 3> fluid_on_side{};
    for (int corner = 0; corner < 8; ++corner) {
      if (!cubes.all()[p].is_fluid(corner)) continue;
      for (const Axis axis : kAxes) ++fluid_on_side[axis][corner >> axis & 1];
    }
    Neighbours around{};
    Vector3 steps{};
    for (const Axis axis : kAxes) {
      net.normals[p][axis] = fluid_on_side[axis][0] - fluid_on_side[axis][1];
      for (const int side : {0, 1}) {
        if (fluid_on_side[axis][side] % 4 == 0 || box.is_on_face(cube, axis)) continue;
        Int3 next = cube;
        next[axis] += 2 * side - 1;
        if (!box.is_on_face(next, axis)) next[axis] = box.source(next[axis], axis);
        around.points[around.count++] = cubes.index(next);
        steps[axis] += 2 * side - 1;
      }
    }
    // The end of a rim has nothing to balance its one neighbour.
    if (around.count < 2 || cubes.all()[p].is_on_sharp_edge) around = {{static_cast<std::uint32_t>(p)}, 1};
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
  const Continuation box{mask.size(), periodic};
  const MixedCubes cubes(mask, box);
  const HostArray<Vector3> offsets = smooth_offsets(join_points(cubes, box));
  SurfaceNet net;
  net.mesh.points.resize(offsets.size());
  parallel_for(offsets.size(), kPointsPerTask, [&](std::size_t p) {
    const Int3& cube = cubes.all()[p].lowest;
    for (const Axis axis : kAxes) {
      const double outward = cube[axis] == -kMargin ? -reach : cube[axis] == mask.size()[axis] ? reach : 0;
      net.mesh.points[p][axis] = cube[axis] + 0.5 + offsets[p][axis] + (periodic[axis] ? 0 : outward);
    }
  });
  // One quad around each step from a fluid voxel to a solid one.
  for (std::uint32_t p = 0; p < offsets.size(); ++p) {
    const Int3& voxel = cubes.all()[p].lowest;
    const bool is_fluid = cubes.all()[p].is_fluid(0);
    for (const Axis axis : kAxes) {
      const int u = (axis + 1) % 3;
      const int v = (axis + 2) % 3;
      if (voxel[u] == -kMargin || voxel[v] == -kMargin) continue;
      if (cubes.all()[p].is_fluid(1 << axis) == is_fluid) continue;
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
