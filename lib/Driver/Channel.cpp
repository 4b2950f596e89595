//===- Channel.cpp - Messages between two processes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Channel.h"
#include "llvm/Support/Errno.h"
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;
using namespace polycover;

Channel::~Channel() { close(Socket); }

/// Repeats \p Transfer, which is send or recv, until \p Size bytes are through.
template <typename Function, typename Byte>
static bool transferAll(Function Transfer, int Socket, Byte *Data,
                        size_t Size) {
  while (Size != 0) {
    ssize_t Done =
        sys::RetryAfterSignal(-1, Transfer, Socket, Data, Size, MSG_NOSIGNAL);
    if (Done <= 0)
      return false;
    Data += Done;
    Size -= Done;
  }
  return true;
}

bool Channel::sendBytes(StringRef Bytes) const {
  uint64_t Size = Bytes.size();
  return transferAll(&::send, Socket, reinterpret_cast<const char *>(&Size),
                     sizeof Size) &&
         transferAll(&::send, Socket, Bytes.begin(), Size);
}

std::optional<std::string> Channel::receiveBytes() const {
  uint64_t Size = 0;
  if (!transferAll(&::recv, Socket, reinterpret_cast<char *>(&Size),
                   sizeof Size))
    return std::nullopt;
  std::string Bytes(Size, '\0');
  if (!transferAll(&::recv, Socket, Bytes.data(), Size))
    return std::nullopt;
  return Bytes;
}

bool Channel::isReadyWithin(unsigned Seconds) const {
  pollfd Wanted = {Socket, POLLIN, 0};
  int Milliseconds = Seconds * 1000;
  return sys::RetryAfterSignal(-1, ::poll, &Wanted, 1, Milliseconds) != 0;
}
