// A stencil on the CPU. A thread walks along z through one block, and keeps the block's last two planes in its cache.
#pragma once

#include "backends/cpu/field_sweeps.hpp"
#include "backends/cpu/vector/field_lanes.hpp"
#include "platform/streaming.hpp"
#include "platform/threads.hpp"

namespace pumice::cpu {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

template <class Element, int row_size, int plane_size, auto along_x, auto along_y, auto along_z>
class StencilSweep {
 public:
  StencilSweep(const StencilBox& box, Element outside, const std::byte* in, std::byte* out)
      : box_(box),
        outside_(outside),
        in_(reinterpret_cast<const Element*>(in)),
        out_(reinterpret_cast<Element*>(out)),
        block_vectors_(parts_of(parts_of(box.width, kCount), parts_of(box.width, kMostWidth))),
        block_rows_(std::clamp<int>(kCacheBytes / (2 * sizeof(Plane) * block_vectors_), 4, kMostRows)) {}

  void run() const {
    const std::size_t across = parts_of(box_.width, block_vectors_ * kCount);
    const std::size_t down = parts_of(box_.rows, block_rows_);
    parallel_for(across * down * parts_of(box_.planes, kBlockPlanes), 1, [&](std::size_t block) {
      sweep_block(block % across * block_vectors_ * kCount, block / across % down * block_rows_,
                  block / across / down * kBlockPlanes);
    });
  }

 private:
  using Lanes = FieldLanes<Element>;
  using Vector = typename Lanes::lanes;
  // Standard containers of these types are this compilation's own.
  template <int size>
  struct Vectors {
    Vector values[size];
  };
  using Slot = Vectors<1>;
  using Row = Vectors<row_size>;
  using Plane = Vectors<plane_size>;

  static constexpr int kCount = Lanes::kCount;
  static constexpr int kMostWidth = (plane_size > 4 ? 1280 : 4608) / sizeof(Element);
  static constexpr int kMostRows = 32;
  static constexpr int kBlockPlanes = 64;
  static constexpr std::size_t kCacheBytes = std::size_t{1} << 18;

  [[nodiscard]] std::size_t row_start(int y, int z) const {
    const std::size_t plane = within_borders(z, box_.planes, 1, box_.borders);
    return (plane * box_.rows + within_borders(y, box_.rows, 1, box_.borders)) * box_.width;
  }

  // The values [x, x + width) of a row, with one voxel more at each end.
  void fetch_row(int x, int width, int y, int z, Element* line) const {
    const int step = box_.components;
    if (reads_nothing(y, box_.rows, box_.borders) || reads_nothing(z, box_.planes, box_.borders)) {
      for (int i = -step; i < width + step; ++i) line[i] = outside_;
      return;
    }
    const Element* row = in_ + row_start(y, z);
    std::memcpy(line, row + x, width * sizeof(Element));
    for (int k = 0; k < step; ++k) {
      for (const int i : {-1 - k, width + k}) {
        const bool nothing = reads_nothing(x + i, box_.width, box_.borders);
        line[i] = nothing ? outside_ : row[within_borders(x + i, box_.width, step, box_.borders)];
      }
    }
  }

  void sweep_block(int x, int first_y, int first_z) const {
    const int width = std::min(block_vectors_ * kCount, box_.width - x);
    const int vectors = parts_of(width, kCount);
    const int rows = std::min(block_rows_, box_.rows - first_y);
    const int last_z = std::min(first_z + kBlockPlanes, box_.planes);
    const int step = box_.components;
    const int margin = parts_of(step, kCount);
    std::vector<Slot> fetched(vectors + 2 * margin);
    std::vector<Slot> results(vectors);
    std::vector<Row> last_rows(2 * vectors);
    std::vector<Plane> last_planes(2 * rows * vectors);
    auto* const line = reinterpret_cast<Element*>(&fetched[margin]);
    for (int z = first_z - 1; z <= last_z; ++z) {
      for (int r = -2; r < rows; ++r) {
        fetch_row(x, width, first_y + r + 1, z, line);
        const bool wraps = r + 2 >= rows;
        const Element* ahead =
            in_ + row_start(first_y + r + 3 - (wraps ? rows + 2 : 0), std::min(z + (wraps ? 1 : 0), last_z)) + x;
        Row* const older_row = &last_rows[(r & 1) * vectors];
        const Row* const newer_row = &last_rows[(~r & 1) * vectors];
        Plane* const older = &last_planes[((z & 1) * rows + std::max(r, 0)) * vectors];
        const Plane* const newer = &last_planes[((~z & 1) * rows + std::max(r, 0)) * vectors];
        Element* const target = r >= 0 && z > first_z ? out_ + row_start(first_y + r, z - 1) + x : nullptr;
        if (target != nullptr) prepare_streaming(target, width * sizeof(Element));
        Slot* const result = results.data();
        for (int i = 0; i < vectors; ++i) {
          __builtin_prefetch(ahead + i * kCount, 0, 2);
          const Element* const at = line + i * kCount;
          Vector row[row_size];
          along_x(Lanes::load(at - step), Lanes::load(at), Lanes::load(at + step), row);
          if (r >= 0) {
            Vector plane[plane_size];
            along_y(older_row[i].values, newer_row[i].values, row, plane);
            *result[i].values = along_z(older[i].values, newer[i].values, plane);
            UNROLL
            for (int k = 0; k < plane_size; ++k) older[i].values[k] = plane[k];
          }
          UNROLL
          for (int k = 0; k < row_size; ++k) older_row[i].values[k] = row[k];
        }
        if (target != nullptr) stream_bytes(target, result, width * sizeof(Element));
      }
    }
    finish_streaming();
  }

  StencilBox box_;
  Element outside_;
  const Element* in_;
  Element* out_;
  int block_vectors_;
  int block_rows_;
};

}  // namespace
}  // namespace pumice::cpu
