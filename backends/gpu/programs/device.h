// What a GPU program may use beyond kernels/dialect.h, in CUDA and in OpenCL C. Kernels are launched in one dimension,
// and each gets the `local_memory` that its launch asks for.

#ifdef __OPENCL_VERSION__

#define LOCAL __local
// OpenCL C 1.2 has no __VA_ARGS__, and NVIDIA's compiler holds to that. The named form passes.
#define BOUNDED_KERNEL(max_threads, min_groups, name, parameters...) \
  __kernel void name(parameters, LOCAL uint4* local_memory)
#define THREAD_ID ((u32)get_local_id(0))
#define GROUP_ID ((u32)get_group_id(0))
#define GROUP_SIZE ((u32)get_local_size(0))
#define GROUP_COUNT ((u32)get_num_groups(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define RESTRICT restrict
#define KEEP_AS_IS(word)
#define PREFETCH(address) prefetch((GLOBAL const uchar*)(address), 1)

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
FUNCTION void add_atomically(GLOBAL i64* total, i64 term) { atom_add(total, term); }
FUNCTION void raise_atomically(GLOBAL i64* most, i64 value) {
  for (i64 seen = *most, found; seen < value && (found = atom_cmpxchg(most, seen, value)) != seen;) seen = found;
}
FUNCTION u32 count_bits(u32 bits) { return popcount(bits); }
FUNCTION float from_float16(u16 bits) { return vload_half(0, (const half*)&bits); }
FUNCTION u16 to_float16(float value) {
  u16 bits;
  vstore_half_rte(value, 0, (half*)&bits);
  return bits;
}

#else

#define LOCAL
// A kernel enters itself in the table that the back end finds it in.
#define BOUNDED_KERNEL(max_threads, min_groups, name, ...)                                                \
  __global__ void __launch_bounds__(max_threads, min_groups) name(__VA_ARGS__);                           \
  static const bool name##_entered = enter_kernel(kProgram, #name, reinterpret_cast<const void*>(&name)); \
  __global__ void __launch_bounds__(max_threads, min_groups) name(__VA_ARGS__)
#define THREAD_ID threadIdx.x
#define GROUP_ID blockIdx.x
#define GROUP_SIZE blockDim.x
#define GROUP_COUNT gridDim.x
#define BARRIER() __syncthreads()
#define RESTRICT __restrict__
// Stops the compiler from holding what it derives from a word, in more registers, in place of the word.
#define KEEP_AS_IS(word) asm volatile("" : "+r"(word))
#define PREFETCH(address) asm volatile("prefetch.global.L1 [%0];" ::"l"(address))

extern __shared__ __align__(128) uint4 local_memory[];

FUNCTION void add_atomically(i64* total, i64 term) { atomicAdd((unsigned long long*)total, (unsigned long long)term); }
FUNCTION void raise_atomically(i64* most, i64 value) {
  if (*(volatile i64*)most < value) atomicMax((long long*)most, (long long)value);
}
FUNCTION u32 count_bits(u32 bits) { return __popc(bits); }
FUNCTION float from_float16(u16 bits) { return __half2float(__ushort_as_half(bits)); }
FUNCTION u16 to_float16(float value) { return __half_as_ushort(__float2half(value)); }

#endif

// Sums `count` values over the group, in a fixed order. All its threads must call, and `scratch` must hold `count`
// values for each of them.
FUNCTION void sum_over_group(const double* values, u32 count, LOCAL double* scratch, GLOBAL double* sums) {
  const u32 columns = 16;
  UNROLL
  for (u32 k = 0; k < count; ++k) scratch[k * GROUP_SIZE + THREAD_ID] = values[k];
  BARRIER();
  for (u32 t = THREAD_ID; t < count * columns; t += GROUP_SIZE) {
    LOCAL double* const column = scratch + t / columns * GROUP_SIZE + t % columns;
    double sum = 0;
    for (u32 row = 0; row < GROUP_SIZE; row += columns) sum += column[row];
    column[0] = sum;
  }
  BARRIER();
  if (THREAD_ID < count) {
    double sum = 0;
    UNROLL
    for (u32 c = 0; c < columns; ++c) sum += scratch[THREAD_ID * GROUP_SIZE + c];
    sums[THREAD_ID] = sum;
  }
}

// Array kernels: see kernels/array_kernel.hpp.
#define ARRAY_KERNEL(name, parameters...) \
  BOUNDED_KERNEL(256, 1, name, u64 item_count, GLOBAL double* group_sums, parameters)
#define FOR_EACH(i) \
  for (u64 i = (u64)GROUP_ID * GROUP_SIZE + THREAD_ID; i < item_count; i += (u64)GROUP_COUNT * GROUP_SIZE)
#define FOR_EACH_IN_LANES(i) FOR_EACH (i)
#define WIDE_LANES
#define RETURN_SUMS(first, second)               \
  const double thread_sums[2] = {first, second}; \
  sum_over_group(thread_sums, 2, (LOCAL double*)local_memory, group_sums + 2 * GROUP_ID)
