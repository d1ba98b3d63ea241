// The checkpoint's file: what goes in comes out, and damage is refused.
#include <fstream>

#include "tests/solver/checkpoint/sittings.hpp"

namespace pumice::test {
namespace {

struct Mixed {
  std::vector<std::pair<double, std::string>> named;
  std::optional<std::vector<int>> maybe;
  std::variant<int, std::string> either;

  void keep(auto& archive) { archive(named, maybe, either); }
  bool operator==(const Mixed&) const = default;
};

// Loads the value if the file is there, and then saves it.
void pass_through(const std::filesystem::path& file, Mixed& value) {
  CheckpointStore store(cpu_backend(), file, {.interval_s = 0});
  Kept(&store, "mixed", [&](Archive& archive) { archive(value); }).safe_point();
}

TEST_CASE("values come back from a checkpoint, and any changed or missing byte is refused") {
  const ScratchFolder folder;
  Mixed saved{{{0.1, "one"}, {-3, ""}}, std::vector{1, 2, 3}, "text"};
  pass_through(folder / "good", saved);
  Mixed loaded;
  pass_through(folder / "good", loaded);
  CHECK(loaded == saved);

  std::ifstream in(folder / "good", std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(in), {});
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
    for (const std::string& bad : {changed, bytes.substr(0, at)}) {
      std::ofstream(folder / "bad", std::ios::binary) << bad;
      CHECK_THROWS_AS(pass_through(folder / "bad", loaded), InputError);
    }
  }
}

TEST_CASE("a checkpoint that cannot be written leaves the one before, and the run goes on") {
  const ScratchFolder folder;
  Mixed value{{}, {}, 1};
  pass_through(folder / "file", value);
  std::filesystem::create_symlink("/dev/full", folder / "file.partial");
  std::string cause;
  CheckpointStore store(cpu_backend(), folder / "file",
                        {.interval_s = 0, .on_failure = [&](const std::string& told) { cause = told; }});
  const Kept kept(&store, "mixed", [&](Archive& archive) { archive(value); });
  value.either = 2;
  kept.safe_point();
  CHECK(cause.find("No space left") != std::string::npos);
  pass_through(folder / "file", value);
  CHECK(std::get<int>(value.either) == 1);
}

}  // namespace
}  // namespace pumice::test
