// How values travel between a device and other processes, while the device goes on with other work.
#pragma once

#include "backends/backend.hpp"
#include "geometry/halo.hpp"

namespace pumice {

// As it stands it serves a device whose memory is the host's.
class Mailbox {
 public:
  Mailbox(Backend& backend, std::size_t bytes_out, std::size_t bytes_in)
      : outbox_(backend, (bytes_out + 3) / 4), inbox_(backend, (bytes_in + 3) / 4) {}
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  virtual ~Mailbox() = default;

  [[nodiscard]] Buffer<u32>& outbox() { return outbox_; }
  [[nodiscard]] Buffer<u32>& inbox() { return inbox_; }

  // The outbox is full once the work that has been asked for so far is done.
  virtual void post() {}

  // Waits for that work alone. What is asked for after this call finds the inbox full.
  virtual void exchange(std::span<const Peer> peers, std::size_t item_bytes) {
    exchange_with(peers, outbox_.words(), inbox_.words(), item_bytes);
  }

 private:
  Buffer<u32> outbox_;
  Buffer<u32> inbox_;
};

}  // namespace pumice
