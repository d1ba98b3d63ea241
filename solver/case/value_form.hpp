// What a key's value looks like, as far as an editor or a sweep needs to know.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pumice {

struct ValueForm {
  enum class Kind : std::uint8_t { any, text, file, truth, number, quantity, choice, choices };

  Kind kind = Kind::any;
  std::vector<std::string> names{};  // to choose from
};

}  // namespace pumice
