// The items of other processes that this one keeps copies of. Such ghosts follow its own items in an array, by their
// process, and each process's in that one's order.
#pragma once

#include <vector>

#include "geometry/graph.hpp"
#include "platform/team.hpp"

namespace pumice {

struct Peer {
  int process;
  std::size_t sent;
  std::size_t received;
};

// Sends each peer its run of `outgoing`, and fills its run of `incoming`.
void exchange_with(std::span<const Peer> peers, void* outgoing, void* incoming, std::size_t item_bytes);

struct Halo {
  std::size_t own = 0;
  std::vector<Peer> peers{};
  std::vector<std::uint32_t> sent{};  // the own items that are ghosts of the first peer, then of the next

  [[nodiscard]] std::size_t ghosts() const;
  [[nodiscard]] std::size_t held() const { return own + ghosts(); }

  // The process that owns a ghost.
  [[nodiscard]] int owner(std::size_t item) const;

  // Asks the owners for value_of(item) of each ghost.
  template <class T, class ValueOf>
  void fetch(const ValueOf& value_of, std::span<T> of_ghosts) const {
    HostArray<T> outgoing(sent.size());
    for (std::size_t i = 0; i < sent.size(); ++i) outgoing[i] = value_of(sent[i]);
    exchange_with(peers, outgoing.data(), of_ghosts.data(), sizeof(T));
  }

  // Brings the ghosts of an array up to date.
  template <class Values>
  void refresh(Values&& values) const {
    fetch([&](std::uint32_t item) { return values[item]; }, std::span(values).subspan(own));
  }
};

// The halo of the parts of items, where item i has those from first(i) to before first(i + 1).
Halo divided(const Halo& halo, const std::function<std::uint32_t(std::size_t)>& first);

// The halo of groups of a process's own items, of which it has so many. `group` has room for the ghosts, and gets
// theirs. An item may have kNoGroup.
inline constexpr std::uint32_t kNoGroup = 0xffffffff;
Halo grouped(const Halo& halo, std::size_t groups, std::span<std::uint32_t> group);

// From labels of the items that each process holds, to those of all: groups that share an item become one, and are
// numbered as one process would. Items with kNoGroup keep that.
Labels joined_across_parts(Labels labels, const Halo& halo);

}  // namespace pumice
