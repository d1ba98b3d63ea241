// A container's limit on memory, from a copy of the kernel's files.
#include "platform/memory_limits.hpp"

#include <doctest/doctest.h>

#include <fstream>

#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

TEST_CASE("the tightest control group of either version sets the room, and cached files do not count") {
  const ScratchFolder folder;
  const auto write = [&](const char* name, const char* text) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  };
  const auto room = [&](const char* membership) {
    write("cgroup", membership);
    return room_in_control_groups(folder / "cgroup", folder.path());
  };
  write("job/memory.max", "5000\n");
  write("job/memory.stat", "file 3000\nanon 1000\n");
  write("job/step/memory.max", "max\n");
  CHECK(room("0::/job/step\n") == 4000);
  CHECK(room("0::/\n") == SIZE_MAX);
  write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  CHECK(room("4:memory:/docker/abc\n0::/\n") == SIZE_MAX);
  write("memory/memory.limit_in_bytes", "3000\n");
  write("memory/memory.stat", "rss 1\ntotal_cache 900\ntotal_rss 500\n");
  CHECK(room("5:cpu:/job\n4:memory:/docker/abc\n0::/\n") == 2500);
}

}  // namespace
}  // namespace pumice::test
