// A case as a tree of text, in which every value knows where it was written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pumice {

struct Node {
  enum class Kind : std::uint8_t { nothing, scalar, list, map };

  Kind kind = Kind::nothing;
  std::string text{};         // of a scalar
  std::vector<Node> items{};  // of a list or a map
  std::string key{};          // of an item in a map
  std::string origin{};       // for messages: "rock.yaml, line 4"
  bool from_command_line = false;
  bool is_default = false;

  // The node at a path such as "geometry.crop.x", or null.
  [[nodiscard]] const Node* find(std::string_view path) const;

  // The same, but makes it, and turns whatever lies on the way into maps. New nodes take `new_origin`.
  Node& make(std::string_view path, const std::string& new_origin = {});

  // Takes another node's value and origin, and keeps its own key.
  void assign(Node value);
};

// The same as `find`, but null too where `--set key=null` has taken the key away.
const Node* given(const Node& root, std::string_view path);

// As YAML in flow style. Checkpoints hold this text of each value and compare it, so it must stay as it is.
std::string one_line(const Node& node);

// The same for a message, cut short if it is long.
std::string quote(const Node& node);

}  // namespace pumice
