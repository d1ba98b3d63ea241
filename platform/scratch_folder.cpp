// A temporary folder.
#include "platform/scratch_folder.hpp"

#include <cstdlib>
#include <string>

#include "platform/errors.hpp"

namespace pumice {

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "pumice-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw ResourceError("Cannot create " + name + ". Set TMPDIR to a writable folder.");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace pumice
