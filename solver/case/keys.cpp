// The keys of a case, each declared once.
#include "solver/case/keys.hpp"

#include "solver/case/values.hpp"

namespace pumice {
namespace {

using namespace value;

class KeyList {
 public:
  // The calls that follow `add` refer to the key that it added.
  template <class Member, class T>
  KeyList& add(const char* path, Member& member, const Type<T>& type, const char* meaning) {
    keys_.push_back({path, type.takes, [&member, parse = type.parse](Node& node) { member = parse(node); }, meaning});
    return *this;
  }
  KeyList& only(Condition condition) {
    keys_.back().applies = std::move(condition);
    return *this;
  }
  void required(Condition condition = {}) { keys_.back().required = std::move(condition); }
  void otherwise(const char* yaml) { keys_.back().default_yaml = yaml; }

  std::vector<Key> take() { return std::move(keys_); }

 private:
  std::vector<Key> keys_;
};

std::vector<std::string> axis_names() { return {axis_name(kX), axis_name(kY), axis_name(kZ)}; }

void add_image_keys(KeyList& keys, Geometry& geometry, const std::filesystem::path& case_folder) {
  const Condition image{"geometry.image"};
  ImageFile& file = geometry.image;
  keys.add("geometry.image", file.path, input_file(case_folder),
           "A TIFF stack, or a raw, NumPy, MetaImage or .vti file; also inside .gz, .zip, .npz or .tar.gz.");
  keys.add("geometry.voxel_size", geometry.voxel_size_m, voxel_size(),
           "The edge of a voxel. An image needs it too, unless the file stores it with its unit.")
      .required({"geometry.generate"});
  keys.add("geometry.fluid_value", geometry.fluid_value, fluid_value(),
           "The stored values that are pores; bounds are exclusive. It has no default: without it, the error lists "
           "the image's labels and their shares.")
      .only(image);
  keys.add("geometry.member", file.member, word(),
           "Which file of an archive, or array of an .npz or .vti, if it has several.")
      .only(image);
  keys.add("geometry.size", file.size, box_size(), "A raw file needs it. Other formats must agree with it.")
      .only(image);
  keys.add("geometry.type", file.type, choice<ElementType>({kElementTypeNames.begin(), kElementTypeNames.end()}),
           "A raw file is `uint8` without it. Other formats must agree with it.")
      .only(image);
  keys.add("geometry.endian", file.endian, choice<Endian>({"little", "big"}), "The byte order of a raw file.")
      .only(image)
      .otherwise("little");
  keys.add("geometry.order", file.order, choice<IndexOrder>({"zyx", "xyz"}),
           "How a raw or NumPy array is indexed: `zyx` is `array[z][y][x]`.")
      .only(image)
      .otherwise("zyx");
  keys.add("geometry.crop.x", geometry.crop[kX], voxel_range(), "The columns to keep.").only(image);
  keys.add("geometry.crop.y", geometry.crop[kY], voxel_range(), "The rows to keep.").only(image);
  keys.add("geometry.crop.z", geometry.crop[kZ], voxel_range(), "The slices to keep.").only(image);
  keys.add("geometry.median", geometry.median, boolean(),
           "Clean a noisy scan with a 3 × 3 × 3 median before `fluid_value` is applied.")
      .only(image)
      .otherwise("false");
}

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

void add_permeability_keys(KeyList& keys, Case& target) {
  PermeabilityOptions& options = target.permeability;
  keys.add("fluid.viscosity", target.viscosity_pa_s, quantity(Dimension::viscosity),
           "Dynamic; water by default. It only scales the written velocity.")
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
           "The mean pressure drop per length. It only scales the written fields.")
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
  keys.add("solver.ordering", target.ordering, choice<Ordering>({"morton", "hilbert"}),
           "The curve along which the cells lie in memory.")
      .otherwise("morton");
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

}  // namespace

std::vector<Key> declare_keys(Case& target) {
  KeyList keys;
  keys.add("study", target.study, choice<Study>({"permeability"}), "What to compute.").required();
  add_image_keys(keys, target.geometry, target.file.parent_path());
  add_shape_keys(keys, target.geometry);
  add_padding_keys(keys, target.geometry.padding);
  add_permeability_keys(keys, target);
  add_solver_keys(keys, target);
  keys.add("output.fields", target.fields, choices<Field>({"velocity", "pressure"}, true),
           "Written for each axis, for ParaView. `[]` writes none, and takes fewer steps.")
      .otherwise("[velocity, pressure]");
  keys.add("output.layout", target.field_layout, choice<FieldLayout>({"auto", "dense", "sparse"}),
           "`dense` is a .vti of the whole box, `sparse` a .vtu of the pores alone. `auto` is dense unless only "
           "sparse would fit in memory.")
      .otherwise("auto");
  add_field_step_keys(keys, target.field_steps);
  return keys.take();
}

}  // namespace pumice
