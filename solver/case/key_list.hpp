// How a study declares its keys.
#pragma once

#include "solver/case/keys.hpp"
#include "solver/case/values.hpp"

namespace pumice {

class KeyList {
 public:
  enum class Form : std::uint8_t { value, section };

  explicit KeyList(const Node* written) : written_(written) {}

  // The calls that follow `add` refer to the key that it added.
  template <class Member, class T>
  KeyList& add(std::string path, Member& member, const value::Type<T>& type, const char* meaning) {
    keys_.push_back({std::move(path), type.takes, [&member, parse = type.parse](Node& node) { member = parse(node); },
                     meaning, type.form});
    return *this;
  }
  KeyList& only(Condition condition) {
    keys_.back().applies = std::move(condition);
    return *this;
  }
  void required(Condition condition = {}) { keys_.back().required = std::move(condition); }
  void otherwise(const char* yaml) { keys_.back().default_yaml = yaml; }

  // Makes an entry for each name that the user gives in a section, and calls declare(path, entry) for it.
  template <class Entry, class Declare>
  void add_named(const std::string& section, std::vector<Entry>& entries, const Declare& declare) {
    for (const std::string& name : names(section)) entries.emplace_back().name = name;
    for (Entry& entry : entries) declare(section + '.' + entry.name, entry);
  }

  // For a key that takes either one value or a section of keys.
  [[nodiscard]] bool is_written_as(Form form, std::string_view path) const;

  std::vector<Key> take() { return std::move(keys_); }

 private:
  [[nodiscard]] std::vector<std::string> names(std::string_view section) const;

  const Node* written_;
  std::vector<Key> keys_;
};

void add_image_keys(KeyList& keys, Geometry& geometry, const std::filesystem::path& case_folder);
void add_particle_keys(KeyList& keys, Case& target);
void add_ordering_key(KeyList& keys, Case& target);
void add_flow_precision_key(KeyList& keys, Precision& member);
void add_lattice_speed_key(KeyList& keys, double& member);
void add_layout_key(KeyList& keys, Case& target);
void add_tracer_keys(KeyList& keys, TracerCase& tracer);
void add_tracer_speed_keys(KeyList& keys, TracerCase& tracer);

// For a flow with no inlet: throws InputError for a key of the tracer that needs one. `cure` follows "Remove it, or".
void refuse_tracer_feed(const Case& read, const char* cure);

struct StudyKeys {
  const char* name;
  std::vector<std::string> geometries;  // a case has exactly one of these keys under `geometry`
  void (*add)(KeyList& keys, Case& target);
  // Once all are read: refuses keys that contradict each other, and fills in defaults that depend on others.
  void (*complete)(Case& read);
};

// In the order of `Study`.
const std::vector<StudyKeys>& study_keys();
inline const StudyKeys& keys_of(Study study) { return study_keys().at(static_cast<std::size_t>(study)); }

void add_permeability_keys(KeyList& keys, Case& target);
void complete_permeability_case(Case& read);
void add_sub_volume_keys(KeyList& keys, SubVolumeOptions& options);
void check_sub_volume_keys(const Case& read);
void add_plug_keys(KeyList& keys, Plug& plug);
void complete_plug(Case& read);
void add_grey_keys(KeyList& keys, Geometry& geometry);
void complete_grey_labels(Case& read);
void add_flow_keys(KeyList& keys, Case& target);
void complete_flow_case(Case& read);
void add_bed_keys(KeyList& keys, Case& target);
void complete_bed_case(Case& read);

}  // namespace pumice
