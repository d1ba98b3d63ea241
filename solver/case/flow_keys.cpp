// The keys of a flow case.
#include "solver/case/flow_values.hpp"
#include "solver/case/key_list.hpp"

namespace pumice {
namespace {

using namespace value;
using Form = KeyList::Form;

void add_shape_keys(KeyList& keys, FlowCase& flow) {
  const Condition pipe{"geometry.generate.shape", {"pipe"}};
  const Type<double> length = quantity(Dimension::length);
  keys.add("geometry.generate.shape", flow.shape, choice<FlowShape>({"pipe", "box"}),
           "A round pipe that starts at the origin, or a box that reaches from the origin to `size`.")
      .only({"geometry.generate"})
      .required();
  keys.add("geometry.generate.diameter", flow.pipe.diameter_m, length, "Of the pipe.").only(pipe).required();
  keys.add("geometry.generate.length", flow.pipe.length_m, length, "Of the pipe.").only(pipe).required();
  keys.add("geometry.generate.axis", flow.pipe.direction, direction(), "The pipe runs along it.")
      .only(pipe)
      .otherwise("x");
  keys.add("geometry.generate.size", flow.box_m, edges(), "Its faces are walls, unless they are openings or periodic.")
      .only({"geometry.generate.shape", {"box"}})
      .required();
  for (RoundBody* body : {&flow.sphere, &flow.cylinder}) {
    const std::string path = body == &flow.sphere ? "geometry.generate.sphere" : "geometry.generate.cylinder";
    keys.add(path + ".centre", body->centre_m, vector(Dimension::length), "Of a solid body in the box.")
        .only({path})
        .required();
    keys.add(path + ".diameter", body->diameter_m, length, "Of that body.").only({path}).required();
  }
  keys.add("geometry.generate.cylinder.axis", flow.cylinder.cylinder_axis, choice<Axis>(axis_names()),
           "It runs through the whole box along it.")
      .only({"geometry.generate.cylinder"})
      .otherwise("z");
}

void add_geometry_keys(KeyList& keys, Case& target) {
  FlowCase& flow = target.flow;
  keys.add("geometry.surface", flow.surface, input_file(target.file.parent_path()),
           "The vessel's wall as STL, VTP or OBJ, open or capped.");
  keys.add("geometry.unit", flow.unit_m, unit_of(Dimension::length),
           "Of the surface's coordinates, which its file does not store.")
      .only({"geometry.surface"})
      .required();
  keys.add("geometry.spacing", flow.spacing_m, quantity(Dimension::length), "The edge of a cell.")
      .only({.path = "geometry.image", .absent = true})
      .required();
  keys.add("geometry.periodic", flow.periodic, choices<Axis>(axis_names(), true), "The axes along which the box wraps.")
      .only({.path = "geometry.surface", .absent = true})
      .otherwise("[]");
  add_image_keys(keys, target.geometry, target.file.parent_path());
  keys.add("geometry.voxel_size", target.geometry.voxel_size_m, voxel_size(target.geometry.voxel_edges_m),
           "The edge of a voxel, and so of a cell. It is needed unless the file stores it with its unit. "
           "Unequal edges are resampled to cubes of the shortest.")
      .only({"geometry.image"});
  add_shape_keys(keys, flow);
}

void add_viscosity_model_keys(KeyList& keys, CaseViscosity& fluid) {
  const auto model_is = [](std::vector<std::string> models) {
    return Condition{"fluid.viscosity.model", std::move(models)};
  };
  const Condition carreau = model_is({"carreau-yasuda"});
  const Type<double> viscosity = quantity(Dimension::viscosity);
  CarreauYasuda& blood = fluid.carreau_yasuda;
  keys.add("fluid.viscosity.model", fluid.model, choice<ViscosityModel>({"carreau-yasuda", "casson", "power-law"}),
           "How the viscosity μ follows the shear rate γ. Carreau-Yasuda's defaults are Cho and Kensey's (1991) for "
           "blood.")
      .required();
  keys.add("fluid.viscosity.zero_shear", blood.zero_shear_viscosity, viscosity,
           "μ₀ in μ = μ∞ + (μ₀ − μ∞) (1 + (λγ)^a)^((n − 1) / a).")
      .only(carreau)
      .otherwise("56 mPa s");
  keys.add("fluid.viscosity.infinite_shear", blood.infinite_shear_viscosity, viscosity, "μ∞.")
      .only(carreau)
      .otherwise("3.45 mPa s");
  keys.add("fluid.viscosity.time", blood.time, quantity(Dimension::time), "λ.").only(carreau).otherwise("1.902 s");
  keys.add("fluid.viscosity.a", blood.a, number(0.1, 10), "2 gives Carreau's model.").only(carreau).otherwise("1.25");
  keys.add("fluid.viscosity.n", fluid.n, number(0.01, 3),
           "The power-law index. It is 0.22 for Carreau-Yasuda unless given, and a power law needs it.")
      .only(model_is({"carreau-yasuda", "power-law"}));
  keys.add("fluid.viscosity.plastic", fluid.constant, viscosity, "μₚ in √μ = √μₚ + √(τ / γ).")
      .only(model_is({"casson"}))
      .required();
  keys.add("fluid.viscosity.yield_stress", fluid.yield_stress, quantity(Dimension::pressure), "τ.")
      .only(model_is({"casson"}))
      .required();
  keys.add("fluid.viscosity.consistency", fluid.consistency, quantity(Dimension::consistency), "K in μ = K γ^(n − 1).")
      .only(model_is({"power-law"}))
      .required();
  keys.add("fluid.viscosity.min", fluid.min, viscosity,
           "The least viscosity. By default the limits are the law's values at 0.001/s and 100,000/s.")
      .only(model_is({"power-law"}));
  keys.add("fluid.viscosity.max", fluid.max, viscosity, "The largest viscosity. For Casson it is 1000 μₚ by default.")
      .only(model_is({"casson", "power-law"}));
}

void add_fluid_keys(KeyList& keys, FlowCase& flow) {
  keys.add("fluid.density", flow.setup.density_kg_m3, quantity(Dimension::density), "Blood has about 1060 kg/m3.")
      .required();
  if (keys.is_written_as(Form::value, "fluid.viscosity")) {
    keys.add("fluid.viscosity", flow.viscosity.constant, quantity(Dimension::viscosity),
             "Dynamic. It may be a section with a `model` instead.")
        .required();
  }
  if (keys.is_written_as(Form::section, "fluid.viscosity")) add_viscosity_model_keys(keys, flow.viscosity);
}

void add_waveform_keys(KeyList& keys, const Case& target, const std::string& path, CaseWaveform& waveform,
                       const char* meaning) {
  keys.add(path + ".waveform", waveform.path, input_file(target.file.parent_path()), meaning);
  keys.add(path + ".period", waveform.options.period_s, quantity(Dimension::time),
           "The table's times give it otherwise. A first column named `phase` is stretched to it.")
      .only({path + ".waveform"});
  keys.add(path + ".waveform_column", waveform.options.column, word(),
           "Which column holds the values, if there are several: its name, or its number from 1.")
      .only({path + ".waveform"});
  keys.add(path + ".waveform_time_unit", waveform.options.time_unit_s, unit_of(Dimension::time),
           "For a table whose header names none. Without it the times are seconds.")
      .only({path + ".waveform"});
}

void add_opening_keys(KeyList& keys, const Case& target, const std::string& path, CaseOpening& opening) {
  keys.add(path + ".near", opening.near, point(target.flow.unit_m, target.geometry.image.path),
           "Says which of the found openings this is: the one whose centre is nearest.");
  keys.add(path + ".face", opening.face, box_face(), "In place of `near`: all the fluid on this face of the box.")
      .only({.path = "geometry.surface", .absent = true});
  keys.add(path + ".flow", opening.value, signed_quantity(Dimension::flow), "The mean flow, positive inwards.");
  keys.add(path + ".velocity", opening.value, signed_quantity(Dimension::velocity), "The mean flow over the area.");
  keys.add(path + ".pressure", opening.value, signed_quantity(Dimension::pressure), "The mean pressure.");
  keys.add(path + ".split", opening.value, fraction(), "The share of all inflow that leaves here.");
  keys.add(path + ".closed", opening.closed, boolean(), "`true` makes it a wall.");
  add_waveform_keys(keys, target, path, opening.waveform,
                    "A table of time and value over one cycle. It is scaled so that its mean is the `flow`, "
                    "`velocity` or `pressure`.");
  keys.add(path + ".waveform_unit", opening.waveform_unit, table_unit(),
           "In place of those three keys: the table's values hold as they are, in this unit.")
      .only({path + ".waveform"});
  keys.add(path + ".profile", opening.profile, choice<ProfileKind>({"plug", "developed", "womersley", "parabolic"}),
           "Of an inflow. The default is `womersley` with a waveform, and else `developed`. `parabolic` differs from "
           "that only on a rectangle, where it is the product of two parabolas.");
  keys.add(path + ".extension", opening.extension, extension(),
           "A straight duct added outside the opening. `auto` is up to 8 cells, and none for a box or an image.")
      .otherwise("auto");

  const Condition lumped{path + ".windkessel"};
  Windkessel& model = opening.windkessel;
  keys.add(lumped.path + ".proximal", model.proximal, quantity_or_zero(Dimension::resistance),
           "The resistance between the opening and the capacitance.")
      .only(lumped)
      .required();
  keys.add(lumped.path + ".capacitance", model.capacitance, quantity(Dimension::capacitance),
           "The compliance of the vessels downstream.")
      .only(lumped)
      .required();
  keys.add(lumped.path + ".distal", model.distal, quantity(Dimension::resistance),
           "The resistance between the capacitance and the veins.")
      .only(lumped)
      .required();
  keys.add(lumped.path + ".venous_pressure", model.venous_pressure, signed_quantity(Dimension::pressure),
           "Behind the distal resistance.")
      .only(lumped)
      .otherwise("0 Pa");
}

void add_driving_keys(KeyList& keys, Case& target) {
  FlowCase& flow = target.flow;
  keys.add_named("walls", flow.walls, [&](const std::string& path, CaseWall& wall) {
    keys.add(path + ".velocity", wall.velocity, vector(Dimension::velocity),
             "The wall slides along itself. NAME is `surface`, `pipe`, `sphere`, `cylinder`, or a face such as `y+`.");
    keys.add(path + ".angular_velocity", wall.angular_velocity, vector(Dimension::angular_velocity),
             "It turns in itself, by the right-hand rule.");
    keys.add(path + ".centre", wall.centre, point(flow.unit_m, target.geometry.image.path), "A point on the axis.")
        .only({path + ".angular_velocity"})
        .required();
  });
  const Type<Vector3> force = vector(Dimension::pressure_gradient);
  if (keys.is_written_as(Form::value, "body_force")) {
    keys.add("body_force", flow.setup.body_force_pa_m, force,
             "Force per volume, which acts as a drop of pressure. It may be a section with a `waveform` instead.");
  }
  if (keys.is_written_as(Form::section, "body_force")) {
    keys.add("body_force.amplitude", flow.setup.body_force_pa_m, force, "Force per volume.").required();
    add_waveform_keys(keys, target, "body_force", flow.body_force_waveform,
                      "A table of time and a factor over one cycle. The factor is not scaled.");
  }
  keys.add("initial.taylor_green", flow.taylor_green_m_s, quantity(Dimension::velocity),
           "Start from Taylor and Green's vortex with this peak speed, one period over a periodic box. Without it "
           "the fluid starts at rest.");
}

void add_time_keys(KeyList& keys, FlowCase& flow) {
  StopRule& stop = flow.setup.stop;
  keys.add("time.until", flow.until, until(),
           "When to stop. The default is `periodic` with a waveform, and else `steady`.");
  keys.add("time.tolerance", stop.tolerance, tolerance(),
           "For the velocity field: its distance from the steady one, or its change from one cycle to the next.")
      .otherwise("0.1 %");
  keys.add("time.max_cycles", stop.max_cycles, integer(2, 1'000'000),
           "A run that is not periodic by then is marked as not converged.")
      .otherwise("20");
  keys.add("time.means_from", flow.means_from_s, quantity_or_zero(Dimension::time),
           "For a run to a time with no waveform: report means from here on, in place of the last values.");
}

void add_solver_keys(KeyList& keys, Case& target) {
  FlowSetup& setup = target.flow.setup;
  const Type<bool> collision = choice<bool>({"regularised", "cumulant"});
  const auto in_either_spelling = [collision](Node& node) {
    if (node.text == "regularized") node.text = "regularised";
    return collision.parse(node);
  };
  ValueForm spellings = collision.form;
  spellings.names.emplace_back("regularized");
  add_flow_precision_key(keys, setup.precision);
  keys.add("solver.collision", target.flow.cumulant, Type<bool>{collision.takes, in_either_spelling, spellings},
           "`regularised` is on D3Q19. `cumulant` is on D3Q27, for turbulent flow.")
      .otherwise("regularised");
  keys.add("solver.subgrid", target.flow.has_subgrid, choice<bool>({"none", "smagorinsky"}),
           "A model of the eddies that are smaller than a cell.")
      .otherwise("none");
  keys.add("solver.smagorinsky_constant", setup.smagorinsky_constant, number(0.01, 0.5),
           "Times the spacing, it is the mixing length.")
      .only({"solver.subgrid", {"smagorinsky"}})
      .otherwise("0.1");
  add_lattice_speed_key(keys, setup.peak_lattice_speed);
  keys.add("solver.max_steps", setup.stop.max_steps, integer(2, 1'000'000'000'000'000),
           "A run that reaches it is marked as not converged.");
  add_ordering_key(keys, target);
}

}  // namespace

void add_flow_precision_key(KeyList& keys, Precision& member) {
  const Type<Precision> precision = choice<Precision>({"float16", "float32", "float64"});
  const auto fine_enough = [precision](Node& node) {
    const Precision chosen = precision.parse(node);
    if (chosen == Precision::float16) throw InputError("is too coarse for a flow");
    return chosen;
  };
  keys.add("solver.precision", member,
           Type<Precision>{"`float32` or `float64`", fine_enough, {ValueForm::Kind::choice, {"float32", "float64"}}},
           "How populations are stored.")
      .otherwise("float32");
}

void add_lattice_speed_key(KeyList& keys, double& member) {
  keys.add("solver.peak_lattice_speed", member, number(0.001, 0.3),
           "In cells a step; it sets the time step. The error from compressibility grows with its square.")
      .otherwise("0.1");
}

void add_flow_keys(KeyList& keys, Case& target) {
  FlowCase& flow = target.flow;
  add_geometry_keys(keys, target);
  add_fluid_keys(keys, flow);
  keys.add_named("openings", flow.openings,
                 [&](const std::string& path, CaseOpening& opening) { add_opening_keys(keys, target, path, opening); });
  add_driving_keys(keys, target);
  keys.add_named("probes", flow.probes, [&](const std::string& path, CaseProbe& probe) {
    keys.add(path, probe.point, point(flow.unit_m, target.geometry.image.path),
             "The velocity and pressure are recorded here.");
  });
  add_time_keys(keys, flow);
  add_tracer_keys(keys, target.tracer);
  add_solver_keys(keys, target);
  keys.add(
          "output.fields", target.fields,
          choices<Field>({"velocity", "pressure", "vorticity", "q_criterion", "shear_rate", "wall_shear_stress"}, true),
          "Written for ParaView. `[]` writes none.")
      .otherwise("[velocity, pressure, wall_shear_stress]");
  keys.add("output.every", flow.setup.frame_interval_s, quantity(Dimension::time),
           "Also write the fields as a series, at this interval.");
  add_layout_key(keys, target);
}

}  // namespace pumice
