// The GPU program of the median over time, for one ELEMENT_BYTES. A thread takes one pack of every frame.

// clang-format off
#include "kernels/fields/tasks.h"
#include "backends/gpu/programs/fields/element.h"
// clang-format on

// Integers are compared in pairs of 16 bits.
#if ELEMENT_BYTES >= 4
typedef element lanes;
FUNCTION lanes smaller(lanes a, lanes b) { return fmin(a, b); }
FUNCTION lanes larger(lanes a, lanes b) { return fmax(a, b); }
#elif defined(__OPENCL_VERSION__)
typedef ushort2 lanes;
FUNCTION lanes smaller(lanes a, lanes b) { return min(a, b); }
FUNCTION lanes larger(lanes a, lanes b) { return max(a, b); }
#else
typedef u32 lanes;
FUNCTION lanes smaller(lanes a, lanes b) { return __vminu2(a, b); }
FUNCTION lanes larger(lanes a, lanes b) { return __vmaxu2(a, b); }
#endif

#include "kernels/fields/median.h"

#define PACK_ELEMENTS (PACK_BYTES / ELEMENT_BYTES)
#define PACK_PARTS (ELEMENT_BYTES == 1 ? 4 : PACK_BYTES / (int)sizeof(lanes))

union Pack {
  u64 whole;
  lanes part;
  element elements[PACK_ELEMENTS];
};

// Where a part lies in its pack. Of bytes it takes every other one.
TABLE int part_shift(int part) { return ELEMENT_BYTES == 1 ? 32 * (part / 2) + 8 * (part % 2) : 32 * part; }
TABLE u64 part_mask(void) { return ELEMENT_BYTES == 1 ? 0x00ff00ffUL : ELEMENT_BYTES == 8 ? ~0UL : 0xffffffffUL; }

FUNCTION lanes take_part(u64 whole, int part) {
  const union Pack pack = {whole >> part_shift(part) & part_mask()};
  return pack.part;
}

FUNCTION u64 place_part(lanes values, int part) {
  union Pack pack = {0};
  pack.part = values;
  return (pack.whole & part_mask()) << part_shift(part);
}

FUNCTION u64 padding(int wire) {
  union Pack pack;
  UNROLL
  for (int i = 0; i < PACK_ELEMENTS; ++i) {
#if ELEMENT_BYTES >= 4
    pack.elements[i] = pads_with_highest(wire) ? INFINITY : -INFINITY;
#else
    pack.elements[i] = pads_with_highest(wire) ? (element)0xffff : 0;
#endif
  }
  return pack.whole;
}

FUNCTION void store_median(union Pack lower, union Pack upper, int frames, GLOBAL u64* out, u64 index) {
  if (frames % 2 != 0) {
    out[index] = lower.whole;
    return;
  }
#if ELEMENT_BYTES >= 4
  UNROLL
  for (int i = 0; i < PACK_ELEMENTS; ++i) lower.elements[i] = MEAN_OF_TWO(lower.elements[i], upper.elements[i]);
  out[index] = lower.whole;
#else
  UNROLL
  for (int i = 0; i < PACK_ELEMENTS; i += 4) {
    float means[4];
    UNROLL
    for (int k = 0; k < 4; ++k) means[k] = MEAN_OF_TWO((float)lower.elements[i + k], (float)upper.elements[i + k]);
    const float4 packed = {means[0], means[1], means[2], means[3]};
    ((GLOBAL float4*)out)[index * (PACK_ELEMENTS / 4) + i / 4] = packed;
  }
#endif
}

// The parts of the larger networks are not unrolled, which keeps their code small.
// clang-format off
#define FRAME_KERNEL(wires, UNROLL_PARTS)                                                                       \
  FIELD_KERNEL(median_of_##wires, GLOBAL const u64* RESTRICT in, GLOBAL u64* RESTRICT out, u64 packs,           \
               u64 frame_packs, int frames) {                                                                   \
    const u64 index = (u64)GROUP_ID * FIELD_THREADS + THREAD_ID;                                                \
    if (index >= packs) return;                                                                                 \
    u64 loaded[wires];                                                                                          \
    UNROLL                                                                                                      \
    for (int i = 0; i < wires; ++i) {                                                                           \
      loaded[i] = (wires > 8 && i <= wires / 2) || i < frames ? in[i * frame_packs + index] : padding(i);       \
    }                                                                                                           \
    union Pack lower = {0};                                                                                     \
    union Pack upper = {0};                                                                                     \
    UNROLL_PARTS                                                                                                \
    for (int part = 0; part < PACK_PARTS; ++part) {                                                             \
      lanes values[wires];                                                                                      \
      UNROLL                                                                                                    \
      for (int i = 0; i < wires; ++i) values[i] = take_part(loaded[i], part);                                   \
      const struct Middle middle = middle_of_##wires##_frames(values);                                          \
      lower.whole |= place_part(middle.lower, part);                                                            \
      upper.whole |= place_part(middle.upper, part);                                                            \
    }                                                                                                           \
    store_median(lower, upper, frames, out, index);                                                             \
  }
FRAME_KERNEL(8, UNROLL)
FRAME_KERNEL(16, UNROLL)
FRAME_KERNEL(32, _Pragma("unroll 1"))
FRAME_KERNEL(64, _Pragma("unroll 1"))
// clang-format on
