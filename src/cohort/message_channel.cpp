#include "cdscore/cohort/message_channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>

namespace cdscore {
namespace {

using Length = std::array<uint8_t, sizeof(uint64_t)>;

}  // namespace

MessageChannel::~MessageChannel() { close(descriptor_); }

void MessageChannel::Send(const Json& message) {
  std::vector<uint8_t> bytes = Json::to_cbor(message);
  const auto length = std::bit_cast<Length>(uint64_t{bytes.size()});
  bytes.insert(bytes.begin(), length.begin(), length.end());
  const std::scoped_lock lock(mutex_);
  for (std::span<const uint8_t> rest = bytes; !rest.empty();) {
    const ssize_t sent = send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    rest = rest.subspan(std::max<ssize_t>(sent, 0));
  }
}

bool MessageChannel::ReceiveBytes(std::span<uint8_t> bytes,
                                  const std::function<void()>& while_waiting) const {
  constexpr int kPatienceMs = 50;
  while (!bytes.empty()) {
    if (while_waiting) while_waiting();
    pollfd readable{.fd = descriptor_, .events = POLLIN};
    if (poll(&readable, 1, kPatienceMs) <= 0) continue;
    const ssize_t got = recv(descriptor_, bytes.data(), bytes.size(), 0);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    bytes = bytes.subspan(std::max<ssize_t>(got, 0));
  }
  return true;
}

std::optional<Json> MessageChannel::Receive(const std::function<void()>& while_waiting) const {
  Length length{};
  if (!ReceiveBytes(length, while_waiting)) return std::nullopt;
  std::vector<uint8_t> bytes(std::bit_cast<uint64_t>(length));
  if (!ReceiveBytes(bytes, while_waiting)) return std::nullopt;
  return std::make_optional(Json::from_cbor(bytes));
}

}  // namespace cdscore
