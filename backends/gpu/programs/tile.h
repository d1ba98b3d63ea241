// Copies between global and local memory by a whole group: begin_tile_load, other work, finish_tile_load, and in the
// end store_tile. The last two hold the barriers that they need.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900

// The bulk copy engine leaves the threads and their registers free.
FUNCTION u32 tile_barrier() {
  __shared__ u64 barrier;
  return __cvta_generic_to_shared(&barrier);
}

FUNCTION void begin_tile_load(uint4* tile, const uint4* home, u32 words) {
  if (THREAD_ID != 0) return;
  const u32 tile_at = __cvta_generic_to_shared(tile);
  asm volatile(
      "mbarrier.init.shared::cta.b64 [%0], 1;"
      "fence.proxy.async.shared::cta;"
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%2], [%3], %1, [%0];" ::"r"(tile_barrier()),
      "r"(16 * words), "r"(tile_at), "l"(home)
      : "memory");
}

FUNCTION void finish_tile_load() {
  BARRIER();
  for (u32 arrived = 0; arrived == 0;) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                 : "=r"(arrived)
                 : "r"(tile_barrier())
                 : "memory");
  }
}

FUNCTION void store_tile(uint4* home, const uint4* tile, u32 words) {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  BARRIER();
  if (THREAD_ID != 0) return;
  const u32 tile_at = __cvta_generic_to_shared(tile);
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
      "cp.async.bulk.commit_group;"
      "cp.async.bulk.wait_group.read 0;" ::"l"(home),
      "r"(tile_at), "r"(16 * words)
      : "memory");
}

#else

// Many loads are in flight before the first is used.
enum { kLoadsInFlight = 10 };

FUNCTION void begin_tile_load(LOCAL uint4* tile, GLOBAL const uint4* home, u32 words) {
  for (u32 first = THREAD_ID; first < words; first += kLoadsInFlight * GROUP_SIZE) {
    uint4 loaded[kLoadsInFlight];
    UNROLL
    for (u32 k = 0; k < kLoadsInFlight; ++k) {
      if (first + k * GROUP_SIZE < words) loaded[k] = home[first + k * GROUP_SIZE];
    }
    UNROLL
    for (u32 k = 0; k < kLoadsInFlight; ++k) {
      if (first + k * GROUP_SIZE < words) tile[first + k * GROUP_SIZE] = loaded[k];
    }
  }
}

FUNCTION void finish_tile_load() { BARRIER(); }

FUNCTION void store_tile(GLOBAL uint4* home, LOCAL const uint4* tile, u32 words) {
  BARRIER();
  for (u32 word = THREAD_ID; word < words; word += GROUP_SIZE) home[word] = tile[word];
}

#endif
