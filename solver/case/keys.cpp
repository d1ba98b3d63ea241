// The keys that several studies share, and the table of the studies.
#include "solver/case/keys.hpp"

#include <fmt/core.h>

#include "platform/errors.hpp"
#include "solver/case/key_list.hpp"

namespace pumice {

using namespace value;

void add_image_keys(KeyList& keys, Geometry& geometry, const std::filesystem::path& case_folder) {
  const Condition image{"geometry.image"};
  ImageFile& file = geometry.image;
  keys.add(
      "geometry.image", file.path, input_file(case_folder),
      "A TIFF stack, a folder of PNG or TIFF slices, or a raw, text, NumPy, MetaImage, NRRD, NIfTI or .vti file; also "
      "packed or in an archive. See [images](images.md).");
  keys.add("geometry.fluid_value", geometry.fluid_value, fluid_value(),
           "The stored values that are fluid; bounds are exclusive. It has no default: without it, the error lists "
           "the image's labels and their shares.")
      .only(image);
  keys.add("geometry.member", file.member, word(),
           "Which file of an archive or array of an .npz or .vti, or a pattern for slices such as `'rock_*.png'`.")
      .only(image);
  keys.add("geometry.size", file.size, box_size(), "A raw or text file needs it. Other formats must agree with it.")
      .only(image);
  keys.add("geometry.type", file.type, choice<ElementType>({kElementTypeNames.begin(), kElementTypeNames.end()}),
           "A raw or text file is `uint8` without it. Other formats must agree with it.")
      .only(image);
  keys.add("geometry.endian", file.endian, choice<Endian>({"little", "big"}), "The byte order of a raw file.")
      .only(image)
      .otherwise("little");
  keys.add("geometry.order", file.order, choice<IndexOrder>({"zyx", "xyz"}),
           "`zyx` is `array[z][y][x]`. Without it, raw and NumPy are `zyx`, and text is `xyz`, as Palabos writes it.")
      .only(image);
  keys.add("geometry.crop.x", geometry.crop[kX], voxel_range(), "The columns to keep.").only(image);
  keys.add("geometry.crop.y", geometry.crop[kY], voxel_range(), "The rows to keep.").only(image);
  keys.add("geometry.crop.z", geometry.crop[kZ], voxel_range(), "The slices to keep.").only(image);
  keys.add("geometry.median", geometry.median, boolean(),
           "Clean a noisy scan with a 3 × 3 × 3 median before `fluid_value` is applied.")
      .only(image)
      .otherwise("false");
}

void add_ordering_key(KeyList& keys, Case& target) {
  keys.add("solver.ordering", target.ordering, choice<Ordering>({"morton", "hilbert"}),
           "The curve along which the cells lie in memory.")
      .otherwise("morton");
}

void add_layout_key(KeyList& keys, Case& target) {
  keys.add("output.layout", target.field_target, choice<FieldLayout>({"auto", "dense", "sparse"}),
           "`dense` is a .vti of the whole box, `sparse` a .vtu of the fluid alone. `auto` is dense unless only "
           "sparse would fit in memory.")
      .otherwise("auto");
}

const std::vector<StudyKeys>& study_keys() {
  static const std::vector<StudyKeys> studies{
      {"permeability", {"image", "spheres", "surface", "generate"}, add_permeability_keys, complete_permeability_case},
      {"flow", {"surface", "image", "generate"}, add_flow_keys, complete_flow_case},
      {"bed", {"spheres", "surface"}, add_bed_keys, complete_bed_case},
  };
  return studies;
}

std::vector<std::string> study_names() {
  std::vector<std::string> names;
  for (const StudyKeys& study : study_keys()) names.emplace_back(study.name);
  return names;
}

std::vector<std::string> KeyList::names(std::string_view section) const {
  if (written_ == nullptr) return {kAnyName};
  std::vector<std::string> names;
  if (const Node* entries = given(*written_, section)) {
    for (const Node& entry : entries->items) {
      if (given(*entries, entry.key) != nullptr) names.push_back(entry.key);
    }
  }
  return names;
}

bool KeyList::is_written_as(Form form, std::string_view path) const {
  if (written_ == nullptr) return true;
  const Node* node = given(*written_, path);
  return (node != nullptr && node->kind == Node::Kind::map) == (form == Form::section);
}

std::vector<std::string> names_under(const std::string& prefix, std::span<const Key> keys) {
  std::vector<std::string> names;
  for (const Key& key : keys) {
    if (!key.path.starts_with(prefix)) continue;
    std::string name = key.path.substr(prefix.size(), key.path.find('.', prefix.size()) - prefix.size());
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  }
  return names;
}

Key study_key(Case& target) {
  KeyList keys(nullptr);
  keys.add("study", target.study, choice<Study>(study_names()), "What to compute.").required();
  return keys.take().front();
}

Study study_named(const std::string& name) {
  Case unused;
  Node node{.kind = Node::Kind::scalar, .text = name};
  const Key key = study_key(unused);
  try {
    key.read(node);
  } catch (const InputError&) {
    throw InputError(fmt::format("There is no study {}. Name one of {}.", quote(node), key.takes));
  }
  return unused.study;
}

std::vector<Key> declare_keys(Case& target, const Node* written) {
  KeyList keys(written);
  keys_of(target.study).add(keys, target);
  keys.add("output.checkpoint_every", target.checkpoint_interval_s, quantity(Dimension::time),
           "By the clock on the wall. See [checkpoints](checkpoints.md).")
      .otherwise("10 min");
  return keys.take();
}

}  // namespace pumice
