// Division by a reciprocal against true division.
#include <doctest/doctest.h>

#include <random>

#include "kernels/fields/tasks.hpp"

namespace pumice::test {
namespace {

TEST_CASE("a reciprocal divides exactly at the ends of its range, and past 2^32") {
  std::mt19937_64 random(1);
  std::vector<u64> numbers{kMaxDividend, kMaxDividend - 1};
  for (int bits = 0; bits < 63; ++bits) {
    const u64 power = u64{1} << bits;
    numbers.insert(numbers.end(), {power - 1, power, power + 1, power + random() % power, power + random() % power});
  }
  int wrong = 0;
  for (const u64 divisor : numbers) {
    if (divisor == 0) continue;
    const Reciprocal reciprocal = make_reciprocal(divisor, kMaxDividend);
    for (const u64 number : numbers) {
      // A rounding error shows first just below a multiple.
      const u64 multiple = number - number % divisor;
      for (const u64 dividend : {number, multiple, multiple > 0 ? multiple - 1 : 0}) {
        const auto [quotient, remainder] = divide(dividend, reciprocal);
        wrong += quotient != dividend / divisor || remainder != dividend % divisor ? 1 : 0;
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("a reciprocal cannot be made for numbers outside its range") {
  CHECK_THROWS_AS(make_reciprocal(0, 10), std::out_of_range);
  CHECK_THROWS_AS(make_reciprocal(kMaxDividend + 1, 10), std::out_of_range);
  CHECK_THROWS_AS(make_reciprocal(3, kMaxDividend + 1), std::out_of_range);
}

}  // namespace
}  // namespace pumice::test
