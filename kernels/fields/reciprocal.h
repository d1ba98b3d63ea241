// Division by a fixed number, as a multiplication with its fixed-point reciprocal and a shift (Granlund and Montgomery,
// "Division by invariant integers using multiplication", 1994). make_reciprocal is in kernels/fields/tasks.hpp.

struct Reciprocal {
  u64 divisor;
  u64 multiplier;  // 2^(63 + shift) / divisor, rounded up
  u64 shift;       // log2(divisor), rounded up
};

struct Division {
  u64 quotient;
  u64 remainder;
};

FUNCTION struct Division divide(u64 dividend, struct Reciprocal by) {
#if defined(__OPENCL_VERSION__)
  const u64 high = mul_hi(2 * dividend, by.multiplier);
#elif defined(__CUDACC__)
  const u64 high = __umul64hi(2 * dividend, by.multiplier);
#else
  const u64 high = (u64)((__uint128_t)(2 * dividend) * by.multiplier >> 64);
#endif
  const u64 quotient = high >> (u32)by.shift;
  const struct Division division = {quotient, dividend - quotient * by.divisor};
  return division;
}
