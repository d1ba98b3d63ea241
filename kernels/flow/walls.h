// What linear interpolation misses at a wall.

// c.T.c
FUNCTION float along_both(const float tensor[6], const float c[3]) {
  float sum = 0;
  UNROLL
  for (int ab = 0; ab < 6; ++ab) sum += (ab < 3 ? 1.0F : 2.0F) * c[first_axis(ab)] * c[second_axis(ab)] * tensor[ab];
  return sum;
}

// Interpolation is exact for a straight profile under an even pressure. For a parabola under a gradient it falls short
// by a term that follows from the Chapman-Enskog expansion along the link, as in Ginzburg and d'Humieres (2003), Phys.
// Rev. E 68, 066614. At the viscosity of blood that term acts as a rough wall. It is found from the states of the cell
// and the one behind it, and changes slowly, so each sample moves the link's correction by `share` towards it.
ARRAY_KERNEL(correct_walls, GLOBAL const struct WallLink* links, GLOBAL const struct LinkWeights* by_direction,
             GLOBAL const struct CellState* states, struct Relaxation rates, float share, GLOBAL float* corrections) {
  FOR_EACH (i) {
    const struct WallLink link = links[i];
    if (link.behind == link.cell) continue;
    const struct CellState here = states[link.cell];
    const struct CellState behind = states[link.behind];
    GLOBAL const struct LinkWeights* const weights = by_direction + link.direction;
    const float step[3] = {weights->step[0], weights->step[1], weights->step[2]};
    const float strain_here = along_both(here.strain_rate, step);
    const float strain_behind = along_both(behind.strain_rate, step);
    const float from_behind = (float)link.shares.behind / (int)kWholeShare;
    const float not_back = 1 - (float)link.shares.back / (int)kWholeShare;
    const float bend = from_behind > 0 ? (1 - from_behind) * (1 - from_behind) : 1 / not_back;
    const float imbalance =
        here.density - behind.density - 9 * (here.viscosity * strain_here - behind.viscosity * strain_behind);
    const float missed = 0.75F * bend * (strain_here - strain_behind) + (1 + from_behind) * imbalance -
                         3 * not_back * inner_product(step, rates.force);
    corrections[i] += share * (weights->density * missed - corrections[i]);
  }
}

// These two give each closed part of the fluid a mean density of 0.
ARRAY_KERNEL(sum_mass_by_part, GLOBAL const struct PieceInPart* pieces, GLOBAL const struct CellState* states,
             GLOBAL i64* masses) {
  FOR_EACH (p) {
    double mass = 0;
    for (u32 cell = pieces[p].first_cell; cell < pieces[p].end_cell; ++cell) mass += states[cell].density;
    add_atomically(masses + pieces[p].part, (i64)(mass * FIXED_POINT_ONE));
  }
}

ARRAY_KERNEL(level_parts, GLOBAL const struct PieceInPart* pieces, GLOBAL const i64* masses,
             GLOBAL const double* volumes, GLOBAL struct CellState* states) {
  FOR_EACH (p) {
    const struct PieceInPart piece = pieces[p];
    const float shift = (float)(-(double)masses[piece.part] / FIXED_POINT_ONE / volumes[piece.part]);
    for (u32 cell = piece.first_cell; cell < piece.end_cell; ++cell) states[cell].density += shift;
  }
}
