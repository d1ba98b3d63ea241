// A fuzzer's input as a file, and what a parser may do with it: give a sound result, or refuse it.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "platform/errors.hpp"
#include "platform/scratch_folder.hpp"
#include "platform/threads.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace pumice::fuzz {

inline std::filesystem::path save(std::string_view name, std::string_view bytes) {
  static const ScratchFolder kFolder;
  std::filesystem::path path = kFolder / name;
  std::filesystem::remove(path);  // a file that is overwritten makes ext4 wait for the disk
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

inline void require(bool holds) {
  if (!holds) std::abort();
}

template <class Parse>
void parse_or_refuse(const Parse& parse) {
  try {
    parse();
  } catch (const InputError& error) {
    require(*error.what() != '\0');
  } catch (const ResourceError& error) {
    require(*error.what() != '\0');
  }
}

// The first line of an input is the ending of its file's name. Calls parse(path).
template <class Parse>
int with_file(const std::uint8_t* data, std::size_t size, const Parse& parse) {
  if (thread_count() > 1) set_thread_count(1);
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::size_t end = input.find_first_not_of(".2abcdefghijklmnopqrstuvwxyz");
  if (end > 16 || input[end] != '\n') return -1;
  const std::filesystem::path path = save("input" + std::string(input.substr(0, end)), input.substr(end + 1));
  parse_or_refuse([&] { parse(path); });
  std::filesystem::remove(path);
  return 0;
}

}  // namespace pumice::fuzz
