// The few words that let one text compile as C++, CUDA and OpenCL C.
#ifndef PUMICE_KERNELS_DIALECT_H
#define PUMICE_KERNELS_DIALECT_H

#ifdef __OPENCL_VERSION__

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef long i64;
#define FUNCTION static inline __attribute__((always_inline))
#define TABLE FUNCTION
#define GLOBAL __global
#define NOTHING 0
#define NO_POINTER 0
#define UNROLL _Pragma("unroll")
FUNCTION u32 float_bits(float value) { return as_uint(value); }

#else

#include <cstdint>

namespace pumice {
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
}  // namespace pumice

#define GLOBAL
#define NOTHING nullptr
#define NO_POINTER nullptr
#ifdef __CUDACC__
#define FUNCTION static __device__ __forceinline__
#define TABLE FUNCTION
#define UNROLL _Pragma("unroll")
FUNCTION unsigned float_bits(float value) { return __float_as_uint(value); }
#else
#define FUNCTION [[gnu::always_inline, maybe_unused]] static inline
#define TABLE [[gnu::always_inline, maybe_unused]] static constexpr
#define UNROLL _Pragma("GCC unroll 32")
FUNCTION unsigned float_bits(float value) { return __builtin_bit_cast(unsigned, value); }
#endif

#endif

// On a CPU a `real` may be a vector. LANE takes one element, and FOR_EACH_LANE calls function(argument, element).
#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define LANE(value, lane) (value)
#define FOR_EACH_LANE(function, argument, value) function(argument, value)
#else
namespace pumice {
template <class Real>
FUNCTION auto lane_of(const Real& value, [[maybe_unused]] int lane) {
  if constexpr (requires { value[0]; }) {
    return value[lane];
  } else {
    return value;
  }
}

template <auto function, class Argument, class Real>
FUNCTION Real map_lanes(Argument argument, Real value) {
  if constexpr (requires { value[0]; }) {
    for (unsigned lane = 0; lane < sizeof value / sizeof value[0]; ++lane)
      value[lane] = function(argument, value[lane]);
    return value;
  } else {
    return function(argument, value);
  }
}
}  // namespace pumice
#define LANE(value, lane) lane_of(value, lane)
#define FOR_EACH_LANE(function, argument, value) map_lanes<function>(argument, value)
#endif

// float16 storage holds a population times this, which moves its range to between 2e-9 and 2.
#define FLOAT16_SCALE 32768.0f

#endif
