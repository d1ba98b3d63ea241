// Grey voxels that are too tight for the lattice, by 7-point finite volumes, and their exchange with it. See
// docs/grey-voxels.md. A node is such a voxel or a group of the lattice's cells, and its density is three times its
// pressure. A lattice cell that touches such a voxel is a group of its own.

// What stands for a neighbour at a wall, and on an end face, half a voxel away, where the density is 0.
#define WALL_NODE 0xffffffffU
#define END_NODE 0xfffffffeU

// The fluid and its drive.
struct Seepage {
  double force;
  double fluidity;  // 1 / viscosity
  int axis;
  u32 groups;  // the first so many nodes
};

// `resistance` is that of half a voxel, for a viscosity of 1.
#define DARCY_OPERATOR GLOBAL const struct Stencil *stencils, GLOBAL const float *resistance, struct Seepage seepage

struct NodeFlow {
  double inflow;
  double power;        // the node's share of what its faces dissipate
  double velocity[3];  // the mean of the fluxes through opposite faces
  float stiffness;     // the inflow that a unit of its own density takes away
};

FUNCTION float face_conductance(GLOBAL const float* resistance, u64 node, u32 other) {
  return 1 / (resistance[node] + (other == END_NODE ? 0 : resistance[other]));
}

FUNCTION struct NodeFlow flow_at(u64 node, DARCY_OPERATOR, GLOBAL const double* density) {
  const struct Stencil stencil = stencils[node];
  struct NodeFlow flow = {0, 0, {0, 0, 0}, 0};
  UNROLL
  for (int k = 0; k < 6; ++k) {
    const u32 other = stencil.neighbour[k];
    if (other == WALL_NODE) continue;
    const bool is_end = other == END_NODE;
    const double conductance = seepage.fluidity * face_conductance(resistance, node, other);
    const double drive = k / 2 != seepage.axis ? 0 : is_end ? seepage.force / 2 : seepage.force;
    const double drop = (density[node] - (is_end ? 0 : density[other])) * (1.0 / 3) + (k % 2 == 0 ? drive : -drive);
    const double outflow = conductance * drop;
    flow.inflow -= outflow;
    flow.power += outflow * (is_end ? drop : drop / 2);
    flow.velocity[k / 2] += k % 2 == 0 ? outflow / 2 : -outflow / 2;
    flow.stiffness += (float)(conductance * (1.0 / 3));
  }
  return flow;
}

// What the solver remembers of a group.
struct GroupState {
  double mass;
  float source_before;  // in the pair before the last
  float volume;
  float gain;   // in a step, by the lattice's own flow
  float trend;  // of the mass in a pair, without the correction
};

// Takes the masses after a pair of steps, and clears them. Returns what the sources and the correction put into the
// quadratic form, with twelve times the work of the sources against the pressure. `media` holds a GroupMedium each.
ARRAY_KERNEL(read_groups, GLOBAL i64* mass, double mass_unit, GLOBAL const float* media,
             GLOBAL struct GroupState* groups, GLOBAL double* density) {
  double work = 0;
  FOR_EACH (g) {
    struct GroupState group = groups[g];
    const double now = (double)mass[g] * mass_unit;
    const struct GroupMedium medium = ((GLOBAL const struct GroupMedium*)media)[g];
    const double source = medium.added_density[1];
    const double correction = medium.added_density[0] - source;
    const double change = now - group.mass - group.volume * correction;
    // With half the source, the density of a cell does not depend on the relaxation time.
    density[g] = now + source / 2;
    work += (correction + group.source_before) * (group.mass + now) +
            source * (4 * now - 2 * group.mass + 2 * source + correction);
    group.gain = (float)((change - source - group.source_before) / 2);
    group.trend = (float)change;
    group.mass = now;
    group.source_before = (float)source;
    groups[g] = group;
    mass[g] = 0;
  }
  RETURN_SUMS(work, 0);
}

// The density after a step of damped Jacobi.
FUNCTION double relaxed(double density, const struct NodeFlow flow) {
  return density + (flow.stiffness > 0 ? 0.85F / flow.stiffness * flow.inflow : 0);
}

