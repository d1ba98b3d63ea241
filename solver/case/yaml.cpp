// YAML text to a tree, and back. The tree is built from the parser's events, which alone show duplicates and aliases.
#include "solver/case/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>

#include "platform/errors.hpp"

namespace pumice {
namespace {

using Kind = Node::Kind;
using OriginOfLine = std::function<std::string(int)>;  // lines count from 1

// Text that was copied from a web page has these. They look like spaces, and to YAML are letters.
constexpr std::string_view kNoBreakSpace = "\u00a0";
constexpr const char* kHasNoBreakSpace = ": the line has a no-break space. Type its spaces again.";

// Copies the keys of a map, or of a list of maps, that `map` lacks.
void merge(Node& map, const Node& source) {
  if (source.kind != Kind::map && source.kind != Kind::list) {
    throw InputError(source.origin + ": `<<` takes the alias of a section, such as `<<: *name`.");
  }
  for (const Node& item : source.items) {
    if (source.kind == Kind::list) {
      merge(map, item);
    } else if (map.find(item.key) == nullptr) {
      map.items.push_back(item);
    }
  }
}

// Turns items that alternate between key and value into keyed items.
void pair_up(Node& map) {
  std::vector<Node> halves = std::exchange(map.items, {});
  std::map<std::string, const Node*> seen;
  const Node* merged = nullptr;
  for (std::size_t i = 0; i + 1 < halves.size(); i += 2) {
    const Node& key = halves[i];
    Node& value = halves[i + 1];
    if (key.kind != Kind::scalar) throw InputError(key.origin + ": a key must be a word, as in `key: value`.");
    if (key.text.find(kNoBreakSpace) != std::string::npos) throw InputError(key.origin + kHasNoBreakSpace);
    if (const auto [first, is_new] = seen.emplace(key.text, &key); !is_new) {
      throw InputError(fmt::format("{}: the key {} is given twice (first at {}). Keep one of them.", key.origin,
                                   quote(key), first->second->origin));
    }
    value.key = key.text;
    value.origin = key.origin;
    if (key.text == "<<") {
      merged = &value;
    } else {
      map.items.push_back(std::move(value));
    }
  }
  if (merged != nullptr) merge(map, *merged);
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(OriginOfLine origin_of_line) : origin_of_line_(std::move(origin_of_line)) {}

  Node take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma yaml-cpp starts empty documents for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "stray character");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({.origin = origin(mark)}, anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::string text = value.substr(0, value.find_last_not_of(" \t\n") + 1);
    add({.kind = Kind::scalar, .text = text, .origin = origin(mark)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw InputError(origin(mark) + ": an alias stands inside itself. Remove it.");
    Node copy = found->second;
    copy.origin = origin(mark);
    charge_items(copy, open_.size());
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::map, mark, anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  std::string origin(const YAML::Mark& mark) const { return origin_of_line_(mark.line + 1); }

  void charge(const Node& node, std::size_t depth) {
    bytes_ += node.key.size() + node.text.size();
    if (++values_ <= kMaxCaseValues && bytes_ <= kMaxCaseBytes && depth <= kMaxCaseDepth) return;
    throw InputError(
        fmt::format("{}: this is too large for a case. With its aliases expanded it may hold {} values and {} bytes, "
                    "{} levels deep.",
                    node.origin, kMaxCaseValues, kMaxCaseBytes, kMaxCaseDepth));
  }

  void charge_items(const Node& node, std::size_t depth) {
    for (const Node& item : node.items) {
      charge(item, depth + 1);
      charge_items(item, depth + 1);
    }
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.emplace_back(Node{.kind = kind, .origin = origin(mark)}, anchor);
    charge(open_.back().first, open_.size());
  }

  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    if (node.kind == Kind::map) pair_up(node);
    place(std::move(node), anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    charge(node, open_.size());
    place(std::move(node), anchor);
  }

  void place(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (!open_.empty()) {
      open_.back().first.items.push_back(std::move(node));
    } else if (root_.kind == Kind::nothing) {
      root_ = std::move(node);
    } else if (node.kind != Kind::nothing) {
      throw InputError(node.origin + ": a second document starts here. Keep one case in a file, and check the indent.");
    }
  }

  OriginOfLine origin_of_line_;
  Node root_;
  std::vector<std::pair<Node, YAML::anchor_t>> open_;  // the lists and maps that have begun
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
  int document_start_ = -1;
};

// For blanks that cannot be seen, yaml-cpp's own message names another cause.
void refuse_odd_blanks(const std::string& text, const OriginOfLine& origin_of_line) {
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    line = line.substr(0, line.find('#'));
    const std::size_t start = line.find_first_not_of(" \t\r");
    if (start == std::string::npos) continue;
    if (line.find('\t') < start) {
      throw InputError(origin_of_line(number) + ": the line is indented with a tab, which YAML forbids. Use spaces.");
    }
    const std::string key_and_gap = line.substr(0, std::min(line.find(':'), line.size()) + 1 + kNoBreakSpace.size());
    if (key_and_gap.find(kNoBreakSpace) != std::string::npos)
      throw InputError(origin_of_line(number) + kHasNoBreakSpace);
  }
}

Node parse(const std::string& text, const OriginOfLine& origin_of_line) {
  std::istringstream stream(text);
  TreeBuilder builder(origin_of_line);
  try {
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
    }
  } catch (const YAML::Exception& error) {
    refuse_odd_blanks(text, origin_of_line);
    throw InputError(fmt::format("{}: this is not valid YAML ({}). Check the indent, colons, brackets and quotes.",
                                 origin_of_line(error.mark.line + 1), error.msg));
  }
  return builder.take_root();
}

// A carriage return alone ends a line in YAML, but not in yaml-cpp, where a comment would swallow the lines after it.
void end_lines_with_newlines(std::string& text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
}

void emit(YAML::Emitter& out, const Node& node) {
  if (node.kind == Kind::map) {
    out << YAML::BeginMap;
    for (const Node& item : node.items) emit(out << YAML::Key << item.key << YAML::Value, item);
    out << YAML::EndMap;
  } else if (node.kind == Kind::list) {
    out << YAML::Flow << YAML::BeginSeq;
    for (const Node& item : node.items) emit(out, item);
    out << YAML::EndSeq;
  } else {
    out << node.text;
  }
}

}  // namespace

Node read_yaml(const std::filesystem::path& file) {
  const std::string name = file.string();
  std::string text(kMaxCaseBytes + 1, '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in || in.read(text.data(), std::ssize(text)).bad()) {
    throw InputError(fmt::format("{}: cannot read the case ({}). Check the path.", name, std::strerror(errno)));
  }
  text.resize(in.gcount());
  const bool is_utf16 = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
  if (text.size() > kMaxCaseBytes || (!is_utf16 && text.find('\0') != std::string::npos)) {
    throw InputError(fmt::format(
        "{}: a case is YAML text of at most {} bytes. An image goes under its `geometry.image`.", name, kMaxCaseBytes));
  }
  if (!is_utf16) end_lines_with_newlines(text);
  return parse(text, [&](int line) { return fmt::format("{}, line {}", name, line); });
}

Node parse_yaml(const std::string& text, const std::string& origin) {
  return parse(text, [&](int /*line*/) { return origin; });
}

std::string to_yaml(const Node& root) {
  YAML::Emitter out;
  emit(out, root);
  return std::string(out.c_str()) + '\n';
}

std::string yaml_scalar(const std::string& text) {
  const std::string list = to_yaml({.kind = Kind::list, .items = {{Kind::scalar, text}}});
  return list.substr(1, list.rfind(']') - 1);
}

}  // namespace pumice
