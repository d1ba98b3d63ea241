// The exact solve on the multigrid's coarsest level, by sparse Cholesky factors.
#include "solver/steady/dense_inverse.hpp"

#include <Eigen/SparseCholesky>

#include "platform/threads.hpp"

namespace pumice {

template <class Real>
HostArray<Real> dense_inverse(const Graph& graph, std::span<const float> anchors, Rows rows, std::size_t row_length) {
  const auto nodes = static_cast<int>(graph.node_count());
  const Labels parts = connected_components(graph);
  std::vector<double> part_size(parts.count);
  std::vector<bool> floating(parts.count, true);  // a part with no anchor is known only up to a constant
  for (int node = 0; node < nodes; ++node) {
    ++part_size[parts.of_node[node]];
    if (anchors[node] > 0) floating[parts.of_node[node]] = false;
  }

  std::vector<Eigen::Triplet<double>> entries;
  std::vector<bool> needs_pin = floating;
  for (int node = 0; node < nodes; ++node) {
    entries.emplace_back(node, node, needs_pin[parts.of_node[node]] ? 1 : anchors[node]);
    needs_pin[parts.of_node[node]] = false;
    for (const Edge& edge : graph.row(node)) {
      // Each edge is taken from one end, since rounding may leave its two copies unequal.
      if (const auto other = static_cast<int>(edge.to); other < node) {
        entries.insert(entries.end(),
                       {{node, node, edge.weight}, {other, other, edge.weight}, {node, other, -edge.weight}});
      }
    }
  }
  Eigen::SparseMatrix<double> lower(nodes, nodes);
  lower.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors(lower);

  HostArray<Real> inverse(rows.count * row_length);
  parallel_for(rows.count, 16, [&](std::size_t index) {
    const std::size_t row = rows.first + index;
    const std::uint32_t part = parts.of_node[row];
    const auto centred = [&](Eigen::VectorXd values) {
      if (!floating[part]) return values;
      const double mean = values.sum() / part_size[part];
      for (int node = 0; node < nodes; ++node) values[node] -= parts.of_node[node] == part ? mean : 0;
      return values;
    };
    const Eigen::VectorXd x = centred(factors.solve(centred(Eigen::VectorXd::Unit(nodes, static_cast<int>(row)))));
    Real* const values = &inverse[index * row_length];
    std::fill(std::copy_n(x.data(), nodes, values), values + row_length, 0);
  });
  return inverse;
}

template HostArray<float> dense_inverse(const Graph&, std::span<const float>, Rows, std::size_t);
template HostArray<double> dense_inverse(const Graph&, std::span<const float>, Rows, std::size_t);

}  // namespace pumice
