// A case as a tree of text, in which every value knows where it was written.
#include "solver/case/tree.hpp"

#include <algorithm>
#include <utility>

namespace pumice {

std::string one_line(const Node& node) {
  if (node.kind == Node::Kind::nothing || node.kind == Node::Kind::scalar) return node.text;
  const bool is_map = node.kind == Node::Kind::map;
  std::string line = is_map ? "{" : "[";
  for (const Node& item : node.items) {
    if (&item != node.items.data()) line += ", ";
    if (is_map) line += item.key + ": ";
    line += one_line(item);
  }
  return line + (is_map ? "}" : "]");
}

const Node* Node::find(std::string_view path) const {
  const std::size_t dot = path.find('.');
  const auto item = std::ranges::find(items, path.substr(0, dot), &Node::key);
  if (kind != Kind::map || item == items.end()) return nullptr;
  return dot == std::string_view::npos ? &*item : item->find(path.substr(dot + 1));
}

Node& Node::make(std::string_view path, const std::string& new_origin) {
  if (kind != Kind::map) assign({.kind = Kind::map, .origin = new_origin});
  const std::size_t dot = path.find('.');
  const std::string name(path.substr(0, dot));
  const auto found = std::ranges::find(items, name, &Node::key);
  Node& item = found != items.end() ? *found : items.emplace_back(Node{.key = name, .origin = new_origin});
  return dot == std::string_view::npos ? item : item.make(path.substr(dot + 1), new_origin);
}

void Node::assign(Node value) {
  value.key = std::move(key);
  *this = std::move(value);
}

const Node* given(const Node& root, std::string_view path) {
  const Node* node = root.find(path);
  return node != nullptr && node->kind == Node::Kind::nothing && node->from_command_line ? nullptr : node;
}

std::string quote(const Node& node) {
  constexpr std::size_t kLongest = 80;
  const std::string line = one_line(node);
  return "`" + (line.size() > kLongest ? line.substr(0, kLongest) + "..." : line) + "`";
}

}  // namespace pumice
