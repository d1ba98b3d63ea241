// The kernel of one STENCIL. A thread walks along z through a slab, with STENCIL_ROWS voxels side by side along y, and
// keeps their last two planes in registers. Threads trade their neighbours along x in local memory. Those at the ends
// of a group or beyond the ends of a row only read, so groups run on across rows and every size fills them alike.

FIELD_KERNEL(STENCIL(stencil), GLOBAL const element* RESTRICT in, GLOBAL element* RESTRICT out, struct StencilBox box,
             struct StencilGrid grid) {
  const int step = box.components;
  const struct Division slab = divide(GROUP_ID, grid.groups_in_slab);
  const struct Division band = divide(slab.remainder * (FIELD_THREADS - 2 * step) + THREAD_ID, grid.padded_width);
  const int x = (int)band.remainder - step;
  const int y = (int)band.quotient * STENCIL_ROWS;
  const int first_z = (int)slab.quotient * (int)grid.slab_planes;
  const int last_z = min(first_z + (int)grid.slab_planes, box.planes);
  const u64 plane_values = (u64)box.width * box.rows;
  const bool writes = (int)THREAD_ID >= step && (int)THREAD_ID + step < FIELD_THREADS && x >= 0 && x < box.width;
  const int rows_to_write = writes ? box.rows - y : 0;
  const int left = writes ? THREAD_ID - step : THREAD_ID;
  const int right = writes ? THREAD_ID + step : THREAD_ID;

  u32 places[STENCIL_ROWS + 2];
  u32 unread = reads_nothing(x, box.width, box.borders) ? ~0U : 0;  // a bit for each row
  UNROLL
  for (int r = 0; r < STENCIL_ROWS + 2; ++r) {
    const int row = within_borders(min(y + r - 1, box.rows), box.rows, 1, box.borders);
    places[r] = (u32)row * (u32)box.width + (u32)within_borders(x, box.width, step, box.borders);
    unread |= reads_nothing(y + r - 1, box.rows, box.borders) ? 1U << r : 0;
  }

  // Each plane is fetched while the one before it is worked on.
  lanes fetched[STENCIL_ROWS + 2] = {0};
  lanes before[STENCIL_ROWS][STENCIL(plane_size)] = {{0}};
  lanes here[STENCIL_ROWS][STENCIL(plane_size)] = {{0}};
  for (int z = first_z - 2; z <= last_z; ++z) {
    LOCAL lanes* const traded = (LOCAL lanes*)local_memory + (z & 1) * (STENCIL_ROWS + 2) * FIELD_THREADS;
    UNROLL
    for (int r = 0; r < STENCIL_ROWS + 2; ++r) traded[r * FIELD_THREADS + THREAD_ID] = fetched[r];
    GLOBAL const element* plane = in + within_borders(min(z + 1, last_z), box.planes, 1, box.borders) * plane_values;
    const u32 skipped = z == last_z || reads_nothing(z + 1, box.planes, box.borders) ? ~0U : unread;
    UNROLL
    for (int r = 0; r < STENCIL_ROWS + 2; ++r)
      fetched[r] = (skipped >> r & 1) != 0 ? STENCIL_OUTSIDE : plane[places[r]];
    BARRIER();
    if (z < first_z - 1) continue;

    lanes rows[STENCIL_ROWS + 2][STENCIL(row_size)];
    UNROLL
    for (int r = 0; r < STENCIL_ROWS + 2; ++r) {
      LOCAL const lanes* const row = traded + r * FIELD_THREADS;
      STENCIL(along_x)(row[left], row[THREAD_ID], row[right], rows[r]);
    }
    GLOBAL element* results = out + max(z - 1, 0) * plane_values;
    const int rows_due = z > first_z ? rows_to_write : 0;
    UNROLL
    for (int r = 0; r < STENCIL_ROWS; ++r) {
      lanes next[STENCIL(plane_size)];
      STENCIL(along_y)(rows[r], rows[r + 1], rows[r + 2], next);
      const lanes result = STENCIL(along_z)(before[r], here[r], next);
      if (r < rows_due) results[places[r + 1]] = (element)result;
      UNROLL
      for (int i = 0; i < STENCIL(plane_size); ++i) {
        before[r][i] = here[r][i];
        here[r][i] = next[i];
      }
    }
  }
}

#undef STENCIL
#undef STENCIL_ROWS
#undef STENCIL_OUTSIDE
