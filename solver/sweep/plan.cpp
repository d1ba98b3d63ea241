// Which runs a sweep has: the product of its varied keys, of which paired ones advance together.
#include "solver/sweep/plan.hpp"

#include <fmt/format.h>

#include <numeric>

#include "solver/case/yaml.hpp"
#include "solver/sweep/request.hpp"

namespace pumice {
namespace {

// For each variation, the first of those that it is paired with, or itself.
std::vector<std::size_t> leaders_of(const SweepRequest& request) {
  const std::vector<Variation>& all = request.variations;
  std::vector<std::size_t> leaders(all.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  for (const PairedKeys& pair : request.pairs) {
    if (pair.paths.size() < 2 && !pair.is_in_case) {
      throw InputError(pair.origin + ": a pair takes two keys or more, with commas between them.");
    }
    std::optional<std::size_t> first;
    for (const std::string& path : pair.paths) {
      const std::size_t index = std::ranges::find(all, path, &Variation::path) - all.begin();
      if (index == all.size()) {
        throw InputError(fmt::format("{}: `{}` is not varied. Pair only keys that are.", pair.origin, path));
      }
      if (!first) first = index;
      if (all[*first].values.size() != all[index].values.size()) {
        throw InputError(fmt::format("{}: {} has {} values, and {} has {}. Paired keys need as many each.", pair.origin,
                                     all[*first].path, all[*first].values.size(), path, all[index].values.size()));
      }
      const auto [low, high] = std::minmax({leaders[*first], leaders[index]});
      std::ranges::replace(leaders, high, low);
    }
  }
  return leaders;
}

// What a change of the key costs, from the dearest: reading a file, preparing the geometry, or only the run.
enum class Cost : std::uint8_t { file, geometry, run };

Cost cost_of(const Variation& variation) {
  const std::string& path = variation.path;
  if (path == "geometry" || path == "geometry.member" || (path.starts_with("geometry.") && variation.is_file))
    return Cost::file;
  const bool shapes = path.starts_with("geometry.") || path.ends_with(".extension") || path == "permeability" ||
                      path == "permeability.axes" || path == "permeability.boundaries" || path == "solver.ordering";
  return shapes ? Cost::geometry : Cost::run;
}

}  // namespace

SweepPlan::SweepPlan(const SweepOptions& options) {
  SweepRequest request = read_request(options);
  if (request.variations.empty()) {
    throw InputError(options.case_file.string() +
                     ": nothing is varied. Add --vary key.path=a,b,c, or a `sweep` section to the case.");
  }
  const std::vector<std::size_t> leaders = leaders_of(request);
  source_ = std::move(request.source);
  variations_ = std::move(request.variations);
  plots_ = std::move(request.plots);
  count_rows(leaders);
}

void SweepPlan::count_rows(const std::vector<std::size_t>& leaders) {
  std::vector<std::size_t> counts;
  double product = 1;
  for (std::size_t i = 0; i < leaders.size(); ++i) {
    if (leaders[i] == i) product *= static_cast<double>(counts.emplace_back(variations_[i].values.size()));
  }
  if (product > kMaxSweepRuns) {
    throw InputError(fmt::format("{}: the sweep has {} = {:g} runs, and may have {}. Take fewer values, or pair keys.",
                                 source_.file.string(), fmt::join(counts, " x "), product, kMaxSweepRuns));
  }
  rows_ = static_cast<std::size_t>(product);
  for (std::size_t i = 0, stride = rows_; i < leaders.size(); ++i) {
    if (leaders[i] == i) stride /= variations_[i].values.size();
    strides_.push_back(leaders[i] == i ? stride : strides_[leaders[i]]);
  }
}

std::size_t SweepPlan::index_of(std::size_t variation, std::size_t row) const {
  return row / strides_[variation] % variations_[variation].values.size();
}

std::vector<std::string> SweepPlan::keys() const {
  std::vector<std::string> paths(variations_.size());
  std::ranges::transform(variations_, paths.begin(), &Variation::path);
  return paths;
}

std::string SweepPlan::shared_yaml() const {
  Node shared = source_.written;
  const auto put = [&](const std::string& path, const char* text) {
    shared.make(path).assign({Node::Kind::scalar, text});
  };
  for (const auto& [path, value] : source_.settings) {
    shared.make(path).assign(value);
    if (value.kind == Node::Kind::nothing) put(path, "(taken away)");
  }
  for (const Variation& variation : variations_) put(variation.path, "(varied)");
  return to_yaml(shared);
}

std::vector<std::string> SweepPlan::values_of(std::size_t row) const {
  std::vector<std::string> texts(variations_.size());
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = variations_[i].values[index_of(i, row)].text;
  return texts;
}

Case SweepPlan::case_of(std::size_t row) const {
  std::vector<Setting> varied;
  for (std::size_t i = 0; i < variations_.size(); ++i) {
    const SweepValue& value = variations_[i].values[index_of(i, row)];
    if (!value.error.empty()) throw InputError(value.error);
    varied.push_back({variations_[i].path, value.node});
  }
  // A section comes before the keys in it.
  std::ranges::sort(varied, {}, &Setting::path);
  CaseSource source = source_;
  std::ranges::move(varied, std::back_inserter(source.settings));
  return read_case(source);
}

std::vector<std::size_t> SweepPlan::order() const {
  const auto place = [&](std::size_t row) {
    std::array<std::size_t, 3> by_cost{};
    for (std::size_t i = 0; i < variations_.size(); ++i) {
      by_cost[static_cast<int>(cost_of(variations_[i]))] += index_of(i, row) * strides_[i];
    }
    return std::tuple(by_cost[0], by_cost[1], row);
  };
  std::vector<std::size_t> order(rows_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, place);
  return order;
}

bool SweepPlan::cuts_one_image() const { return std::ranges::count(variations_, Cost::geometry, cost_of) > 0; }

}  // namespace pumice
