// Writing large arrays past the cache. Arm's cores notice such writes by themselves.
#include "platform/streaming.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace pumice {
namespace {

constexpr std::size_t kLine = 64;

}  // namespace

void stream_bytes(void* to, const void* from, std::size_t bytes) {
  auto* out = static_cast<std::byte*>(to);
  const auto* in = static_cast<const std::byte*>(from);
  std::size_t done = 0;
#ifdef __x86_64__
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % kLine);
  if (done > 0) std::memcpy(out, in, done);
  for (; done + kLine <= bytes; done += kLine) {
    for (std::size_t i = 0; i < kLine; i += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(out + done + i),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(in + done + i)));
    }
  }
#endif
  if (done < bytes) std::memcpy(out + done, in + done, bytes - done);
}

void prepare_streaming(const void* to, std::size_t bytes) {
  for (const std::byte* end : {static_cast<const std::byte*>(to), static_cast<const std::byte*>(to) + bytes}) {
    if (reinterpret_cast<std::uintptr_t>(end) % kLine != 0) __builtin_prefetch(end, 1);
  }
}

void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

}  // namespace pumice
