// Runs the program that was built beside the tests, as a user would from a shell.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "tests/solver/text_files.hpp"
#include "tests/support/files.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {

struct Outcome {
  int exit;  // minus the signal, if one killed it
  std::string out;
  std::string err;
};

// A result.json. Keys read like "permeability/x/m2".
class Result {
 public:
  explicit Result(const std::filesystem::path& folder);
  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] double number(const std::string& key) const;
  [[nodiscard]] std::string text(const std::string& key) const;

 private:
  struct Parsed;
  std::shared_ptr<Parsed> parsed_;
};

// A working folder for the program.
struct Shell {
  ScratchFolder folder;
  ScratchFolder streams;

  // `before` stands in front of the command, such as "ulimit -f 1;" or "export NAME=value;".
  [[nodiscard]] pid_t start(const std::string& arguments, const std::string& before = "") const;
  [[nodiscard]] Outcome wait(pid_t process) const;
  [[nodiscard]] Outcome pumice(const std::string& arguments, const std::string& before = "") const {
    return wait(start(arguments, before));
  }

  // Writes rock.raw, with pores as 0 and solid as 255, and rock.yaml, with voxels of 2 um.
  void write_rock(const Mask& mask) const;

  // Runs rock.yaml on the CPU, which must succeed, and reads rock.out.
  [[nodiscard]] Result solve(const std::string& options = "") const;
};

// 20 x 30 x 40 voxels with one duct along y, 12 x 10 across.
Mask duct_along_y();

// From a separate solver for an empty duct of that section, times the duct's share of the box.
inline constexpr double kDuctVoxel2 = 4.18584595 * (12.0 * 10) / (20 * 40);

}  // namespace pumice::test
