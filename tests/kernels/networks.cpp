// A network of minima and maxima is right on all inputs if it is right on those of 0 and 1 (Knuth, The Art of Computer
// Programming, 5.3.4). Each bit of a word is one such input here.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/dialect.h"

namespace pumice::test {

using lanes = u64;
constexpr auto smaller = [](lanes a, lanes b) { return a & b; };
constexpr auto larger = [](lanes a, lanes b) { return a | b; };

#include "kernels/fields/networks.h"

namespace {

constexpr lanes kOnes = ~lanes{0};

// Calls is_right(wires, at_least) on all inputs, 64 at a time. at_least(n) marks those that have n ones or more.
template <int count, class IsRight>
bool right_on_all_inputs(const IsRight& is_right) {
  std::array<lanes, count> first_six{};
  std::array<lanes, 8> six_have_at_least{};
  for (unsigned lane = 0; lane < 64; ++lane) {
    for (int wire = 0; wire < 6; ++wire) first_six[wire] |= lanes{lane >> wire & 1} << lane;
    for (int n = 0; n <= std::popcount(lane); ++n) six_have_at_least[n] |= lanes{1} << lane;
  }
  for (u64 rest = 0; rest < u64{1} << (count - 6); ++rest) {
    std::array<lanes, count> wires = first_six;
    for (int wire = 6; wire < count; ++wire) wires[wire] = -(rest >> (wire - 6) & 1);
    const auto at_least = [&](int n) { return six_have_at_least[std::clamp(n - std::popcount(rest), 0, 7)]; };
    if (!is_right(wires.data(), at_least)) return false;
  }
  return true;
}

template <int count, auto sort>
bool sorts() {
  return right_on_all_inputs<count>([](lanes* v, const auto& at_least) {
    sort(v);
    return std::all_of(v, v + count, [&, ones = count](lanes wire) mutable { return wire == at_least(ones--); });
  });
}

template <int count, auto middle_of>
bool selects() {
  return right_on_all_inputs<count>([](lanes* v, const auto& at_least) {
    const Middle middle = middle_of(v);
    return middle.lower == at_least(count / 2 + 1) && middle.upper == at_least(count / 2);
  });
}

void sort_9(lanes* v) {
  for (lanes* row = v; row < v + 9; row += 3) sort_3(row, 1);
  merge_triples(v);
}

TEST_CASE("the small networks are right on all inputs of 0 and 1") {
  CHECK(sorts<8, sort_8>());
  CHECK(sorts<9, sort_9>());
  CHECK(sorts<16, sort_16>());
  CHECK(selects<8, middle_of_8>());
  CHECK(selects<16, middle_of_16>());
}

TEST_CASE("the median of 27 is right on all inputs of 0 and 1") {
  CHECK(right_on_all_inputs<27>([](lanes* v, const auto& at_least) {
    for (lanes* plane = v; plane < v + 27; plane += 9) sort_9(plane);
    return median_of_sorted_nines(v, v + 9, v + 18) == at_least(14);
  }));
}

// With sort_16 right, this covers all inputs of the networks of 32 and 64.
TEST_CASE("the large networks are right on all pairs of sorted halves") {
  int wrong = 0;
  for (const int half : {16, 32}) {
    for (int first = 0; first <= half; ++first) {
      for (int second = 0; second <= half; ++second) {
        std::array<lanes, 64> v{};
        std::fill_n(v.data() + half - first, first, kOnes);
        std::fill_n(v.data() + half + half - second, second, kOnes);
        const Middle middle = middle_of_sorted(v.data(), v.data() + half, half);
        wrong +=
            (middle.lower != 0) != (first + second > half) || (middle.upper != 0) != (first + second >= half) ? 1 : 0;
        if (half > 16) continue;
        merge_32(v.data(), 1);
        wrong += std::is_sorted(v.begin(), v.begin() + 32) && std::ranges::count(v, kOnes) == first + second ? 0 : 1;
      }
    }
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace pumice::test
