// The keys of a representative-volume series.
#include <fmt/core.h>

#include "solver/case/key_list.hpp"

namespace pumice {
namespace {

constexpr const char* kSubVolumes = "permeability.sub_volumes";

value::Type<std::vector<int>> cube_edges() {
  constexpr std::size_t kMostSizes = 100;
  return {fmt::format("`auto`, or a list of up to {} edges in voxels, each {} or more", kMostSizes, kSmallestSubVolume),
          [](Node& node) {
            std::vector<int> edges;
            if (node.kind == Node::Kind::scalar && std::isalpha(static_cast<unsigned char>(node.text[0])) != 0) {
              value::one_of({"auto"}).parse(node);
              return edges;
            }
            std::vector<Node> items = node.kind == Node::Kind::list ? node.items : std::vector{node};
            if (items.empty() || items.size() > kMostSizes)
              throw InputError(items.empty() ? "is empty" : "is too long");
            for (Node& item : items) {
              edges.push_back(static_cast<int>(value::integer(kSmallestSubVolume, kMaxBoxEdge).parse(item)));
              if (std::ranges::count(edges, edges.back()) > 1) throw InputError("names " + item.text + " twice");
            }
            return edges;
          }};
}

value::Type<bool> automatic_or_none() {
  return {"`auto` or `false`", [](Node& node) {
            return value::one_of({"auto", "true", "yes", "on", "false", "no", "off"}).parse(node) < 4;
          }};
}

}  // namespace

void add_sub_volume_keys(KeyList& keys, SubVolumeOptions& options) {
  if (keys.is_written_as(KeyList::Form::value, kSubVolumes)) {
    keys.add(kSubVolumes, options.wanted, automatic_or_none(),
             "Also solve cubes of several sizes, to find a [representative volume](sub-volumes.md). It may be a "
             "section instead.");
  }
  if (!keys.is_written_as(KeyList::Form::section, kSubVolumes)) return;
  options.wanted = true;
  keys.add("permeability.sub_volumes.sizes", options.edges, cube_edges(),
           "`auto` takes 1/2, 1/3, 1/4, 1/6, 1/8 and 1/12 of the shortest edge, down to 16 voxels.")
      .otherwise("auto");
  keys.add("permeability.sub_volumes.count", options.count, value::integer(1, 10'000),
           "Cubes of each size. There are fewer where fewer fit side by side.")
      .otherwise("27");
  keys.add("permeability.sub_volumes.scatter", options.scatter, value::fraction(),
           "A size is representative if the standard deviation is under this share of the mean.")
      .otherwise("10 %");
}

void check_sub_volume_keys(const Case& read) {
  if (read.sub_volumes.wanted && !read.geometry.padding.adds_nothing()) {
    throw InputError(read.where(kSubVolumes) + " does not go with geometry.pad. Remove one of the two.");
  }
}

}  // namespace pumice
