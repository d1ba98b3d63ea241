// The field utilities against naive loops, on every back end.
#include "platform/errors.hpp"
#include "solver/post/running_median.hpp"
#include "tests/solver/post/arrays.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

using enum ElementType;

struct Neighbour {
  double value;
  double weight;
};

// One pass of reduce(neighbours) over every value, or over the fluid's.
template <class Reduce>
Numbers naive_stencil(const Numbers& in, Borders borders, const Numbers* fluid, const Reduce& reduce) {
  const auto is_fluid = [&](const Int3& voxel) { return fluid == nullptr || fluid->values[fluid->index(voxel)] != 0; };
  Numbers out = in;
  std::vector<Neighbour> neighbours;
  for_each_voxel(in.shape.size, [&](const Int3& voxel) {
    for (int k = 0; k < in.shape.components && is_fluid(voxel); ++k) {
      neighbours.clear();
      for_each_voxel({3, 3, 3}, [&](Int3 other) {
        const double weight = std::array{1.0 / 64, 1.0 / 32, 1.0 / 16, 1.0 / 8}[std::ranges::count(other, 1)];
        for (const Axis axis : kAxes) {
          const int edge = in.shape.size[axis];
          other[axis] += voxel[axis] - 1;
          if (borders == Borders::edge) other[axis] = std::clamp(other[axis], 0, edge - 1);
          if (borders == Borders::periodic) other[axis] = (other[axis] + edge) % edge;
        }
        if (!in.contains(other) && fluid == nullptr) neighbours.push_back({0, weight});
        if (in.contains(other) && is_fluid(other)) neighbours.push_back({in.values[in.index(other, k)], weight});
      });
      out.values[in.index(voxel, k)] = reduce(neighbours);
    }
  });
  return out;
}

double weighted_mean(const std::vector<Neighbour>& neighbours) {
  double sum = 0;
  double weights = 0;
  for (const auto& [value, weight] : neighbours) sum += value * weight, weights += weight;
  return sum / weights;
}

double middle_value(const std::vector<Neighbour>& neighbours) {
  std::vector<double> values(neighbours.size());
  std::ranges::transform(neighbours, values.begin(), &Neighbour::value);
  return median_of(values);
}

// The first few cross the CPU's blocks and the GPU's slabs along each axis.
ArrayShape stencil_shape(int trial, ElementType type, std::mt19937& random) {
  constexpr std::array<Int3, 4> kSizes{{{1, 1, 1}, {4700, 2, 1}, {3, 131, 2}, {2, 5, 131}}};
  return {trial < 4 ? kSizes[trial] : random_size(random, 3000), type, trial % 4 == 1 ? 3 : 1};
}

void add_nan_and_infinities(Numbers& numbers, std::mt19937& random) {
  if (numbers.shape.type != float32 && numbers.shape.type != float64) return;
  for (const float value : {NAN, INFINITY, -INFINITY}) numbers.values[random() % numbers.values.size()] = value;
}

TEST_CASE("the filter spreads a spike over 27 voxels, with weights from 1/8 to 1/64") {
  Numbers spike{{{3, 3, 3}, uint8}};
  spike.values[13] = 64;
  const Numbers expected{{{3, 3, 3}, float32},
                         {1, 2, 1, 2, 4, 2, 1, 2, 1, 2, 4, 2, 4, 8, 4, 2, 4, 2, 1, 2, 1, 2, 4, 2, 1, 2, 1}};
  check_equal(numbers_of(triangle_filter(cpu_backend(), spike.array(), {})), expected, "cpu");
}

TEST_CASE("the filter equals a naive loop") {
  std::mt19937 random(1);
  for (const ElementType type : {float32, float64, int16}) {
    for (int trial = 0; trial < 18; ++trial) {
      const Smoothing smoothing{type == float64 ? 1 + trial % 4 : 1, static_cast<Borders>(trial % 3)};
      Numbers in = random_numbers(stencil_shape(trial, type, random), random);
      if (trial % 5 == 4) add_nan_and_infinities(in, random);
      Numbers expected = in;
      expected.shape.type = fractional_type(type);
      for (int pass = 0; pass < smoothing.passes; ++pass) {
        expected = naive_stencil(expected, smoothing.borders, nullptr, weighted_mean);
      }
      on_every_target([&](Backend& backend, const std::string& name) {
        check_equal(numbers_of(triangle_filter(backend, in.array(), smoothing)), expected, name);
      });
    }
  }
}

