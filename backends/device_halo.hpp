// A halo for arrays on a device.
#pragma once

#include "backends/mailbox.hpp"

namespace pumice {

class DeviceHalo {
 public:
  // For items of up to so many bytes.
  DeviceHalo(Backend& backend, const Halo& halo, std::size_t most_bytes);

  [[nodiscard]] std::size_t own() const { return own_; }
  [[nodiscard]] std::size_t held() const { return own_ + ghosts_; }

  // Brings the ghosts of an array up to date.
  template <class T>
  void refresh(Buffer<T>& values) const {
    static_assert(sizeof(T) % sizeof(u32) == 0);
    if (!peers_.empty()) refresh_words(values.words(), sizeof(T) / sizeof(u32));
  }

 private:
  void refresh_words(u32* values, std::size_t words) const;

  Backend* backend_;
  std::size_t own_;
  std::size_t ghosts_;
  std::vector<Peer> peers_;
  Buffer<u32> sent_;
  std::unique_ptr<Mailbox> mailbox_;
};

// Replaces each number by its sum over all processes.
template <class T>
void sum_over_team(Buffer<T>& values) {
  if (team::size() == 1) return;
  std::vector<T> on_host(values.size());
  values.read(on_host);
  values.write(team::sum(std::move(on_host)));
}

}  // namespace pumice