// The mass that each node gains through its faces in a step, and a first step of Jacobi for the grey voxels. Returns
// the power and the sum of the velocities along the axis.
ARRAY_KERNEL(darcy_gain, DARCY_OPERATOR, GLOBAL const double* density, GLOBAL float* gain, GLOBAL double* smoothed) {
  double power = 0;
  double velocity = 0;
  FOR_EACH (node) {
    const struct NodeFlow flow = flow_at(node, stencils, resistance, seepage, density);
    gain[node] = (float)flow.inflow;
    smoothed[node] = node < seepage.groups ? density[node] : relaxed(density[node], flow);
    power += flow.power;
    velocity += seepage.axis == 0 ? flow.velocity[0] : seepage.axis == 1 ? flow.velocity[1] : flow.velocity[2];
  }
  RETURN_SUMS(power, velocity);
}

// Returns the sums of the velocities along the next two axes.
ARRAY_KERNEL(darcy_cross_flow, DARCY_OPERATOR, GLOBAL const double* density) {
  double sums[3] = {0, 0, 0};
  FOR_EACH (node) {
    const struct NodeFlow flow = flow_at(node, stencils, resistance, seepage, density);
    UNROLL
    for (int a = 0; a < 3; ++a) sums[a] += flow.velocity[a];
  }
  RETURN_SUMS(sums[(seepage.axis + 1) % 3], sums[(seepage.axis + 2) % 3]);
}

// The source of the multigrid. update_added_density answers a sudden gain 15 times as strongly as a lasting one, which
// damps the waves of open fluid. Seepage has no waves, so its gain first passes the inverse of that filter, and then
// bears a much stronger correction.
ARRAY_KERNEL(sum_gains, GLOBAL const u32* first_node, GLOBAL const float* face_gain,
             GLOBAL const struct GroupState* groups, u32 group_count, GLOBAL const float* mobility,
             GLOBAL float* delayed, GLOBAL float* source) {
  FOR_EACH (aggregate) {
    const u32 first = first_node[aggregate];
    const u32 end = first_node[aggregate + 1];
    float seeping = 0;
    float flowing = 0;
    for (u32 node = first; node < end; ++node) seeping += face_gain[node];
    if (first < group_count) {
      for (u32 node = first; node < end; ++node) flowing += groups[node].gain;
      seeping += (1 - mobility[aggregate]) * flowing;
      flowing *= mobility[aggregate];
    }
    const float filtered = 2.0F / 9 * seeping + delayed[aggregate];
    delayed[aggregate] = 2.0F / 3 * filtered + 1.0F / 9 * seeping;
    source[aggregate] = flowing + filtered;
  }
}

ARRAY_KERNEL(darcy_correct, GLOBAL const u32* aggregate, GLOBAL const float* correction, GLOBAL double* corrected) {
  FOR_EACH (node) corrected[node] += correction[aggregate[node]];
}

// A second step of Jacobi for the grey voxels, and each group's source for the next pair. `impedance` is about how far
// a unit of source raises the density of its cell, and keeps a strong coupling stable.
ARRAY_KERNEL(darcy_relax, DARCY_OPERATOR, GLOBAL const double* corrected, GLOBAL const u32* aggregate,
             GLOBAL const float* correction, GLOBAL const struct GroupState* groups, float impedance,
             GLOBAL float* media, GLOBAL double* density) {  // NOLINT(readability-non-const-parameter)
  FOR_EACH (node) {
    const struct NodeFlow flow = flow_at(node, stencils, resistance, seepage, corrected);
    if (node >= seepage.groups) {
      density[node] = relaxed(corrected[node], flow);
      continue;
    }
    density[node] = corrected[node];
    const float before = groups[node].source_before;
    const float wanted = (float)flow.inflow - flow.stiffness * groups[node].trend;
    const float source = before + (wanted - before) / (1 + impedance * flow.stiffness);
    GLOBAL float* const added = ((GLOBAL struct GroupMedium*)media)[node].added_density;
    added[0] = source + correction[aggregate[node]];
    added[1] = source;
  }
}

// For some nodes, the density and the velocity.
ARRAY_KERNEL(darcy_moments, DARCY_OPERATOR, GLOBAL const double* density, GLOBAL const u32* nodes,
             GLOBAL double* moments) {
  FOR_EACH (i) {
    const struct NodeFlow flow = flow_at(nodes[i], stencils, resistance, seepage, density);
    moments[4 * i] = density[nodes[i]];
    UNROLL
    for (int a = 0; a < 3; ++a) moments[4 * i + 1 + a] = flow.velocity[a];
  }
}