TEST_CASE("the median over space equals a naive loop") {
  std::mt19937 random(2);
  for (const ElementType type : {uint8, uint16, float32, float64, int8, int64}) {
    for (int trial = 0; trial < 12; ++trial) {
      const auto borders = static_cast<Borders>((trial + static_cast<int>(type)) % 3);
      Numbers in = random_numbers(stencil_shape(trial, type, random), random);
      if (trial > 6) add_nan_and_infinities(in, random);
      const Numbers expected = naive_stencil(in, borders, nullptr, middle_value);
      on_every_target([&](Backend& backend, const std::string& name) {
        check_equal(numbers_of(median_over_space(backend, in.array(), {1, borders})), expected, name);
      });
    }
  }
}

TEST_CASE("with a mask, the filter and the median keep to the fluid") {
  std::mt19937 random(3);
  for (const ElementType type : {float32, float64}) {
    for (int trial = 0; trial < 12; ++trial) {
      const auto borders = static_cast<Borders>(trial % 3);
      const Numbers in = random_numbers(stencil_shape(trial, type, random), random);
      Numbers fluid{{in.shape.size, uint8}};
      for (double& value : fluid.values) value = static_cast<int>(random() % 13) <= trial ? 1 : 0;
      Numbers constant = in;
      for (std::size_t i = 0; i < in.values.size(); ++i) {
        if (fluid.values[i / in.shape.components] != 0) constant.values[i] = 7;
      }
      const Numbers means = naive_stencil(in, borders, &fluid, weighted_mean);
      const Numbers medians = naive_stencil(in, borders, &fluid, middle_value);
      const VoxelArray mask = fluid.array();
      on_every_target([&](Backend& backend, const std::string& name) {
        // The sums are exact, and OpenCL may be 2.5 units in the last place out in the one division.
        const double unit = (type == float32 ? 0x1p-24 : 0x1p-53) * 2.5;
        check_equal(numbers_of(triangle_filter(backend, in.array(), {1, borders}, &mask)), means, name, 0x1p15 * unit);
        check_equal(numbers_of(triangle_filter(backend, constant.array(), {1, borders}, &mask)), constant, name,
                    8 * unit);
        check_equal(numbers_of(median_over_space(backend, in.array(), {1, borders}, &mask)), medians, name);
      });
    }
  }
}

// Checks the median while the window fills, and after it has slid.
void check_running_median(const ArrayShape& shape, int window, std::mt19937& random) {
  std::vector<Numbers> frames;
  std::vector<Numbers> expected;
  for (int added = 1; added <= window + 3; ++added) {
    frames.push_back(random_numbers(shape, random));
    if (added % 7 == 2) add_nan_and_infinities(frames.back(), random);
    const auto last = std::span(frames).last(std::min(added, window));
    Numbers& medians = expected.emplace_back(Numbers{shape});
    if (last.size() % 2 == 0) medians.shape.type = fractional_type(shape.type);
    std::vector<double> values(last.size());
    for (std::size_t i = 0; i < shape.values(); ++i) {
      std::ranges::transform(last, values.begin(), [&](const Numbers& frame) { return frame.values[i]; });
      medians.values[i] = median_of(values);
    }
  }
  on_every_target([&](Backend& backend, const std::string& name) {
    RunningMedian running(backend, shape.type, shape.values(), window);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      running.add(frames[i].array().values());
      VoxelArray median({shape.size, running.result_type(), shape.components});
      running.read_median(median.values());
      check_equal(numbers_of(std::move(median)), expected[i], fmt::format("{}, frame {} of {}", name, i + 1, window));
    }
  });
}

TEST_CASE("the running median equals a naive loop for every number of frames") {
  std::mt19937 random(4);
  for (const ElementType type : {uint8, uint16, float32, float64, int16, uint32}) {
    check_running_median({{67, 1, 1}, type, 3}, 64, random);
    for (const int window : {2, 15, 16}) check_running_median({random_size(random, 1000), type}, window, random);
  }
  check_running_median({{257, 257, 1}, uint16}, 3, random);
}

