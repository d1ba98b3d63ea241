// Keeps a run's geometry for the next run. It holds only the latest thing of each type.
#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <typeindex>

namespace pumice {

struct Case;

// One thread at a time may call. The files must not change while it lives.
class GeometryCache {
 public:
  explicit GeometryCache(bool holds_images) : holds_images_(holds_images) {}

  // Whether to read an image whole, for runs that cut it in different ways.
  [[nodiscard]] bool holds_images() const { return holds_images_; }

  // Returns what `make` returns, or returned last time if that had the same key. The cache may be null.
  template <class Make, class T = std::invoke_result_t<Make>>
  static std::shared_ptr<const T> keep(GeometryCache* cache, const std::string& key, const Make& make) {
    if (cache == nullptr) return std::make_shared<const T>(make());
    auto& [kept_key, kept] = cache->slots_[typeid(T)];
    if (!kept || kept_key != key) {
      kept.reset();
      kept = std::make_shared<const T>(make());
      kept_key = key;
    }
    return std::static_pointer_cast<const T>(kept);
  }

 private:
  bool holds_images_;
  std::map<std::type_index, std::pair<std::string, std::shared_ptr<const void>>> slots_;
};

// What the resolved case says under these keys or sections.
std::string cache_key(const Case& input, std::initializer_list<const char*> paths);

}  // namespace pumice
