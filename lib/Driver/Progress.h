//===- Progress.h - A progress line for long runs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_PROGRESS_H
#define POLYCOVER_LIB_DRIVER_PROGRESS_H

#include "llvm/ADT/StringRef.h"
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace polycover {

/// Keeps one line on standard error up to date, if that is a terminal and the
/// run lasts more than half a second. The line is erased at the end.
class Progress {
public:
  explicit Progress(size_t Total);
  ~Progress();

  /// Work on one more file begins. Any thread may call this.
  void begin(llvm::StringRef File);

private:
  void keepDrawing();

  size_t Total;
  std::mutex Lock;
  std::condition_variable Finished;
  size_t Begun = 0;
  std::string Latest;
  bool IsFinished = false;
  std::thread Painter;
};

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_PROGRESS_H
