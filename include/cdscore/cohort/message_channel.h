#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>

#include "cdscore/io/json.h"

namespace cdscore {

// One end of a socket between two processes, which carries whole JSON values. Text need not be
// UTF-8, as a file's name need not.
class MessageChannel {
 public:
  // Takes over the descriptor.
  explicit MessageChannel(int descriptor) : descriptor_(descriptor) {}
  ~MessageChannel();
  MessageChannel(const MessageChannel&) = delete;
  MessageChannel& operator=(const MessageChannel&) = delete;

  // Safe from any thread. Does nothing if the other end has gone.
  void Send(const Json& message);
  // Nothing once the other end has gone. Calls `while_waiting` every so often.
  std::optional<Json> Receive(const std::function<void()>& while_waiting = {}) const;

 private:
  bool ReceiveBytes(std::span<uint8_t> bytes, const std::function<void()>& while_waiting) const;

  int descriptor_;
  std::mutex mutex_;
};

}  // namespace cdscore
