//===- Channel.h - Messages between two processes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_CHANNEL_H
#define POLYCOVER_LIB_DRIVER_CHANNEL_H

#include "Wire.h"

namespace polycover {

/// Owns one end of a stream socket.
class Channel {
public:
  explicit Channel(int Socket) : Socket(Socket) {}
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;
  ~Channel();

  /// \returns false if the other end is gone.
  template <typename T> bool send(T Message) {
    return sendBytes(wire::encode(std::move(Message)));
  }

  /// \returns nothing if the other end is gone.
  template <typename T> std::optional<T> receive() {
    std::optional<std::string> Bytes = receiveBytes();
    return Bytes ? wire::decode<T>(*Bytes) : std::nullopt;
  }

  /// Whether receive() has something to return within \p Seconds.
  bool isReadyWithin(unsigned Seconds) const;

private:
  bool sendBytes(llvm::StringRef Bytes) const;
  std::optional<std::string> receiveBytes() const;

  int Socket;
};

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_CHANNEL_H
