// Values on their way into or out of a checkpoint. One list of them serves both ways:
//   void keep(auto& archive) { archive(steps_, means_); }
// These lists and the structs in them are the file format. See docs/checkpoints.md before changing one.
#pragma once

#include <optional>
#include <ranges>
#include <variant>

#include "backends/lattice.hpp"

namespace pumice {

class Archive {
 public:
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  [[nodiscard]] virtual bool is_loading() const = 0;

  template <class... Values>
  void operator()(Values&... values) {
    (keep(values), ...);
  }

  // The populations in the canonical order, and what the boundary remembers.
  void lattice(Lattice& lattice, std::size_t cells, int directions, Precision precision);

 protected:
  // Buffers that are loaded go to this back end.
  explicit Archive(Backend& backend) : backend_(backend) {}

  virtual void transfer(void* bytes, std::size_t count) = 0;

  // Throws InputError if fewer than so many items are left to load.
  virtual void require_left(std::uint64_t items, std::size_t bytes_each) = 0;

  // Throws InputError for a stored shape that is not the one expected.
  [[noreturn]] virtual void refuse() = 0;

 private:
  static constexpr std::size_t kBytesAtOnce = std::size_t{1} << 24;

  template <class T>
  static constexpr bool kHasList = requires(T& value, Archive& archive) { value.keep(archive); };
  template <class T>
  static constexpr bool kIsPlain = std::is_trivially_copyable_v<T> && !kHasList<T>;

  std::uint64_t keep_count(std::uint64_t count, std::size_t least_bytes_each) {
    transfer(&count, sizeof count);
    require_left(count, least_bytes_each);
    return count;
  }

  template <class T>
  void keep(T& value) {
    if constexpr (kHasList<T>) {
      value.keep(*this);
    } else if constexpr (kIsPlain<T>) {
      transfer(&value, sizeof value);
    } else if constexpr (requires { typename std::tuple_size<T>::type; }) {
      std::apply(*this, value);
    } else {
      using Item = std::ranges::range_value_t<T>;
      value.resize(keep_count(value.size(), kIsPlain<Item> ? sizeof(Item) : 1));
      if constexpr (kIsPlain<Item>) {
        transfer(value.data(), value.size() * sizeof(Item));
      } else {
        for (Item& item : value) keep(item);
      }
    }
  }

  // One that cannot be made here must be there already.
  template <class T>
  void keep(std::optional<T>& value) {
    const bool is_there = keep_count(value ? 1 : 0, 0) != 0;
    if constexpr (std::is_default_constructible_v<T>) {
      if (is_there && !value) value.emplace();
      if (!is_there) value.reset();
    }
    if (is_there != value.has_value()) refuse();
    if (value) keep(*value);
  }

  template <class First, class Second>
  void keep(std::variant<First, Second>& value) {
    const std::uint64_t index = keep_count(value.index(), 0);
    if (index != value.index()) value = index == 0 ? std::variant<First, Second>(First{}) : Second{};
    std::visit(*this, value);
  }

  // An empty buffer takes the stored size, and any other must have it.
  template <class T>
  void keep(Buffer<T>& buffer) {
    const std::uint64_t size = keep_count(buffer.size(), sizeof(T));
    if (buffer.size() == 0) buffer = Buffer<T>(backend_, size);
    if (buffer.size() != size) refuse();
    HostArray<T> some;
    for (std::size_t first = 0; first < size; first += some.size()) {
      some.resize(std::min(size - first, kBytesAtOnce / sizeof(T)));
      if (!is_loading()) buffer.read(some, first);
      transfer(some.data(), some.size() * sizeof(T));
      if (is_loading()) buffer.write(some, first);
    }
  }

  template <class Real>
  void keep_populations(Lattice& lattice, std::size_t cells, int directions);

  Backend& backend_;
};

}  // namespace pumice
