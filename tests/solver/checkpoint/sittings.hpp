// Runs a computation in many sittings, each of which resumes from the checkpoint of the one before.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <random>

#include "solver/checkpoint/checkpoint_store.hpp"
#include "tests/support/files.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {

struct Stopped : std::exception {};

// `compute` takes a back end and the checkpoints. The sittings take the back ends in turn, and each passes a random
// number of safe points, up to `longest`.
template <class Compute>
auto in_sittings(const std::vector<Backend*>& in_turn, unsigned longest, const Compute& compute) {
  const ScratchFolder folder;
  std::mt19937 random(longest);
  for (std::size_t sitting = 0;; ++sitting) {
    const auto stop_soon = [left = 1 + random() % longest]() mutable {
      if (left-- == 0) throw Stopped{};
    };
    Backend& backend = *in_turn[sitting % in_turn.size()];
    CheckpointStore store(backend, folder / "checkpoint", {.on_safe_point = stop_soon});
    try {
      auto result = compute(backend, &store);
      CHECK(sitting >= 3);
      return result;
    } catch (const Stopped&) {
      REQUIRE(sitting < 200);
    }
  }
}

// `compute` returns numbers. They must be the same bit for bit on one back end, and to `rounding` of the largest when
// the back ends take turns.
template <class Compute>
void check_resumes(unsigned longest, double rounding, const Compute& compute) {
  std::vector<double> whole;
  for (Backend* backend : backends()) {
    CAPTURE(name_of(*backend));
    whole = compute(*backend, nullptr);
    CHECK(in_sittings({backend}, longest, compute) == whole);
  }
  const std::vector<double> mixed = in_sittings(backends(), longest, compute);
  REQUIRE(mixed.size() == whole.size());
  double largest = 0;
  double difference = 0;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    largest = std::max(largest, std::abs(whole[i]));
    difference = std::max(difference, std::abs(mixed[i] - whole[i]));
  }
  CHECK(largest > 0);
  CHECK(difference <= rounding * largest);
}

}  // namespace pumice::test
