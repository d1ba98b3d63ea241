// Moving the voxels of a dense array on the host. Vectors of 16 bytes keep up with memory, on every processor.
#include "geometry/rearrange.hpp"

#include <cstring>
#include <utility>

#include "platform/host_memory.hpp"
#include "platform/streaming.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::size_t kLineBytes = 64;
constexpr std::size_t kVectorBytes = 16;
constexpr std::size_t kBytesPerTask = std::size_t{1} << 18;
constexpr std::size_t kStagedBytes = std::size_t{1} << 13;
// A tile is read in short runs, which can be fetched ahead, and written in long ones.
constexpr std::size_t kTileRowBytes = 576;
constexpr std::size_t kTileRows = 576;
constexpr std::size_t kRowsAhead = 6;

std::size_t stride_of(const Int3& size, int axis) {
  return voxel_count({axis > kX ? size[kX] : 1, axis > kY ? size[kY] : 1, 1});
}

template <class Body>
void with_bits(std::size_t bytes, const Body& body) {
  if (bytes == 1) body(u8{});
  if (bytes == 2) body(u16{});
  if (bytes == 4) body(u32{});
  if (bytes == 8) body(u64{});
}

void prefetch(const std::byte* from, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes + kLineBytes - 1; i += kLineBytes) __builtin_prefetch(from + i, 0, 2);
}

// Gathers voxels that lie `stride` bytes apart, with their components in the output's order.
void gather_voxels(const Transposition& turn, const std::byte* in, std::size_t stride, std::size_t count,
                   std::byte* out) {
  with_bits(turn.element_bytes, [&]<class Bits>(Bits) {
    const AxisOrder order = turn.moves_components() ? turn.order : kAxes;
    const int components = turn.components;
    auto* to = reinterpret_cast<Bits*>(out);
    for (std::size_t i = 0; i < count; ++i, to += components) {
      const auto* from = reinterpret_cast<const Bits*>(in + i * stride);
      if (components == 3) {
        for (const Axis axis : kAxes) to[axis] = from[order[axis]];
      } else {
        std::copy_n(from, components, to);
      }
    }
  });
}

// A square of one vector a side. Interleaving the upper rows with the lower, once for each bit of the side, turns it.
template <class Bits, std::size_t... lane>
void transpose_square(const std::byte* in, std::size_t in_pitch, std::byte* out, std::size_t out_pitch,
                      std::index_sequence<lane...> /*lanes*/) {
  typedef Bits Vector __attribute__((vector_size(kVectorBytes)));  // NOLINT(modernize-use-using): GCC needs it
  constexpr std::size_t kSide = sizeof...(lane);
  Vector rows[kSide];
  (std::memcpy(&rows[lane], in + lane * in_pitch, kVectorBytes), ...);
  const auto interleaved = [](Vector a, Vector b, bool upper) {
    return upper ? __builtin_shufflevector(a, b, (kSide / 2 + lane / 2 + lane % 2 * kSide)...)
                 : __builtin_shufflevector(a, b, (lane / 2 + lane % 2 * kSide)...);
  };
  constexpr int kRounds = std::countr_zero(kSide);
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    const Vector next[kSide] = {interleaved(rows[lane / 2], rows[(kSide + lane) / 2], lane % 2 != 0)...};
    ((rows[lane] = next[lane]), ...);
  }
  (std::memcpy(out + lane * out_pitch, &rows[lane], kVectorBytes), ...);
}

// Tiles pass through buffers whose rows are an odd number of cache lines apart, so that no size is a bad one.
class TileTurner {
 public:
  TileTurner(const Transposition& turn, const MatrixBatch& batch)
      : turn_(turn),
        batch_(batch),
        voxel_(turn.voxel_bytes()),
        strip_(turn.components == 1 ? kVectorBytes / voxel_ : 1),
        across_(parts_of(batch.width, parts_of(kTileRowBytes, voxel_))),
        down_(parts_of(batch.height, kTileRows)),
        columns_(parts_of(batch.width, across_)),
        rows_(parts_of(batch.height, down_)),
        tile_pitch_(pitch(columns_)),
        strip_pitch_(pitch(rows_)) {}

