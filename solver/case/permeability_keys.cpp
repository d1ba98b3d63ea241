// The keys of a permeability case.
#include "solver/case/key_list.hpp"

namespace pumice {
namespace {

using namespace value;

void add_padding_keys(KeyList& keys, Padding& padding) {
  keys.add("geometry.pad.x", padding.layers[kX], layers(), "Columns to add, after any crop.");
  keys.add("geometry.pad.y", padding.layers[kY], layers(), "Rows to add.");
  keys.add("geometry.pad.z", padding.layers[kZ], layers(), "Slices to add.");
  keys.add("geometry.pad.with", padding.with, choice<Phase>({"solid", "fluid"}),
           "What the new voxels are. Porosity and permeability refer to the padded box.")
      .only({"geometry.pad"})
      .otherwise("solid");
}

void add_field_step_keys(KeyList& keys, FieldSteps& steps) {
  keys.add("output.time_median", steps.time_median, integer(2, kMaxFrames),
           "Write each cell's median over the last so many pairs of steps. The run takes them after it has converged.");
  keys.add("output.median", steps.median, boolean(), "Then take the 3 × 3 × 3 median over the fluid.")
      .otherwise("false");
  keys.add("output.filter", steps.filter_passes, integer(0, kMaxPasses),
           "Then make so many passes of the triangle filter over the fluid.")
      .otherwise("0");
  keys.add("output.transpose", steps.order, order_of_axes(),
           "Then reorder the axes: it lists the sample's as the file holds them, slowest first.")
      .otherwise("zyx");
  keys.add("output.pad", steps.pad, box_size(), "Then extend the box to this size with solid.");
}

void add_shape_keys(KeyList& keys, Geometry& geometry) {
  const auto shape_is = [](std::vector<std::string> shapes) {
    return Condition{"geometry.generate.shape", std::move(shapes)};
  };
  const Type<double> length = length_in_voxels(geometry.voxel_size_m);
  GeneratedShape& shape = geometry.generated;
  keys.add("geometry.generate.shape", shape.shape, choice<Shape>({"sphere_array", "random_pack", "pipe", "slit"}),
           "One cell of a sphere array, overlapping spheres in a periodic box, or a pipe or slit through a solid box.")
      .only({"geometry.generate"})
      .required();
  keys.add("geometry.generate.size", shape.size, box_size(), "The box. A sphere array needs a cube.")
      .only({"geometry.generate"})
      .required();
  keys.add("geometry.generate.lattice", shape.lattice, choice<SphereLattice>({"sc", "bcc", "fcc"}),
           "Simple, body-centred or face-centred cubic.")
      .only(shape_is({"sphere_array"}))
      .otherwise("sc");
  keys.add("geometry.generate.solid_fraction", shape.solid_fraction, fraction(), "Up to that of touching spheres.")
      .only(shape_is({"sphere_array"}))
      .required();
  keys.add("geometry.generate.diameter", shape.diameter, length, "Of the spheres, or of the pipe.")
      .only(shape_is({"random_pack", "pipe"}))
      .required();
  keys.add("geometry.generate.porosity", shape.porosity, fraction(), "Spheres are added until it is reached.")
      .only(shape_is({"random_pack"}))
      .required();
  keys.add("geometry.generate.seed", shape.seed, integer(0, 1'000'000'000'000'000), "One seed always gives one pack.")
      .only(shape_is({"random_pack"}))
      .otherwise("1");
  keys.add("geometry.generate.axis", shape.axis, choice<Axis>(axis_names()), "The pipe runs along it.")
      .only(shape_is({"pipe"}))
      .otherwise("z");
  keys.add("geometry.generate.width", shape.width, length, "The gap between the walls.")
      .only(shape_is({"slit"}))
      .required();
  keys.add("geometry.generate.normal", shape.axis, choice<Axis>(axis_names()), "The walls face along it.")
      .only(shape_is({"slit"}))
      .otherwise("y");
}

void add_study_keys(KeyList& keys, Case& target) {
  PermeabilityOptions& options = target.permeability;
  keys.add("fluid.viscosity", target.viscosity_pa_s, quantity(Dimension::viscosity),
           "Dynamic; water by default. It only scales the written velocity, and a tracer's.")
      .otherwise("1 mPa s");
  keys.add("permeability.axes", options.axes, choices<Axis>(axis_names(), false), "One flow is solved along each.")
      .otherwise("[x, y, z]");
  keys.add("permeability.boundaries", target.boundaries, choice<Boundaries>({"sealed", "periodic"}),
           "`sealed`: no-slip sides, and a pressure difference between the two end faces. `periodic` wraps all "
           "faces, and with three axes gives the full tensor.")
      .otherwise("sealed");
  keys.add("permeability.tolerance", options.tolerance, tolerance(), "The relative iteration error to reach.")
      .otherwise("0.1 %");
  keys.add("permeability.formation_factor", options.formation_factor, boolean(),
           "Also solve for the formation factor, the relative diffusivity and the tortuosity factor.")
      .otherwise("false");
  keys.add("permeability.pressure_gradient", target.pressure_gradient_pa_m, quantity(Dimension::pressure_gradient),
           "The mean pressure drop per length. It only scales the written fields, and a tracer's flow.")
      .otherwise("1 kPa/m");
}

void add_solver_keys(KeyList& keys, Case& target) {
  SolverOptions& solver = target.permeability.solver;
  keys.add("solver.precision", solver.precision, choice<Precision>({"float16", "float32", "float64"}),
           "How populations are stored. `float32` moves to `float64` if the tolerance needs it. `float16` needs "
           "`accelerate: false`, and its result is marked approximate.")
      .otherwise("float32");
  keys.add("solver.collision", solver.collision, choice<RelaxationModel>({"trt", "bgk"}),
           "With `bgk` the result depends on the relaxation time.")
      .otherwise("trt");
  add_ordering_key(keys, target);
  keys.add("solver.accelerate", solver.accelerate, boolean(),
           "`false` steps plainly: the same answer in many more steps.")
      .otherwise("true");
  keys.add("solver.relaxation_time", solver.relaxation_time, relaxation_time(),
           "In time steps. With `trt` it only changes the number of steps.")
      .otherwise("auto");
  keys.add("solver.max_steps", solver.max_steps, integer(2, 1'000'000'000'000'000),
           "For each axis. A run that reaches it is marked as not converged.")
      .otherwise("100000");
}

void choose_walls(Case& read) {
  const auto is_shape = [&](Shape shape) {
    return !read.geometry.is_image() && !read.particles.is_given() && read.geometry.generated.shape == shape;
  };
  const bool is_exact_by_default = read.particles.is_given() || is_shape(Shape::sphere_array);
  if (read.walls == WallModel::automatic)
    read.walls = is_exact_by_default && !read.sub_volumes.wanted ? WallModel::exact : WallModel::voxels;
  if (read.walls == WallModel::voxels) return;
  if (!is_exact_by_default && !is_shape(Shape::random_pack)) {
    throw InputError(read.where("permeability.walls") + ": only spheres and bodies have exact walls. Remove it.");
  }
  if (read.sub_volumes.wanted) {
    throw InputError(read.where("permeability.walls") +
                     ": sub-volumes are cut from the voxels. Remove one of the two.");
  }
}

}  // namespace

void add_permeability_keys(KeyList& keys, Case& target) {
  Geometry& geometry = target.geometry;
  keys.add("geometry.voxel_size", geometry.voxel_size_m, voxel_size(geometry.voxel_edges_m),
           "The edge of a voxel. An image needs it too, unless the file stores it with its unit. "
           "Unequal edges are resampled to cubes of the shortest.")
      .required({"geometry.generate"});
  add_image_keys(keys, geometry, target.file.parent_path());
  add_plug_keys(keys, geometry.plug);
  add_particle_keys(keys, target);
  add_grey_keys(keys, geometry);
  add_shape_keys(keys, geometry);
  add_padding_keys(keys, geometry.padding);
  add_study_keys(keys, target);
  keys.add("permeability.walls", target.walls, choice<WallModel>({"auto", "exact", "voxels"}),
           "`exact` puts the walls of spheres and bodies where they truly are, and `voxels` on the voxels' faces. "
           "`auto` is `exact` for `spheres`, `surface` and a `sphere_array`, unless there are sub-volumes.")
      .otherwise("auto");
  add_sub_volume_keys(keys, target.sub_volumes);
  add_tracer_keys(keys, target.tracer);
  add_tracer_speed_keys(keys, target.tracer);
  add_solver_keys(keys, target);
  keys.add("output.fields", target.fields, choices<Field>({"velocity", "pressure"}, true),
           "Written for each axis, for ParaView. `[]` writes none, and takes fewer steps.")
      .otherwise("[velocity, pressure]");
  add_layout_key(keys, target);
  add_field_step_keys(keys, target.field_steps);
}

void complete_permeability_case(Case& read) {
  if (read.particles.is_given() && read.geometry.voxel_size_m) {
    throw InputError(read.where("geometry.voxel_size") + ": particles take `spacing` alone. Remove it.");
  }
  if (const auto& edges = read.geometry.voxel_edges_m;
      edges && !read.geometry.is_image() && std::ranges::max(*edges) != read.geometry.voxel_size_m) {
    throw InputError(read.where("geometry.voxel_size") + " gives voxels that are not cubes. Give a shape one length.");
  }
  complete_plug(read);
  complete_grey_labels(read);
  choose_walls(read);
  const SolverOptions& solver = read.permeability.solver;
  if (solver.precision == Precision::float16 && solver.accelerate) {
    throw InputError(read.where("solver.precision") +
                     ": float16 is too coarse for the accelerated method. Use float32, or add `accelerate: false`.");
  }
  if (read.field_steps.need_the_box() && read.field_target.layout == FieldLayout::sparse) {
    throw InputError(read.where("output.layout") +
                     ": `median`, `filter`, `transpose` and `pad` write the whole box. Remove them, or the layout.");
  }
  check_sub_volume_keys(read);
  if (read.boundaries == Boundaries::periodic) refuse_tracer_feed(read, "set `permeability.boundaries` to `sealed`");
  const GeneratedShape& shape = read.geometry.generated;
  if (shape.shape == Shape::sphere_array && std::ranges::count(shape.size, shape.size[kX]) != 3) {
    throw InputError(read.where("geometry.generate.size") + ": a sphere array fills a cube. Give one number.");
  }
}

}  // namespace pumice
