// What the boundary needs between the passes.

ARRAY_KERNEL(serve_seam_walls, GLOBAL storage* populations, GLOBAL const struct SeamWall* RESTRICT walls, u32 step,
             float clock, u32 outlets, u32 openings, u32 driven, GLOBAL const struct LinkSource* sources,
             GLOBAL const float* corrections, GLOBAL float* sent, GLOBAL float* even_parts, GLOBAL float* exchanged) {
  const struct CutLinkData data = {outlets, openings, driven, sources, corrections, sent, even_parts, exchanged};
  FOR_EACH (i) {
    const struct SeamWall wall = walls[i];
    const real own = from_storage(populations[wall.slot]);
    const real here = from_storage(populations[wall.slot + wall.to_back_slot]);
    const real there = from_storage(populations[wall.behind_slot]);
    const bool unswapped = wall.unswapped >> step & 1;
    const real reflected = bounced(wall.shares, own, unswapped ? there : here, unswapped ? here : there);
    populations[wall.slot] = to_storage(serve_cut_link(data, wall.link, step, clock, own, reflected));
  }
}

ARRAY_KERNEL(sort_corrections, GLOBAL const float* by_link, GLOBAL const u32* wall_links, GLOBAL float* by_tile_wall) {
  FOR_EACH (i) by_tile_wall[i] = by_link[wall_links[i]];
}

// `slots` is [direction][cell]: where the seam pass will find what arrives.
ARRAY_KERNEL(watch_cells, GLOBAL const storage* RESTRICT populations, GLOBAL const u64* RESTRICT slots,
             struct Relaxation rates, GLOBAL const float* rate_curve, GLOBAL struct CellState* states) {
  FOR_EACH (i) {
    real f[kDirections];
    UNROLL
    for (int q = 0; q < kDirections; ++q) f[opposite(q)] = from_storage(populations[slots[q * item_count + i]]);
    states[i] = state_in_lane(local_flow(f, rates, plain_medium(rate_curve)), 0);
  }
}
