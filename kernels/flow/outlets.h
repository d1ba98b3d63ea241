// Outlets, served once for each pair of steps.

// The velocity half-way along a link, if it does not change along the outlet's normal. Fluid that flows back in brings
// only the momentum of developed flow, so that no jet can feed itself: compare Bazilevs and others (2009), Comput.
// Methods Appl. Mech. Eng. 198, 3534.
FUNCTION void velocity_on_link(const struct CellState cell, GLOBAL const struct Outlet* outlet, const float step[3],
                               float developed, float u[3]) {
  float normal[3];
  UNROLL
  for (int a = 0; a < 3; ++a) normal[a] = (float)outlet->normal[a];
  float gain = 0;
  UNROLL
  for (int k = 0; k < 9; ++k) {
    const float sideways = step[k / 3] - inner_product(step, normal) * normal[k / 3];
    gain += sideways * cell.strain_rate[tensor_index(k / 3, k % 3)] * normal[k % 3];
  }
  const float outward = inner_product(cell.velocity, normal) + gain;
  const float entering = outlet->flow < 0 ? developed * (float)outlet->flow : 0;
  UNROLL
  for (int a = 0; a < 3; ++a) {
    u[a] = outward >= 0 ? cell.velocity[a] + gain * normal[a] : (entering > outward ? entering : outward) * normal[a];
  }
}

// Anti-bounce-back: Ginzburg, Verhaeghe and d'Humieres (2008), Commun. Comput. Phys. 3, 427. What was sent returns one
// pair late, as the mean of two steps, which absorbs noise on the scale of the grid. A stress of the speed times the
// strain rate resists, as an upwind scheme would, the jets that the steps of a slanted outlet otherwise grow.
ARRAY_KERNEL(serve_outlet_links, GLOBAL const struct OutletLink* links, GLOBAL const struct Outlet* outlets,
             GLOBAL const struct LinkWeights* by_direction, GLOBAL const struct CellState* watched,
             GLOBAL const float* sent, GLOBAL struct LinkSource* sources, GLOBAL i64* flows) {
  FOR_EACH (i) {
    const struct OutletLink link = links[i];
    GLOBAL const struct Outlet* const outlet = outlets + link.outlet;
    const struct CellState cell = watched[link.watched];
    const float mean_sent = (sent[2 * i] + sent[2 * i + 1]) / 2;
    add_atomically(flows + link.outlet * kFlowParts + i % kFlowParts,
                   (i64)((mean_sent - sources[i].value) * FIXED_POINT_ONE));

    GLOBAL const struct LinkWeights* const weights = by_direction + link.direction;
    const float step[3] = {weights->step[0], weights->step[1], weights->step[2]};
    float u[3];
    velocity_on_link(cell, outlet, step, link.developed, u);
    const float resisting =
        sqrt(inner_product(cell.velocity, cell.velocity)) + 0.002F - (float)outlet->viscous_share * 2 * cell.viscosity;
    float even = weights->density * 3 * (float)outlet->pressure;
    UNROLL
    for (int ab = 0; ab < 6; ++ab) {
      even += weights->flux[ab] * (u[first_axis(ab)] * u[second_axis(ab)] + resisting * cell.strain_rate[ab]);
    }
    sources[i].value = 2 * even - mean_sent;
  }
}

// The pressure that changes the flow through an area by 1 at once, by sound.
FUNCTION double impedance_of(double area) { return sqrt(1.0 / 3) / area; }

// In each pair an outlet's pressure answers its flow's error with the first share of the impedance, and the flow's
// change with the second. Without that, the delay of the answer would act as a negative resistance and feed sound.
#define OUTLET_UPTAKE 0.08
#define OUTLET_DAMPING 0.4

// By how much an outlet's law asks for more pressure than it has, and the share of that which it takes in one pair.
FUNCTION double excess_of(GLOBAL const struct Outlet* outlet) {
  return outlet->capacitor + outlet->proximal * outlet->flow - outlet->drop - outlet->pressure;
}
FUNCTION double uptake_of(GLOBAL const struct Outlet* outlet) {
  const double impedance = OUTLET_UPTAKE * impedance_of(outlet->area);
  return impedance / (impedance + outlet->proximal + outlet->distal);
}

// `own_change` is what its resistance would have the outlet take of the change in the flow through all such outlets.
FUNCTION double change_for_law(GLOBAL const struct Outlet* outlet, double common_excess, double own_change) {
  const double uptake = uptake_of(outlet);
  const double resistance = outlet->proximal + outlet->distal;
  const double damping = OUTLET_DAMPING * impedance_of(outlet->area);
  const double answer = resistance <= damping
                            ? resistance * outlet->flow_change
                            : damping * (outlet->flow_change - (1 - damping / resistance) * own_change);
  return uptake * (excess_of(outlet) - common_excess) + (1 - uptake) * answer;
}

FUNCTION double change_for_split(GLOBAL const struct Outlet* outlet, double outflow, double outflow_change) {
  return impedance_of(outlet->area) * (OUTLET_UPTAKE * (outlet->flow - outlet->share * outflow) +
                                       OUTLET_DAMPING * (outlet->flow_change - outlet->share * outflow_change));
}

// For one item. Each outlet's law is solved together with the flow's response to the new pressure, which keeps any
// resistance stable. The pressure that is common to all outlets does not change an incompressible flow, so in the
// lattice it is set to let sound leave: the impedance times the excess of outflow over inflow.
ARRAY_KERNEL(control_outlets, GLOBAL struct Outlet* outlets, u32 count, GLOBAL i64* flows, double clock,
             double inflow) {
  FOR_EACH (only) {
    double outflow = 0;
    double outflow_change = 0;
    double change_by_law = 0;
    double area = 0;
    double common = 0;
    double wanted = 0;  // with `yielding`, these give the part of the laws' pressure that stays out of the lattice
    double yielding = 0;
    for (u32 k = 0; k < count; ++k) {
      GLOBAL struct Outlet* const outlet = outlets + k;
      u64 sum = 0;  // it wraps if the flow has blown up
      UNROLL
      for (int part = 0; part < kFlowParts; ++part) sum += (u64)flows[k * kFlowParts + part];
      UNROLL
      for (int part = 0; part < kFlowParts; ++part) flows[k * kFlowParts + part] = 0;
      const double flow = (double)(i64)sum / FIXED_POINT_ONE;
      outlet->flow_change = flow - outlet->flow;
      outflow_change += outlet->flow_change;
      outlet->flow = flow;
      outlet->volume += 2 * flow;
      outflow += flow;
      area += outlet->area;
      common += outlet->area * outlet->pressure;
      if (outlet->share >= 0) continue;
      outlet->capacitor =
          outlet->keep * outlet->capacitor + outlet->base + outlet->slope * clock + outlet->distal * flow;
      const double weight = outlet->area * uptake_of(outlet);
      wanted += weight * excess_of(outlet);
      yielding += weight;
      change_by_law += outlet->flow_change;
    }
    double moved = 0;
    for (u32 k = 0; k < count; ++k) {
      GLOBAL struct Outlet* const outlet = outlets + k;
      const double change =
          outlet->share >= 0
              ? change_for_split(outlet, outflow, outflow_change)
              : change_for_law(outlet, wanted / yielding, outlet->area * uptake_of(outlet) / yielding * change_by_law);
      outlet->pressure += change;
      moved += outlet->area * change;
    }
    const double shift = 0.2 * (impedance_of(area) * (outflow - inflow) - common / area) - moved / area;
    for (u32 k = 0; k < count; ++k) outlets[k].pressure += shift;
  }
}