  void run(const std::byte* in, std::byte* out) const {
    const std::size_t grain = parts_of(4 * kBytesPerTask, columns_ * rows_ * voxel_);
    parallel_ranges(across_ * down_ * batch_.count, grain, [&](std::size_t first, std::size_t last) {
      thread_local HostArray<std::byte> buffer;
      buffer.resize((rows_ + strip_) * tile_pitch_ + strip_ * strip_pitch_);
      for (std::size_t tile = first; tile < last; ++tile) {
        const std::size_t column = tile % across_ * columns_;
        const std::size_t row = tile / across_ % down_ * rows_;
        const std::size_t matrix = tile / across_ / down_;
        turn_tile(in + (matrix * batch_.in_matrix_stride + row * batch_.in_row_stride + column) * voxel_,
                  out + (matrix * batch_.out_matrix_stride + column * batch_.out_row_stride + row) * voxel_,
                  std::min(columns_, batch_.width - column), std::min(rows_, batch_.height - row), buffer.data());
      }
      finish_streaming();
    });
  }

 private:
  [[nodiscard]] std::size_t pitch(std::size_t voxels) const {
    return (parts_of(voxels * voxel_, kLineBytes) | 1) * kLineBytes;
  }

  void turn_tile(const std::byte* in, std::byte* out, std::size_t columns, std::size_t rows, std::byte* tile) const {
    const std::size_t in_pitch = batch_.in_row_stride * voxel_;
    for (std::size_t row = 0; row < rows; ++row) {
      if (row + kRowsAhead < rows) prefetch(in + (row + kRowsAhead) * in_pitch, columns * voxel_);
      std::memcpy(tile + row * tile_pitch_, in + row * in_pitch, columns * voxel_);
    }
    const std::size_t out_pitch = batch_.out_row_stride * voxel_;
    std::byte* const strip = tile + (rows_ + strip_) * tile_pitch_;
    for (std::size_t column = 0; column < columns; column += strip_) {
      const std::size_t count = std::min(strip_, columns - column);
      for (std::size_t i = 0; i < count; ++i) prepare_streaming(out + (column + i) * out_pitch, rows * voxel_);
      turn_strip(tile + column * voxel_, rows, strip);
      for (std::size_t i = 0; i < count; ++i) {
        stream_bytes(out + (column + i) * out_pitch, strip + i * strip_pitch_, rows * voxel_);
      }
    }
  }

  void turn_strip(const std::byte* from, std::size_t rows, std::byte* strip) const {
    if (turn_.components > 1) {
      gather_voxels(turn_, from, tile_pitch_, rows, strip);
      return;
    }
    with_bits(voxel_, [from, rows, strip, in_pitch = tile_pitch_, out_pitch = strip_pitch_]<class Bits>(Bits) {
      constexpr std::size_t kSide = kVectorBytes / sizeof(Bits);
      for (std::size_t row = 0; row < rows; row += kSide) {
        transpose_square<Bits>(from + row * in_pitch, in_pitch, strip + row * sizeof(Bits), out_pitch,
                               std::make_index_sequence<kSide>{});
      }
    });
  }

  Transposition turn_;
  MatrixBatch batch_;
  std::size_t voxel_;  // bytes
  std::size_t strip_;  // the columns that are turned at a time
  std::size_t across_;
  std::size_t down_;
  std::size_t columns_;
  std::size_t rows_;
  std::size_t tile_pitch_;
  std::size_t strip_pitch_;
};

