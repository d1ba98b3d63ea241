// Writing large arrays past the cache, which saves reading each line before it is overwritten.
#pragma once

#include <cstddef>

namespace pumice {

void stream_bytes(void* to, const void* from, std::size_t bytes);

// Fetches the cache lines that such a write would fill only in part, so that it need not wait for them.
void prepare_streaming(const void* to, std::size_t bytes);

// A thread calls this before another reads what it has streamed.
void finish_streaming();

}  // namespace pumice
