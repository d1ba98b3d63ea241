// A halo for arrays on a device.
#include "backends/device_halo.hpp"

#include "kernels/arrays.hpp"

namespace pumice {

DeviceHalo::DeviceHalo(Backend& backend, const Halo& halo, std::size_t most_bytes)
    : backend_(&backend), own_(halo.own), ghosts_(halo.ghosts()), peers_(halo.peers), sent_(backend, halo.sent) {
  if (!peers_.empty()) mailbox_ = backend.make_mailbox(sent_.size() * most_bytes, ghosts_ * most_bytes);
}

void DeviceHalo::refresh_words(u32* values, std::size_t words) const {
  backend_->run(kernels::gather_words, sent_.size(), sent_, words, values, mailbox_->outbox());
  mailbox_->post();
  mailbox_->exchange(peers_, words * sizeof(u32));
  backend_->run(kernels::copy_words, ghosts_ * words, mailbox_->inbox(), own_ * words, values);
}

}  // namespace pumice
