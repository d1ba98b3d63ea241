// Slabs of planes, and fetching those of other processes.
#include "geometry/slabs.hpp"

#include <algorithm>
#include <cstring>

#include "geometry/brick.hpp"
#include "platform/team.hpp"

namespace pumice {
namespace {

std::int64_t layers_of(int planes) { return (planes + kBrickEdge - 1) / kBrickEdge; }

}  // namespace

Slab slab_of(int process, int planes) {
  const auto start = [&](int rank) {
    return std::min(static_cast<int>(layers_of(planes) * rank / team::size()) * kBrickEdge, planes);
  };
  return {start(process), start(process + 1)};
}

Slab own_slab(int planes) { return slab_of(team::rank(), planes); }

int owner_of_plane(int plane, int planes) {
  return static_cast<int>((std::int64_t{plane / kBrickEdge + 1} * team::size() - 1) / layers_of(planes));
}

std::vector<int> planes_around(const Slab& slab, int margin, int planes, bool wraps) {
  std::vector<int> around;
  for (int z = slab.first - margin; slab.count() > 0 && z < slab.last + margin; ++z) {
    if (wraps || (z >= 0 && z < planes)) around.push_back((z % planes + planes) % planes);
  }
  return around;
}

void fetch_planes(int planes, std::size_t plane_bytes, const std::function<const void*(int)>& own_plane,
                  std::span<const int> wanted, void* copies) {
  std::vector<std::vector<int>> requests(team::size());
  std::vector<team::Message> received;
  for (auto* next = static_cast<std::byte*>(copies); const int plane : wanted) {
    if (const int owner = owner_of_plane(plane, planes); owner == team::rank()) {
      std::memcpy(next, own_plane(plane), plane_bytes);
    } else {
      requests[owner].push_back(plane);
      received.push_back({owner, next, plane_bytes});
    }
    next += plane_bytes;
  }
  std::vector<team::Message> sent;
  for (int process = 0; const std::vector<int>& asked : team::trade(std::move(requests))) {
    for (const int plane : asked) sent.push_back({process, const_cast<void*>(own_plane(plane)), plane_bytes});
    ++process;
  }
  team::send_and_receive(sent, received);
}

}  // namespace pumice
