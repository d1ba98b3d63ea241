// Cases from Python's values, and their keys.
#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "solver/case/keys.hpp"
#include "solver/case/yaml.hpp"
#include "solver/python/arrays.hpp"

namespace pumice::python {
namespace {

// Stands in messages where a file's name and line would.
constexpr const char* kCall = "the call";

// Text stays text: it is never read as YAML.
class TreeFromPython {
 public:
  Node node_of(nb::handle value, std::size_t depth = 0) {
    if (++values_ > kMaxCaseValues || depth > kMaxCaseDepth) {
      throw InputError(fmt::format("{}: this is too large for a case, which may hold {} values, {} levels deep.", kCall,
                                   kMaxCaseValues, kMaxCaseDepth));
    }
    Node node{.origin = kCall};
    if (value.is_none()) return node;
    if (nb::isinstance(value, kinds_.attr("Mapping"))) {
      node.kind = Node::Kind::map;
      for (const nb::handle key : value) {
        // A key that is None is left out, as a keyword is.
        if (!value[key].is_none()) node.items.emplace_back(node_of(value[key], depth + 1)).key = text_of(key);
      }
    } else if (is_list(value)) {
      node.kind = Node::Kind::list;
      for (const nb::handle item : value) node.items.push_back(node_of(item, depth + 1));
    } else {
      node.kind = Node::Kind::scalar;
      node.text = text_of(value);
    }
    return node;
  }

 private:
  // As the bytes that a file's name would have.
  static std::string text_of(nb::handle value) {
    std::filesystem::path text;
    if (nb::try_cast(nb::str(value), text)) return text;
    throw InputError(fmt::format("{}: {} is not text that a case can hold.", kCall, nb::repr(value).c_str()));
  }

  [[nodiscard]] bool is_list(nb::handle value) const {
    return nb::isinstance(value, kinds_.attr("Collection")) && !nb::isinstance<nb::str>(value) &&
           !nb::getattr(value, "ndim", nb::none()).equal(nb::int_(0));
  }

  nb::module_ kinds_ = nb::module_::import_("collections.abc");
  std::size_t values_ = 0;
};

// Each setting is (key.path, value).
HeldCase make_case(const std::optional<std::filesystem::path>& file, const nb::list& settings, nb::handle image) {
  HeldCase held{nullptr, {file.value_or(kCall), file ? read_yaml(*file) : Node{}}};
  for (const nb::handle setting : settings) {
    held.source.settings.push_back({nb::cast<std::string>(setting[0]), TreeFromPython().node_of(setting[1])});
  }
  if (!image.is_none()) {
    held.image = std::make_unique<BorrowedArray>(image);
    held.source.image = &held.image->view();
  }
  return held;
}

// On one line, as it would be typed after --set.
nb::str in_flow_style(nb::handle value) {
  if (value.is_none()) return to_str("null");
  const std::string list = to_yaml({.kind = Node::Kind::list, .items = {TreeFromPython().node_of(value)}});
  return to_str(list.substr(1, list.rfind(']') - 1));
}

nb::list declared_keys(const std::string& study) {
  Case unused;
  unused.study = study_named(study);
  nb::list rows;
  for (const Key& key : declare_keys(unused)) {
    rows.append(nb::make_tuple(key.path, key.takes, key.default_yaml, key.meaning));
  }
  return rows;
}

nb::str commented_case(const std::string& study, const std::optional<std::filesystem::path>& geometry,
                       const std::optional<std::string>& unit) {
  return to_str(new_case(study_named(study), {geometry.value_or(""), unit}));
}

}  // namespace

void bind_cases(nb::module_& module) {
  const nb::class_<HeldCase> held(module, "Case");
  module.def("make_case", make_case, nb::arg().none(), nb::arg(), nb::arg().none());
  module.def("to_yaml", in_flow_style, nb::arg().none());
  module.def("keys", declared_keys);
  module.def("new_case", commented_case, nb::arg(), nb::arg().none(), nb::arg().none());
}

}  // namespace pumice::python
