// Interpolated walls leak a little, and in a periodic box nothing else would make up for it. See
// steady/leak_return.hpp.

// Each item takes this many pieces, which mostly lie in one path.
enum { kPiecesPerItem = 32 };

// Adds each piece's gain to its path's, in fixed point.
ARRAY_KERNEL(sum_gain_by_path, GLOBAL const float* gain, GLOBAL const u32* path, u64 pieces, double mass_unit,
             GLOBAL i64* totals) {
  FOR_EACH (item) {
    const u64 end = (item + 1) * kPiecesPerItem < pieces ? (item + 1) * kPiecesPerItem : pieces;
    double sum = 0;
    for (u64 piece = item * kPiecesPerItem; piece < end; ++piece) {
      sum += gain[piece];
      if (piece + 1 < end && path[piece + 1] == path[piece]) continue;
      add_atomically(totals + path[piece], (i64)(sum / mass_unit));
      sum = 0;
    }
  }
}

// Takes the path's mean out of each gain, and off the density that is returned once in each pair of steps.
ARRAY_KERNEL(take_mean_gain, GLOBAL const i64* totals, GLOBAL const float* path_volume, GLOBAL const u32* path,
             double mass_unit, GLOBAL const float* volume, GLOBAL float* gain, GLOBAL float* returned) {
  FOR_EACH (piece) {
    const float mean = (float)((double)totals[path[piece]] * mass_unit) / path_volume[path[piece]];
    gain[piece] -= volume[piece] * mean;
    returned[piece] -= mean;
  }
}

ARRAY_KERNEL(add_densities, GLOBAL const float* one, GLOBAL const float* other, GLOBAL float* sum) {
  FOR_EACH (piece) sum[piece] = one[piece] + other[piece];
}
