// Values on their way into or out of a checkpoint. One list of them serves both ways:
//   void keep(auto& archive) { archive(steps_, means_); }
// These lists and the structs in them are the file format. See docs/checkpoints.md before changing one.
// Of several processes, all have the same values, except for the arrays that are named as being in parts.
#pragma once

#include <numeric>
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

  // A buffer that begins with this process's runs of a whole array. That has the first run of every process in turn,
  // then the second, and so on.
  template <class T>
  void in_runs(Buffer<T>& buffer, const std::vector<std::size_t>& runs) {
    const std::size_t total = team::sum(std::reduce(runs.begin(), runs.end()));
    if (keep_count(total, sizeof(T)) != total) refuse();
    for (std::size_t first = 0; const std::size_t run : runs) {
      keep_part(run, sizeof(T), [&] { keep_items(buffer, first, run); });
      first += run;
    }
  }

  // Buffers that are each one such run.
  template <class... Buffers>
  void in_parts(Buffers&... buffers) {
    (in_runs(buffers, {buffers.size()}), ...);
  }

  // An array that is empty, or has so many items for each of the cells last named.
  void set_cells(std::size_t own_cells) { cells_ = own_cells; }
  template <class Array>
  void by_cell(Array& array, std::size_t items_each = 1) {
    constexpr std::size_t kBytes = sizeof(typename Array::value_type);
    const std::size_t total = team::sum(cells_) * items_each;
    const std::uint64_t stored = keep_count(team::any(array.size() > 0) ? total : 0, kBytes);
    if (stored == 0) return;
    if (stored != total) refuse();
    if (array.size() == 0) array = make_like(array, cells_ * items_each);
    keep_part(cells_ * items_each, kBytes, [&] { keep_items(array, 0, cells_ * items_each); });
  }

  // The populations in the canonical order, and what the boundary remembers.
  void lattice(Lattice& lattice, std::size_t cells, int directions, Precision precision);

 protected:
  // Buffers that are loaded go to this back end.
  explicit Archive(Backend& backend) : backend_(backend) {}

  virtual void transfer(void* bytes, std::size_t count) = 0;

  // Around what only this process transfers: passes over so many bytes of the others'.
  virtual void begin_part(std::uint64_t bytes_before) = 0;
  virtual void end_part(std::uint64_t bytes_after) = 0;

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
    keep_items(buffer, 0, size);
  }

  template <class T>
  void keep_items(Buffer<T>& buffer, std::size_t first, std::size_t count) {
    HostArray<T> some;
    for (const std::size_t end = first + count; first < end; first += some.size()) {
      some.resize(std::min(end - first, kBytesAtOnce / sizeof(T)));
      if (!is_loading()) buffer.read(some, first);
      transfer(some.data(), some.size() * sizeof(T));
      if (is_loading()) buffer.write(some, first);
    }
  }

  template <class T>
  void keep_items(HostArray<T>& array, std::size_t first, std::size_t count) {
    transfer(array.data() + first, count * sizeof(T));
  }

  template <class T>
  Buffer<T> make_like(const Buffer<T>& /*kind*/, std::size_t size) {
    return {backend_, size};
  }

  template <class T>
  static HostArray<T> make_like(const HostArray<T>& /*kind*/, std::size_t size) {
    return HostArray<T>(size);
  }

  template <class Transfer>
  void keep_part(std::size_t items, std::size_t bytes_each, const Transfer& transfer_own) {
    const team::Share share = team::share_of(items);
    begin_part(share.first * bytes_each);
    transfer_own();
    end_part((share.total - share.first - items) * bytes_each);
  }

  template <class Real>
  void keep_populations(Lattice& lattice, std::size_t cells, int directions);

  Backend& backend_;
  std::size_t cells_ = 0;
};

}  // namespace pumice
