// The field utilities on a GPU: which kernel runs, on which grid.
#include "backends/gpu/field_launches.hpp"

#include <fmt/core.h>

namespace pumice::gpu {
namespace {

#include "backends/gpu/field_format.h"

// A slab reads two planes more than it writes.
constexpr int kSlabPlanes = 32;

struct Launcher {
  GpuBackend& gpu;
  const Buffer<std::byte>& in;
  Buffer<std::byte>& out;

  static std::string volumes(std::size_t element_bytes) { return fmt::format("volumes_{}", element_bytes); }

  void operator()(const Stencil& stencil) const {
    // In the order of StencilKind.
    constexpr std::array kNames{"triangle_stencil", "median_stencil", "fluid_triangle_stencil", "fluid_median_stencil"};
    constexpr std::array kRows{TRIANGLE_ROWS, MEDIAN_ROWS, FLUID_TRIANGLE_ROWS, FLUID_MEDIAN_ROWS};
    const auto kind = static_cast<std::size_t>(stencil.kind);
    const StencilBox& box = stencil.box;
    const std::size_t padded_width = box.width + 2 * box.components;
    const std::size_t groups_in_slab =
        parts_of(padded_width * parts_of(box.rows, kRows[kind]), FIELD_THREADS - 2 * box.components);
    const std::size_t groups = groups_in_slab * parts_of(box.planes, kSlabPlanes);
    const StencilGrid grid{make_reciprocal(groups_in_slab, groups),
                           make_reciprocal(padded_width, groups_in_slab * FIELD_THREADS), kSlabPlanes};
    const std::size_t traded_bytes =
        2 * (kRows[kind] + 2) * FIELD_THREADS * std::max(stencil.element_bytes, sizeof(u32));
    gpu.launch({volumes(stencil.element_bytes), kNames[kind]}, {groups, FIELD_THREADS, traded_bytes}, in, out, box,
               grid);
  }

  void operator()(const FrameMedian& median) const {
    const u64 packs = parts_of(median.values * median.element_bytes, PACK_BYTES);
    gpu.launch({fmt::format("frames_{}", median.element_bytes), fmt::format("median_of_{}", median.wires())},
               {parts_of(packs, FIELD_THREADS), FIELD_THREADS}, in, out, packs, u64{median.frame_bytes / PACK_BYTES},
               median.frames);
  }

  void operator()(const Extension& extension) const { copy_rows(row_copy(extension)); }

  void operator()(const Transposition& turn) const {
    if (turn.keeps_rows() && !turn.moves_components()) {
      copy_rows(row_copy(turn));
    } else if (turn.components == 1) {
      transpose_tiles(matrix_batch(turn), static_cast<int>(turn.element_bytes));
    } else {
      gather_voxels(turn);
    }
  }

  void copy_rows(const RowCopy& copy) const {
    gpu.launch({volumes(1), "copy_rows"}, {parts_of(copy.bytes, ROW_CHUNK_BYTES * FIELD_THREADS), FIELD_THREADS}, in,
               out, copy);
  }

  void transpose_tiles(const MatrixBatch& batch, int bytes) const {
    const bool aligned = (batch.out_row_stride | batch.out_matrix_stride) * bytes % SECTOR_BYTES == 0;
    const std::size_t lead = aligned ? 0 : SECTOR_BYTES / bytes - 1;
    // A row that starts inside a word needs one word more.
    const bool whole_words = (batch.in_row_stride | batch.in_matrix_stride) % ELEMENTS_IN_WORD(bytes) == 0;
    const std::size_t columns = (TILE_ROW_WORDS(bytes) - (whole_words ? 0 : 1)) * ELEMENTS_IN_WORD(bytes);
    const std::size_t across = parts_of(batch.width, columns);
    const std::size_t down = parts_of(batch.height + lead, TILE_COLUMN_WORDS(bytes) * ELEMENTS_IN_WORD(bytes));
    const std::size_t groups = across * down * batch.count;
    const std::size_t tile_bytes = TILE_ROW_START(bytes, TILE_ROWS(bytes)) * std::max(bytes, 4);
    gpu.launch({volumes(bytes), "transpose_tiles"}, {groups, FIELD_THREADS, tile_bytes}, in, out, batch,
               TileGrid{make_reciprocal(across, groups), make_reciprocal(down, groups), columns, lead});
  }

  void gather_voxels(const Transposition& turn) const {
    const std::size_t values = voxel_count(turn.size) * turn.components;
    const Int3 size = turn.new_size();
    VoxelGather gather{make_reciprocal(turn.components, values),
                       make_reciprocal(size[kX], values),
                       make_reciprocal(size[kY], values),
                       {},
                       {}};
    for (const Axis axis : kAxes) {
      gather.strides[axis] = turn.source_stride(axis);
      gather.first_three[axis] = turn.moves_components() ? turn.order[axis] : axis;
    }
    gpu.launch_array({volumes(turn.element_bytes), "gather_voxels"}, values, in, out, gather);
  }
};

}  // namespace

void launch_field_task(GpuBackend& gpu, const FieldTask& task, const Buffer<std::byte>& in, Buffer<std::byte>& out) {
  std::visit(Launcher{gpu, in, out}, task.work);
}

}  // namespace pumice::gpu
