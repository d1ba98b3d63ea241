// What is measured on the cells' states.

FUNCTION float strain_squared(const struct CellState cell) { return contracted(cell.strain_rate); }

// Returns the sums of the density and of the speed squared. What is not finite counts as the fastest.
ARRAY_KERNEL(sum_mass_and_energy, GLOBAL const struct CellState* states, GLOBAL struct Extremes* extremes) {
  double mass = 0;
  double energy = 0;
  i64 fastest = 0;
  float highest = -1;
  float lowest = 1;
  FOR_EACH (i) {
    const struct CellState cell = states[i];
    const float square = inner_product(cell.velocity, cell.velocity);
    const i64 ranked = (i64)(float_bits(square) & 0x7fffffffU) << 32 | (i64)i;
    mass += cell.density;
    energy += square;
    fastest = ranked > fastest ? ranked : fastest;
    highest = cell.density > highest && cell.density < 1 ? cell.density : highest;
    lowest = cell.density < lowest && cell.density > -1 ? cell.density : lowest;
  }
  raise_atomically(&extremes->speed_squared_and_cell, fastest);
  raise_atomically(&extremes->density, (i64)((1 + (double)highest) * FIXED_POINT_ONE));
  raise_atomically(&extremes->minus_density, (i64)((1 - (double)lowest) * FIXED_POINT_ONE));
  RETURN_SUMS(mass, energy);
}

ARRAY_KERNEL(sum_dissipation, GLOBAL const struct CellState* states) {
  double total = 0;
  FOR_EACH (i) total += 2 * states[i].viscosity * strain_squared(states[i]);
  RETURN_SUMS(total, 0);
}

// Adds four values to their key's sums, and clears them.
FUNCTION void hand_in(GLOBAL i64* sums, u32 key, double values[4]) {
  UNROLL
  for (int k = 0; k < 4; ++k) {
    if (values[k] != 0) add_atomically(sums + 4 * key + k, (i64)(values[k] * FIXED_POINT_ONE));
    values[k] = 0;
  }
}

// For each key: the velocity and the density.
ARRAY_KERNEL(sum_keyed_terms, GLOBAL const struct KeyedTerm* terms, u64 count, GLOBAL const struct CellState* states,
             GLOBAL i64* sums) {
  FOR_EACH (item) {
    double values[4] = {0, 0, 0, 0};
    const u64 end = (item + 1) * kTermsPerItem < count ? (item + 1) * kTermsPerItem : count;
    for (u64 i = item * kTermsPerItem; i < end; ++i) {
      const struct KeyedTerm term = terms[i];
      UNROLL
      for (int a = 0; a < 3; ++a) values[a] += term.weight * states[term.cell].velocity[a];
      values[3] += term.weight * states[term.cell].density;
      if (i + 1 == end || terms[i + 1].key != term.key) hand_in(sums, term.key, values);
    }
  }
}

// For each wall: the momentum that its links exchange, Ladd (1994), J. Fluid Mech. 271, 285.
ARRAY_KERNEL(sum_wall_forces, GLOBAL const struct WallLink* links, u64 count, GLOBAL const float* exchanged,
             GLOBAL const struct LinkWeights* by_direction, GLOBAL i64* sums) {
  FOR_EACH (item) {
    double values[4] = {0, 0, 0, 0};
    const u64 end = (item + 1) * kTermsPerItem < count ? (item + 1) * kTermsPerItem : count;
    for (u64 i = item * kTermsPerItem; i < end; ++i) {
      const struct WallLink link = links[i];
      if (link.wall == kNoWall) continue;
      UNROLL
      for (int a = 0; a < 3; ++a) values[a] += by_direction[link.direction].step[a] * exchanged[i];
      if (i + 1 == end || links[i + 1].wall != link.wall) hand_in(sums, link.wall, values);
    }
  }
}

// Moves a running mean towards a value. A share of 1 replaces it.
FUNCTION void blend(GLOBAL float* mean, float value, float share) {
  *mean = share == 1 ? value : *mean + share * (value - *mean);
}

// Five values for each cell: the velocity, the pressure and the shear rate.
ARRAY_KERNEL(blend_cell_flow, GLOBAL const struct CellState* states, struct ToSi to, float share, GLOBAL float* means) {
  FOR_EACH (i) {
    const struct CellState cell = states[i];
    UNROLL
    for (int a = 0; a < 3; ++a) blend(means + 5 * i + a, to.speed * cell.velocity[a], share);
    blend(means + 5 * i + 3, to.stress / 3 * cell.density + to.pressure_offset_pa, share);
    blend(means + 5 * i + 4, to.rate * sqrt(2 * strain_squared(cell)), share);
  }
}

// Four values for each point of a wall, its shear stress and its pressure, and apart from them the stress's magnitude.
// Normals point out of the fluid.
ARRAY_KERNEL(blend_wall_flow, GLOBAL const struct CellState* states, GLOBAL const u32* first_term,
             GLOBAL const struct WallTerm* terms, GLOBAL const float* normals, struct ToSi to, float share,
             GLOBAL float* means, GLOBAL float* magnitudes) {
  FOR_EACH (i) {
    float traction[3] = {0, 0, 0};
    float density = 0;
    const float normal[3] = {normals[3 * i], normals[3 * i + 1], normals[3 * i + 2]};
    for (u32 t = first_term[i]; t < first_term[i + 1]; ++t) {
      const struct CellState cell = states[terms[t].cell];
      const float factor = -2 * cell.viscosity * terms[t].weight * to.stress;
      density += terms[t].weight * cell.density;
      UNROLL
      for (int k = 0; k < 9; ++k)
        traction[k / 3] += factor * cell.strain_rate[tensor_index(k / 3, k % 3)] * normal[k % 3];
    }
    const float across = inner_product(traction, normal);
    UNROLL
    for (int a = 0; a < 3; ++a) {
      traction[a] -= across * normal[a];
      blend(means + 4 * i + a, traction[a], share);
    }
    blend(means + 4 * i + 3, to.stress / 3 * density + to.pressure_offset_pa, share);
    blend(magnitudes + i, sqrt(inner_product(traction, traction)), share);
  }
}

// Returns the sums of the squares of the velocity's change since it was last kept, and of the velocity.
ARRAY_KERNEL(compare_and_keep_velocity, GLOBAL const struct CellState* states, float speed_m_s, GLOBAL float* kept) {
  double change = 0;
  double size = 0;
  FOR_EACH (i) {
    UNROLL
    for (int a = 0; a < 3; ++a) {
      const float now = speed_m_s * states[i].velocity[a];
      const double difference = now - kept[3 * i + a];
      change += difference * difference;
      size += (double)now * now;
      kept[3 * i + a] = now;
    }
  }
  RETURN_SUMS(change, size);
}

// The same flow, with a time step that is `ratio` times as long.
ARRAY_KERNEL(rescale_states, GLOBAL struct CellState* states, float ratio) {
  FOR_EACH (i) {
    states[i].density *= ratio * ratio;
    states[i].viscosity *= ratio;
    UNROLL
    for (int a = 0; a < 3; ++a) states[i].velocity[a] *= ratio;
    UNROLL
    for (int ab = 0; ab < 6; ++ab) states[i].strain_rate[ab] *= ratio;
  }
}
