// The keys of a tracer.
#include "solver/case/key_list.hpp"

namespace pumice {

using namespace value;

void add_tracer_keys(KeyList& keys, TracerCase& tracer) {
  const Condition wanted{"tracer"};
  TracerSetup& setup = tracer.setup;
  keys.add("tracer.diffusivity", setup.diffusivity_m2_s, quantity(Dimension::diffusivity),
           "Molecular. See [tracers](tracers.md).")
      .only(wanted)
      .required();
  keys.add("tracer.injection", setup.injection, choice<Injection>({"step", "pulse"}),
           "The feed starts at time 0. A `pulse` stops again.")
      .only(wanted)
      .otherwise("step");
  keys.add("tracer.duration", setup.pulse_duration_s, quantity(Dimension::time),
           "By default a fiftieth of volume / flow.")
      .only({"tracer.injection", {"pulse"}});
  keys.add("tracer.fluid_reaction", setup.fluid_rate_per_s, quantity_or_zero(Dimension::rate),
           "The constant of a first-order reaction in the fluid.");
  keys.add("tracer.wall_reaction", setup.wall_rate_m_s, quantity_or_zero(Dimension::velocity),
           "The constant of a first-order reaction at the walls: the flux into them over the concentration there.");
  keys.add("tracer.tolerance", setup.tolerance, tolerance(),
           "What the curve's tail may still add to the mean residence time, or time to the dispersion coefficient.")
      .only(wanted)
      .otherwise("0.1 %");
  keys.add("tracer.until", setup.until_s, quantity(Dimension::time), "Stop at this time instead.");
  keys.add("tracer.max_steps", setup.max_steps, integer(1, 1'000'000'000'000'000),
           "A tracer that clearly needs more is refused. One that reaches it is marked as not converged.")
      .only(wanted)
      .otherwise("10000000");
  keys.add("tracer.frames", setup.frames, integer(0, 10'000),
           "The most concentration fields to write before the last one. 0 writes none at all. By default 4, or 0 with "
           "`output.fields: []`.");
  keys.add("tracer.every", setup.frame_interval_s, quantity(Dimension::time),
           "The time between those frames. By default a quarter of volume / flow.");
}

void add_tracer_speed_keys(KeyList& keys, TracerCase& tracer) {
  keys.add("tracer.velocity", tracer.superficial_velocity_m_s, quantity(Dimension::velocity),
           "Superficial. Without it or `peclet`, the flow is that of `permeability.pressure_gradient`.")
      .only({"tracer.peclet", {}, true});
  keys.add("tracer.peclet", tracer.peclet, number(1e-6, 1e9),
           "The mean velocity in the connected pores, times `length`, over the diffusivity.");
  keys.add("tracer.length", tracer.peclet_length_m, quantity(Dimension::length), "Such as a grain's diameter.")
      .only({"tracer.peclet"})
      .required();
}

void refuse_tracer_feed(const Case& read, const char* cure) {
  const TracerSetup& setup = read.tracer.setup;
  for (const auto& [is_given, key] : {std::pair{setup.injection == Injection::pulse, "tracer.injection"},
                                      {setup.fluid_rate_per_s > 0, "tracer.fluid_reaction"},
                                      {setup.wall_rate_m_s > 0, "tracer.wall_reaction"},
                                      {setup.until_s.has_value(), "tracer.until"},
                                      {setup.frame_interval_s.has_value(), "tracer.every"}}) {
    if (!is_given) continue;
    throw InputError(read.where(key) + " needs an inlet, and a periodic flow gives only the dispersion coefficient. " +
                     "Remove it, or " + cure + ".");
  }
}

}  // namespace pumice
