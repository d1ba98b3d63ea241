// The file of a checkpoint. Most inputs are given their right checksum, so that they get past it.
#include <zlib.h>

#include "backends/cpu/cpu_backend.hpp"
#include "solver/checkpoint/checkpoint_file.hpp"
#include "tests/fuzz/input.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pumice;
  static const std::shared_ptr<Backend> kBackend = cpu::open(cpu::list_devices().devices.front());
  std::string bytes(reinterpret_cast<const char*>(data), size);
  const std::uint64_t checksum = crc32_z(0, data, size);
  if (size % 16 != 0) bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  fuzz::parse_or_refuse([&] {
    CheckpointReader reader(*kBackend, fuzz::save("checkpoint", bytes));
    std::vector<std::pair<double, std::string>> named;
    std::optional<std::vector<int>> maybe;
    std::variant<int, std::string> either;
    Buffer<float> buffer;
    reader.take_section("values", [&](Archive& archive) { archive(named, maybe, either); });
    reader.take_section("buffer", [&](Archive& archive) { archive(buffer); });
  });
  return 0;
}
