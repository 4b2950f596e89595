//===- Worker.h - The driver's side of a front end ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_WORKER_H
#define POLYCOVER_LIB_DRIVER_WORKER_H

#include "Channel.h"
#include <sys/types.h>

namespace polycover {

/// A front end's program. It starts with the first input, serves one input
/// after another, and starts again after a crash.
class Worker {
public:
  /// \p Timeout is in seconds for each input; 0 sets no limit.
  Worker(std::string Program, const Request &Asked, unsigned Timeout)
      : Program(std::move(Program)), Asked(Asked), Timeout(Timeout) {}
  ~Worker();

  Outcome check(const Input &File);

private:
  llvm::Error start();
  /// Ends the program. \returns how it ended, with its last words.
  std::string stop();

  std::string Program;
  const Request &Asked;
  unsigned Timeout;

  pid_t Process = 0;
  std::optional<Channel> Link;
  /// Takes the program's standard output and error.
  int Log = -1;
};

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_WORKER_H