// Rows are put together in a buffer by copy(to, from, bytes), and streamed out several at a time.
template <class Copy>
void copy_rows(const RowCopy& plan, const std::byte* in, std::byte* out, const Copy& copy) {
  const std::size_t row_bytes = plan.row_bytes.divisor;
  const std::size_t staged_rows = parts_of(kStagedBytes, row_bytes);
  const std::size_t run = std::max(plan.last[kX] - plan.first[kX], 0);
  const auto source_of = [&](std::size_t row) -> const std::byte* {
    const Division plane = divide(row, plan.rows);
    const auto y = static_cast<i64>(plane.remainder);
    const auto z = static_cast<i64>(plane.quotient);
    if (run == 0 || y < plan.first[kY] || y >= plan.last[kY] || z < plan.first[kZ] || z >= plan.last[kZ])
      return nullptr;
    return in + (plan.offset + plan.first[kX] + y * plan.row_stride + z * plan.plane_stride);
  };
  parallel_ranges(plan.bytes / row_bytes, parts_of(kBytesPerTask, row_bytes), [&](std::size_t first, std::size_t last) {
    std::vector<std::byte> staged(staged_rows * row_bytes);
    for (std::size_t row = first; row < last; row += staged_rows) {
      const std::size_t rows = std::min(staged_rows, last - row);
      for (std::size_t i = 0; i < rows; ++i) {
        if (const std::byte* ahead = source_of(row + i + staged_rows)) prefetch(ahead, std::min(run, kStagedBytes));
        if (const std::byte* from = source_of(row + i)) {
          copy(&staged[i * row_bytes + plan.first[kX]], from, run);
        } else {
          std::memset(&staged[i * row_bytes], 0, row_bytes);
        }
      }
      stream_bytes(out + row * row_bytes, staged.data(), rows * row_bytes);
    }
    finish_streaming();
  });
}

// With an empty window.
RowCopy rows_of(const Int3& size, std::size_t voxel_bytes) {
  RowCopy copy{};
  copy.bytes = voxel_count(size) * voxel_bytes;
  copy.row_bytes = make_reciprocal(size[kX] * voxel_bytes, 2 * copy.bytes);
  copy.rows = make_reciprocal(size[kY], 2 * copy.bytes);
  return copy;
}

}  // namespace

std::size_t Transposition::source_stride(Axis axis) const { return stride_of(size, order[axis]); }

RowCopy row_copy(const Extension& extension) {
  const auto voxel = static_cast<int>(extension.voxel_bytes);
  RowCopy copy = rows_of(extension.new_size, voxel);
  copy.row_stride = static_cast<i64>(stride_of(extension.size, kY) * voxel);
  copy.plane_stride = static_cast<i64>(stride_of(extension.size, kZ) * voxel);
  for (const Axis axis : kAxes) {
    const int offset = extension.offset[axis];
    const int unit = axis == kX ? voxel : 1;
    copy.offset -= offset * static_cast<i64>(stride_of(extension.size, axis) * voxel);
    copy.first[axis] = std::clamp(offset, 0, extension.new_size[axis]) * unit;
    copy.last[axis] = std::clamp(offset + extension.size[axis], 0, extension.new_size[axis]) * unit;
  }
  return copy;
}

RowCopy row_copy(const Transposition& turn) {
  const Int3 size = turn.new_size();
  RowCopy copy = row_copy(Extension{size, size, {}, turn.voxel_bytes()});
  copy.row_stride = static_cast<i64>(turn.source_stride(kY) * turn.voxel_bytes());
  copy.plane_stride = static_cast<i64>(turn.source_stride(kZ) * turn.voxel_bytes());
  return copy;
}

MatrixBatch matrix_batch(const Transposition& turn) {
  const Int3 size = turn.new_size();
  const Axis was_x = turn.order[kY] == kX ? kY : kZ;
  const Axis other = was_x == kY ? kZ : kY;
  return {size[was_x],
          size[kX],
          static_cast<u64>(size[other]),
          turn.source_stride(kX),
          turn.source_stride(other),
          stride_of(size, was_x),
          stride_of(size, other)};
}

void rearrange(const Transposition& turn, const std::byte* in, std::byte* out) {
  if (!turn.keeps_rows()) {
    TileTurner(turn, matrix_batch(turn)).run(in, out);
  } else if (turn.moves_components()) {
    copy_rows(row_copy(turn), in, out, [&](std::byte* to, const std::byte* from, std::size_t /*bytes*/) {
      gather_voxels(turn, from, turn.voxel_bytes(), turn.size[kX], to);
    });
  } else {
    copy_rows(row_copy(turn), in, out, std::memcpy);
  }
}

void rearrange(const Extension& extension, const std::byte* in, std::byte* out) {
  copy_rows(row_copy(extension), in, out, std::memcpy);
}

}  // namespace pumice