TEST_CASE("what cannot be computed is refused") {
  const ArrayShape shape{{2, 2, 2}, int64};
  CHECK_THROWS_AS(RunningMedian(cpu_backend(), int64, 8, 1), InputError);
  CHECK_THROWS_AS(RunningMedian(cpu_backend(), int64, 8, 65), InputError);
  CHECK_THROWS_AS(RunningMedian(cpu_backend(), int64, 8, 3).add(VoxelArray({{2, 2, 3}, int64}).values()), InputError);
  CHECK_THROWS_AS(extended(cpu_backend(), Numbers{shape}.array(), {2, 0, 2}), InputError);
  CHECK_THROWS_AS(median_over_space(cpu_backend(), Numbers{shape, std::vector(8, 0x1p60)}.array(), {}), InputError);
}

TEST_CASE("every transpose equals a naive loop") {
  constexpr std::array<Int3, 4> kSizes{{{1, 1, 1}, {601, 2, 131}, {131, 601, 2}, {128, 3, 128}}};
  std::mt19937 random(5);
  for (const ElementType type : {uint8, int16, float32, uint64}) {
    for (int trial = 0; trial < 14; ++trial) {
      const int components = trial < 10 ? 1 : std::array{3, 3, 2, 5}[trial - 10];
      const Int3 size = trial < 4 ? kSizes[trial] : random_size(random, 20000 / components);
      const Numbers in = random_numbers({size, type, components, trial == 10}, random);
      for (const std::string& name : order_names()) {
        // The name's last letter is the input's axis that becomes x.
        const auto turned = [&](const Int3& v) { return Int3{v[name[2] - 'x'], v[name[1] - 'x'], v[name[0] - 'x']}; };
        Numbers expected{{turned(size), type, components}};
        for_each_voxel(size, [&](const Int3& voxel) {
          for (int k = 0; k < components; ++k) {
            const int source = in.shape.is_vector ? turned({0, 1, 2})[k] : k;
            expected.values[expected.index(turned(voxel), k)] = in.values[in.index(voxel, source)];
          }
        });
        for (Backend* backend : backends()) {
          check_equal(numbers_of(transposed(*backend, in.array(), axis_order(name))), expected,
                      name_of(*backend) + " " + name);
        }
      }
    }
  }
}

TEST_CASE("extension and cropping equal a naive loop") {
  std::mt19937 random(6);
  for (int trial = 0; trial < 160; ++trial) {
    const ElementType type = std::array{uint8, int16, float32, uint64}[trial % 4];
    const Numbers in = random_numbers({random_size(random, 10000), type, trial % 5 == 0 ? 3 : 1}, random);
    Numbers expected{{random_size(random, 10000), type, in.shape.components}};
    Int3 offset{};
    for (const Axis axis : kAxes) {
      const int edge = in.shape.size[axis];
      if (trial % 3 != 0) offset[axis] = static_cast<int>(random() % (edge + expected.shape.size[axis])) - edge + 1;
    }
    for_each_voxel(in.shape.size, [&](const Int3& voxel) {
      const Int3 moved{voxel[kX] + offset[kX], voxel[kY] + offset[kY], voxel[kZ] + offset[kZ]};
      for (int k = 0; k < in.shape.components && expected.contains(moved); ++k) {
        expected.values[expected.index(moved, k)] = in.values[in.index(voxel, k)];
      }
    });
    for (Backend* backend : backends()) {
      check_equal(numbers_of(extended(*backend, in.array(), expected.shape.size, offset)), expected, name_of(*backend));
    }
  }
}

// A small array in the far corner of a huge one must come back from there, turned.
TEST_CASE("arrays may have more than 2^32 elements" * doctest::skip(!long_tests_wanted())) {
  const Int3 huge{1627, 1631, 1637};
  std::mt19937 random(7);
  const Numbers corner = random_numbers({{9, 8, 7}, uint8}, random);
  const AxisOrder order = axis_order("xyz");
  const Int3 offset{huge[kX] - 9, huge[kY] - 8, huge[kZ] - 7};
  const Numbers turned = numbers_of(transposed(cpu_backend(), corner.array(), order));
  const Numbers expected = naive_stencil(turned, Borders::zero, nullptr, middle_value);
  for (Backend* backend : backends()) {
    VoxelArray array = transposed(*backend, extended(*backend, corner.array(), huge, offset), order);
    array = median_over_space(*backend, std::move(array), {1, Borders::zero});
    array = extended(*backend, std::move(array), turned.shape.size, {-offset[kZ], -offset[kY], -offset[kX]});
    check_equal(numbers_of(std::move(array)), expected, name_of(*backend));
  }
}

}  // namespace
}  // namespace pumice::test
