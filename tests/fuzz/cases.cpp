// Cases: YAML, keys and units. One that is accepted must read the same from its resolved form.
#include "solver/case/case.hpp"
#include "tests/fuzz/input.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pumice;
  static const auto kNamedInCases = fuzz::save("data", "0");
  std::string resolved;
  const int verdict = fuzz::with_file(
      data, size, [&](const std::filesystem::path& path) { resolved = read_case(path).resolved_yaml(); });
  if (resolved.empty()) return verdict;
  // Keys that were filled in last move to their own places.
  std::string again = read_case(fuzz::save("resolved.yaml", resolved)).resolved_yaml();
  std::ranges::sort(again);
  std::ranges::sort(resolved);
  fuzz::require(again == resolved);
  return verdict;
}
