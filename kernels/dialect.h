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
#define UNROLL _Pragma("unroll")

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
#ifdef __CUDACC__
#define FUNCTION static __device__ __forceinline__
#define TABLE FUNCTION
#define UNROLL _Pragma("unroll")
#else
#define FUNCTION [[gnu::always_inline, maybe_unused]] static inline
#define TABLE [[gnu::always_inline, maybe_unused]] static constexpr
#define UNROLL _Pragma("GCC unroll 32")
#endif

#endif

// float16 storage holds a population times this, which moves its range to between 2e-9 and 2.
#define FLOAT16_SCALE 32768.0f

#endif
