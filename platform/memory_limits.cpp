// What Linux tells about memory, and about a container's limit on it.
#include "platform/memory_limits.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

namespace pumice {

std::optional<std::size_t> status_number(const std::filesystem::path& file, std::string_view key) {
  std::ifstream in(file);
  for (std::string word; !key.empty() && word != key && in >> word;) {
  }
  std::size_t number = 0;
  return in >> number ? std::optional(number) : std::nullopt;
}

std::size_t room_in_control_groups(const std::filesystem::path& membership, const std::filesystem::path& mount) {
  constexpr std::size_t kNoLimit = std::size_t{1} << 60;  // version 1 writes nearly 2^63
  std::size_t least = std::numeric_limits<std::size_t>::max();
  std::ifstream groups(membership);
  // A line reads "0::/path" in version 2, and "4:memory:/path" in version 1.
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_1 = line.find(":memory:/") != std::string::npos;
    if (!is_version_1 && !line.starts_with("0::/")) continue;
    // A container sees its own group as the root, so the folders of the whole path may not exist.
    for (std::filesystem::path group = line.substr(line.find(":/") + 1);; group = group.parent_path()) {
      const std::filesystem::path folder = (is_version_1 ? mount / "memory" : mount) / group.relative_path();
      const auto limit = status_number(folder / (is_version_1 ? "memory.limit_in_bytes" : "memory.max"));
      if (limit && *limit < kNoLimit) {
        const std::size_t used = status_number(folder / "memory.stat", is_version_1 ? "total_rss" : "anon").value_or(0);
        least = std::min(least, *limit - std::min(*limit, used));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace pumice
