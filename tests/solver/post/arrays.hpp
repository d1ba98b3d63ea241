// Random arrays, and their values as plain numbers.
#pragma once

#include <fmt/format.h>

#include <cstring>

#include "backends/field_task.hpp"
#include "backends/mailbox.hpp"
#include "solver/post/operations.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {

struct Numbers {
  ArrayShape shape;
  std::vector<double> values = std::vector<double>(shape.values());

  [[nodiscard]] bool contains(const Int3& voxel) const {
    return std::ranges::all_of(kAxes, [&](Axis axis) { return voxel[axis] >= 0 && voxel[axis] < shape.size[axis]; });
  }
  [[nodiscard]] std::size_t index(const Int3& voxel, int component = 0) const {
    const std::size_t row = static_cast<std::size_t>(voxel[kZ]) * shape.size[kY] + voxel[kY];
    return (row * shape.size[kX] + voxel[kX]) * shape.components + component;
  }

  [[nodiscard]] VoxelArray array() const {
    VoxelArray made(shape);
    with_element_type(shape.type, [&]<class T>(T) {
      std::ranges::transform(values, made.values<T>().begin(), [](double value) { return static_cast<T>(value); });
    });
    return made;
  }
};

inline Numbers numbers_of(VoxelArray array) {
  array = std::move(array).on_host();
  Numbers numbers{array.shape()};
  with_element_type(array.shape().type,
                    [&]<class T>(T) { std::ranges::copy(array.values<T>(), numbers.values.begin()); });
  return numbers;
}

// Whole numbers over up to 16 bits, so that the filter's sums are exact in float32.
inline Numbers random_numbers(const ArrayShape& shape, std::mt19937& random) {
  const int range = element_bytes(shape.type) == 1 ? 1 << 8 : 1 << 16;
  const int least = element_name(shape.type).front() == 'u' ? 0 : -range / 2;
  Numbers numbers{shape};
  for (double& value : numbers.values) value = least + static_cast<int>(random() % range);
  return numbers;
}

// Edges of 1, primes, and powers of two with their neighbours.
inline Int3 random_size(std::mt19937& random, std::size_t most_voxels) {
  constexpr std::array kEdges{1,  1,  2,  3,  4,  5,  7,  8,  9,   13,  15,  16,
                              17, 31, 32, 33, 63, 64, 65, 67, 127, 128, 129, 257};
  for (;;) {
    Int3 size{};
    for (int& edge : size) edge = kEdges[random() % kEdges.size()];
    if (voxel_count(size) <= most_voxels) return size;
  }
}

inline double median_of(std::vector<double> values) {
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return NAN;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// NaN equals NaN here.
inline void check_equal(const Numbers& found, const Numbers& expected, const std::string& what, double tolerance = 0) {
  INFO(what, ", ", describe(expected.shape));
  REQUIRE(describe(found.shape) == describe(expected.shape));
  const auto same = [=](double a, double b) {
    return a == b || std::abs(a - b) <= tolerance || (std::isnan(a) && std::isnan(b));
  };
  const auto [mine, theirs] = std::ranges::mismatch(found.values, expected.values, same);
  CHECK_MESSAGE(mine == found.values.end(), "value ", mine - found.values.begin(), " is ", *mine, ", not ", *theirs);
}

// The CPU, held to one instruction set.
class NarrowCpu final : public Backend {
 public:
  explicit NarrowCpu(InstructionSet set) : Backend(cpu_backend().device()), set_(set) {}

  [[nodiscard]] std::size_t free_bytes() const override { return cpu_backend().free_bytes(); }
  std::unique_ptr<Lattice> make_lattice(const FlowDomain& /*domain*/, const LatticeOptions& /*options*/) override {
    return nullptr;
  }
  void run_field_task(const FieldTask& task, const Buffer<std::byte>& in, Buffer<std::byte>& out) override {
    cpu_backend().run_field_task({task.work, set_}, in, out);
  }
  std::unique_ptr<Mailbox> make_mailbox(std::size_t /*bytes_out*/, std::size_t /*bytes_in*/) override { return {}; }
  void finish() override {}

 private:
  void* allocate(std::size_t bytes) override { return allocate_host(bytes); }
  void release(void* handle, std::size_t bytes) noexcept override { free_host(handle, bytes); }
  void upload(void* to, std::size_t offset, const void* from, std::size_t bytes) override {
    std::memcpy(static_cast<std::byte*>(to) + offset, from, bytes);
  }
  void download(void* to, void* from, std::size_t offset, std::size_t bytes) override {
    std::memcpy(to, static_cast<std::byte*>(from) + offset, bytes);
  }
  void copy(void* /*to*/, void* /*from*/, std::size_t /*bytes*/) override {}
  void clear(void* /*handle*/, std::size_t /*bytes*/) override {}
  Pending<ArraySums> run_array(const ArrayLaunch& /*launch*/) override { return {}; }

  InstructionSet set_;
};

// Calls body(backend, name) for each back end, and for each narrower instruction set of the CPU.
template <class Body>
void on_every_target(const Body& body) {
  for (Backend* backend : backends()) body(*backend, name_of(*backend));
  for (int set = 0; set < static_cast<int>(cpu::best_instruction_set()); ++set) {
    NarrowCpu narrow(static_cast<InstructionSet>(set));
    body(narrow, std::string(cpu::instruction_set_name(static_cast<InstructionSet>(set))));
  }
}

}  // namespace pumice::test
