// What Linux tells about memory, and about a container's limit on it.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace pumice {

// The number after `key` in one of the kernel's status files, or the first word if there is no key.
std::optional<std::size_t> status_number(const std::filesystem::path& file, std::string_view key = {});

// The least room in the control groups, of version 1 or 2, that the file `membership` lists, and in those above them.
// Cached files do not count: they give way.
std::size_t room_in_control_groups(const std::filesystem::path& membership, const std::filesystem::path& mount);

}  // namespace pumice
