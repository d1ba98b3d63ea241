// The pieces arrive in the order of the curve, and their values after them in the same order.
#include "solver/output/vtk/slab_fields.hpp"

#include <algorithm>

#include "platform/threads.hpp"

namespace pumice {
namespace {

std::vector<std::vector<PieceIndex>> pieces_by_process(const Cells& cells, int layer, int layers) {
  const int planes = cells.box()[kZ];
  std::vector<int> taker(planes, -1);
  for (int process = 0; process < team::size(); ++process) {
    const auto [first, last] = layer_of(process, layer, layers, planes);
    std::fill(taker.begin() + first, taker.begin() + last, process);
  }
  std::vector<std::vector<PieceIndex>> lists(team::size());
  for (PieceIndex p = 0; p < cells.pieces().size(); ++p) {
    if (const int process = taker[cells.pieces()[p].origin[kZ]]; process >= 0) lists[process].push_back(p);
  }
  return lists;
}

// Each process gets what append(piece, list) adds for the pieces that are listed for it.
template <class T, class Append>
HostArray<T> moved(const Cells& cells, const std::vector<std::vector<PieceIndex>>& sent, std::size_t most_each,
                   const Append& append) {
  std::vector<HostArray<T>> lists(sent.size());
  parallel_for(lists.size(), 1, [&](std::size_t process) {
    std::size_t count = 0;
    for (const PieceIndex p : sent[process]) count += cells.pieces()[p].cell_count();
    lists[process].reserve(most_each * count);
    for (const PieceIndex p : sent[process]) append(cells.pieces()[p], lists[process]);
  });
  lists = team::trade(std::move(lists));
  std::size_t count = 0;
  for (const HostArray<T>& list : lists) count += list.size();
  HostArray<T> all;
  all.reserve(count);
  for (HostArray<T>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
    list = HostArray<T>();
  }
  return all;
}

Cells cells_in(const Slab& planes, const Cells& cells, const std::vector<std::vector<PieceIndex>>& sent) {
  HostArray<Piece> pieces =
      moved<Piece>(cells, sent, 0, [](const Piece& piece, HostArray<Piece>& list) { list.push_back(piece); });
  for (Piece& piece : pieces) piece.origin[kZ] -= planes.first;
  return {{cells.box()[kX], cells.box()[kY], planes.count()}, std::move(pieces)};
}

}  // namespace

Slab layer_of(int process, int layer, int layers, int planes) {
  const Slab slab = slab_of(process, planes);
  const int bricks = (slab.count() + kBrickEdge - 1) / kBrickEdge;
  const auto start = [&](int index) { return std::min(slab.first + bricks * index / layers * kBrickEdge, slab.last); };
  return {start(layer), start(layer + 1)};
}

SlabFields::SlabFields(const Cells& cells, std::span<const CellArray> arrays, int layer, int layers)
    : planes_(layer_of(team::rank(), layer, layers, cells.box()[kZ])),
      sent_(pieces_by_process(cells, layer, layers)),
      cells_(cells_in(planes_, cells, sent_)) {
  for (const CellArray& array : arrays) {
    const std::size_t components = array.components;
    const auto move = [&]<class Real>(const Real* values) {
      HostArray<Real> arrived = moved<Real>(cells, sent_, components, [&](const Piece& piece, HostArray<Real>& list) {
        const std::size_t count = piece.cell_count();
        list.resize(list.size() + count * components);
        for (std::size_t i = 0; i < count; ++i) {
          std::copy_n(values + (piece.first_cell + i) * array.stride, components,
                      &list[list.size() - (count - i) * components]);
        }
      });
      arrays_.push_back({array.name, arrived.data(), array.components, components, array.scale});
      values_.emplace_back(std::move(arrived));
    };
    std::visit(move, array.values);
  }
}

}  // namespace pumice
