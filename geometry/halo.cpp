// Halos, and those that follow from them.
#include "geometry/halo.hpp"

#include <algorithm>
#include <array>

#include "platform/errors.hpp"
#include "platform/sorting.hpp"

namespace pumice {
namespace {

std::vector<std::uint32_t> groups_among(std::vector<std::uint32_t> groups) {
  sort_without_repeats(groups);
  if (!groups.empty() && groups.back() == kNoGroup) groups.pop_back();
  return groups;
}

template <class T>
std::uint32_t place_in(const std::vector<T>& sorted, T value) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, value) - sorted.begin());
}

// Numbers names without gaps, where some pairs of them stand for the same.
class Renumbering {
 public:
  explicit Renumbering(const std::vector<std::array<std::uint64_t, 2>>& pairs) {
    for (const auto& pair : pairs) paired_.insert(paired_.end(), pair.begin(), pair.end());
    sort_without_repeats(paired_);
    DisjointSets sets(paired_.size());
    for (const auto& [one, other] : pairs) sets.join(place_in(paired_, one), place_in(paired_, other));
    sets_ = std::move(sets).labels();
    for (std::size_t i = 0; i < paired_.size(); ++i)
      (sets_.of_node[i] == first_of_set_.size() ? first_of_set_ : dropped_).push_back(paired_[i]);
  }

  [[nodiscard]] std::size_t dropped() const { return dropped_.size(); }

  [[nodiscard]] std::uint32_t operator()(std::uint64_t name) const {
    if (name == kNoGroup) return kNoGroup;
    if (std::ranges::binary_search(paired_, name)) name = first_of_set_[sets_.of_node[place_in(paired_, name)]];
    return static_cast<std::uint32_t>(name - place_in(dropped_, name));
  }

 private:
  std::vector<std::uint64_t> paired_;
  Labels sets_;
  std::vector<std::uint64_t> first_of_set_;
  std::vector<std::uint64_t> dropped_;
};

}  // namespace

void exchange_with(std::span<const Peer> peers, void* outgoing, void* incoming, std::size_t item_bytes) {
  std::vector<team::Message> sent;
  std::vector<team::Message> received;
  const auto add = [&](std::vector<team::Message>& messages, int process, void*& next, std::size_t items) {
    messages.push_back({process, next, items * item_bytes});
    next = static_cast<std::byte*>(next) + items * item_bytes;
  };
  for (const Peer& peer : peers) {
    add(sent, peer.process, outgoing, peer.sent);
    add(received, peer.process, incoming, peer.received);
  }
  team::send_and_receive(sent, received);
}

std::size_t Halo::ghosts() const {
  std::size_t count = 0;
  for (const Peer& peer : peers) count += peer.received;
  return count;
}

int Halo::owner(std::size_t item) const {
  auto peer = peers.begin();
  for (item -= own; item >= peer->received; ++peer) item -= peer->received;
  return peer->process;
}

Halo divided(const Halo& halo, const std::function<std::uint32_t(std::size_t)>& first) {
  Halo parts{first(halo.own)};
  auto item = halo.sent.begin();
  for (std::size_t ghost = halo.own; const Peer& peer : halo.peers) {
    const std::size_t before = parts.sent.size();
    for (const auto end = item + static_cast<std::ptrdiff_t>(peer.sent); item != end; ++item) {
      for (std::uint32_t part = first(*item), last = first(*item + 1); part < last; ++part) parts.sent.push_back(part);
    }
    parts.peers.push_back({peer.process, parts.sent.size() - before, first(ghost + peer.received) - first(ghost)});
    ghost += peer.received;
  }
  return parts;
}

Halo grouped(const Halo& halo, std::size_t groups, std::span<std::uint32_t> group) {
  halo.refresh(group);
  Halo of_groups{groups};
  auto item = halo.sent.begin();
  for (std::size_t ghost = halo.own; const Peer& peer : halo.peers) {
    std::vector<std::uint32_t> sent(peer.sent);
    for (std::uint32_t& each : sent) each = group[*item++];
    sent = groups_among(std::move(sent));
    const std::span theirs = group.subspan(std::exchange(ghost, ghost + peer.received), peer.received);
    const std::vector<std::uint32_t> received = groups_among({theirs.begin(), theirs.end()});
    for (const std::size_t first = of_groups.held(); std::uint32_t& each : theirs) {
      if (each != kNoGroup) each = static_cast<std::uint32_t>(first + place_in(received, each));
    }
    of_groups.sent.insert(of_groups.sent.end(), sent.begin(), sent.end());
    of_groups.peers.push_back({peer.process, sent.size(), received.size()});
  }
  return of_groups;
}

// A group's name is its place among those of all processes. Only the names that meet in a halo go to everyone.
Labels joined_across_parts(Labels labels, const Halo& halo) {
  if (team::size() == 1) return labels;
  const std::span own = std::span(labels.of_node).first(halo.own);
  const std::span ghosts = std::span(labels.of_node).subspan(halo.own);
  std::size_t own_groups = 0;
  for (const std::uint32_t label : own)
    own_groups = std::max<std::size_t>(own_groups, label == kNoGroup ? 0 : label + 1);
  const team::Share share = team::share_of(own_groups);
  if (share.total >= kNoGroup) throw ResourceError("The sample has too many separate pores. Smooth it, or crop it.");
  std::vector<std::uint64_t> names(ghosts.size());
  halo.fetch([&](std::uint32_t item) { return own[item] == kNoGroup ? kNoGroup : share.first + own[item]; },
             std::span(names));

  std::vector<std::array<std::uint64_t, 2>> pairs;
  for (std::size_t i = 0; i < ghosts.size(); ++i) {
    if (ghosts[i] < own_groups) pairs.push_back({share.first + ghosts[i], names[i]});
  }
  sort_without_repeats(pairs);
  const Renumbering number(team::joined(pairs));
  std::vector<std::uint32_t> of_group(own_groups);
  for (std::size_t group = 0; group < own_groups; ++group) of_group[group] = number(share.first + group);
  for (std::uint32_t& label : own) label = label == kNoGroup ? label : of_group[label];
  std::ranges::transform(names, ghosts.begin(), std::cref(number));
  labels.count = share.total - number.dropped();
  return labels;
}

}  // namespace pumice
