// Keeps a run's geometry for the next run.
#include "solver/run/geometry_cache.hpp"

#include "solver/case/case.hpp"
#include "solver/case/yaml.hpp"

namespace pumice {

std::string cache_key(const Case& input, std::initializer_list<const char*> paths) {
  Node chosen;
  for (const char* path : paths) {
    if (const Node* node = input.resolved.find(path)) chosen.make(path).assign(*node);
  }
  return to_yaml(chosen);
}

}  // namespace pumice
