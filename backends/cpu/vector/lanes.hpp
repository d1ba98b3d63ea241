// Vectors of the instruction set being compiled for, and how they are merged from and split into a pair of streams.
// Everything here has internal linkage, so that the linker never takes one instruction set's copy for another's.
#pragma once

#include <cstring>

#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif

#include "backends/cpu/storage.hpp"

// The name of an entry point in this compilation: name_basic, name_avx2 or name_avx512.
#define FOR_INSTRUCTION_SET(name) JOIN_EXPANDED(name, PUMICE_INSTRUCTION_SET)
#define JOIN_EXPANDED(name, set) JOIN_NAMES(name, set)
#define JOIN_NAMES(name, set) name##_##set

namespace pumice::cpu {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

#if defined(__AVX512F__)
inline constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
inline constexpr int kVectorBytes = 32;
#else
inline constexpr int kVectorBytes = 16;
#endif

template <class Element, int bytes = kVectorBytes>
struct VectorOf {
  typedef Element Type __attribute__((vector_size(bytes)));  // GCC drops the attribute from an alias
};

template <class Storage>
struct Lanes {
  using Scalar = ScalarOf<Storage>;
  using Vector = typename VectorOf<Scalar>::Type;
  static constexpr int kCount = kVectorBytes / sizeof(Scalar);
  static constexpr bool kHalf = std::is_same_v<Storage, Half>;

  // As stored, without kStorageScale.
  FUNCTION Vector load(const Storage* from) {
    Vector values;
    if constexpr (kHalf) {
#if defined(__AVX512F__)
      values = _mm512_maskz_cvtph_ps(0xffff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#elif defined(__AVX2__)
      values = _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
#else
      for (int lane = 0; lane < kCount; ++lane) values[lane] = from[lane];
#endif
    } else {
      std::memcpy(&values, from, sizeof values);
    }
    return values;
  }

  FUNCTION void store(Storage* to, Vector values) {
    if constexpr (kHalf) {
#if defined(__AVX512F__)
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                          _mm512_maskz_cvtps_ph(0xffff, values, _MM_FROUND_TO_NEAREST_INT));
#elif defined(__AVX2__)
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
#else
      for (int lane = 0; lane < kCount; ++lane) to[lane] = static_cast<Half>(values[lane]);
#endif
    } else {
      std::memcpy(to, &values, sizeof values);
    }
  }

  FUNCTION Vector square_root(Vector values) {
    for (int lane = 0; lane < kCount; ++lane) {
      values[lane] = sizeof(Scalar) == 4 ? __builtin_sqrtf(values[lane]) : __builtin_sqrt(values[lane]);
    }
    return values;
  }

  // merge: a lane whose bit is set in `linked` takes the next value of `links`, and any other the next of `walls`.
  // split: the reverse. It overwrites a whole vector in each stream.
#ifdef __AVX512F__
  static constexpr int kWallStep = 1;

  FUNCTION Vector merge(unsigned linked, const Storage* links, const Storage* walls) {
    if constexpr (kCount == 16) {
      return _mm512_mask_expand_ps(_mm512_maskz_expand_ps(linked, load(links)), _knot_mask16(linked), load(walls));
    } else {
      return _mm512_mask_expand_pd(_mm512_maskz_expand_pd(linked, load(links)), _knot_mask8(linked), load(walls));
    }
  }

  FUNCTION void split(unsigned linked, Vector values, Storage* links, Storage* walls) {
    if constexpr (kCount == 16) {
      store(links, _mm512_mask_compress_ps(values, linked, values));
      store(walls, _mm512_mask_compress_ps(values, _knot_mask16(linked), values));
    } else {
      store(links, _mm512_mask_compress_pd(values, linked, values));
      store(walls, _mm512_mask_compress_pd(values, _knot_mask8(linked), values));
    }
  }
#else
  // With walls in descending order, one vector holds the links at its bottom and the walls at its top, and one
  // permutation from a table serves both streams.
  static constexpr int kWallStep = -1;

  FUNCTION Vector merge(unsigned linked, const Storage* links, const Storage* walls) {
    const Control control = kPermutations.to_cells[linked].load();
#ifdef __AVX2__
    return permute(Vector(_mm256_blendv_ps(__m256(load(walls - kCount)), __m256(load(links)), __m256(control))),
                   control);
#else
    return permute(Vector(control < 0 ? Control(load(links)) : Control(load(walls - kCount))), control & 0xf);
#endif
  }

  FUNCTION void split(unsigned linked, Vector values, Storage* links, Storage* walls) {
    const Vector sorted = permute(values, kPermutations.to_streams[linked].load());
    store(links, sorted);
    store(walls - kCount, sorted);
  }

 private:
  // What the instruction set permutes: words or bytes.
  using Unit = std::conditional_t<kVectorBytes == 32, std::int32_t, std::int8_t>;
  using Control = typename VectorOf<Unit>::Type;
  static constexpr int kUnitsPerLane = sizeof(Scalar) / sizeof(Unit);

  struct alignas(kVectorBytes) Permutation {
    Unit source[kCount * kUnitsPerLane];
    [[nodiscard, gnu::always_inline]] Control load() const { return __builtin_bit_cast(Control, source); }
  };

  struct Permutations {
    Permutation to_streams[1 << kCount];
    Permutation to_cells[1 << kCount];  // the sign bits mark the links among the sorted lanes
  };

  static constexpr Permutations kPermutations = [] {
    Permutations tables{};
    for (unsigned linked = 0; linked < 1U << kCount; ++linked) {
      for (int lane = 0, bottom = 0, top = kCount; lane < kCount; ++lane) {
        const int sorted = (linked >> lane & 1) != 0 ? bottom++ : --top;
        const int sign = lane < __builtin_popcount(linked) ? -128 : 0;
        for (int unit = 0; unit < kUnitsPerLane; ++unit) {
          tables.to_streams[linked].source[sorted * kUnitsPerLane + unit] = Unit(lane * kUnitsPerLane + unit);
          tables.to_cells[linked].source[lane * kUnitsPerLane + unit] = Unit(sorted * kUnitsPerLane + unit + sign);
        }
      }
    }
    return tables;
  }();

  FUNCTION Vector permute(Vector values, Control source) {
#if defined(__AVX2__)
    return Vector(_mm256_permutevar8x32_ps(__m256(values), __m256i(source)));
#elif defined(__aarch64__)
    return Vector(vqtbl1q_u8(uint8x16_t(values), uint8x16_t(source)));
#else
    return Vector(_mm_shuffle_epi8(__m128i(values), __m128i(source)));
#endif
  }
#endif
};

}  // namespace
}  // namespace pumice::cpu
