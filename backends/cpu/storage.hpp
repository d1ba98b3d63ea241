// The C++ types behind each precision.
#pragma once

#include <type_traits>

#include "backends/device.hpp"
#include "kernels/dialect.h"

namespace pumice::cpu {

#ifdef __aarch64__
using Half = __fp16;
#else
using Half = _Float16;
#endif

// The type that is computed in.
template <class Storage>
using ScalarOf = std::conditional_t<std::is_same_v<Storage, double>, double, float>;

template <class Storage>
inline constexpr ScalarOf<Storage> kStorageScale = std::is_same_v<Storage, Half> ? FLOAT16_SCALE : 1;

// Returns body.operator()<Storage>().
template <class Body>
auto with_storage(Precision precision, const Body& body) {
  if (precision == Precision::float16) return body.template operator()<Half>();
  if (precision == Precision::float32) return body.template operator()<float>();
  return body.template operator()<double>();
}

}  // namespace pumice::cpu
