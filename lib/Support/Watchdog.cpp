//===- Watchdog.cpp - Stops isl when counting operations does not ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Watchdog.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <optional>
#include <pthread.h>
#include <thread>

using namespace std::chrono;

namespace {
class Watchdog {
public:
  static Watchdog &get() {
    static Watchdog Instance;
    return Instance;
  }

  ~Watchdog() {
    {
      std::lock_guard Guard(Lock);
      IsDone = true;
    }
    Wake.notify_one();
    Thread.join();
  }

  void add(isl_ctx *Ctx, microseconds Limit) {
    clockid_t Clock;
    pthread_getcpuclockid(pthread_self(), &Clock);
    std::lock_guard Guard(Lock);
    Watched.push_back({Ctx, Clock, Limit});
  }

  void remove(isl_ctx *Ctx) {
    std::lock_guard Guard(Lock);
    llvm::erase_if(Watched, [&](const Work &Each) { return Each.Ctx == Ctx; });
  }

private:
  struct Work {
    isl_ctx *Ctx;
    clockid_t Clock;
    microseconds Limit;
    /// Reading the clock is dear, and most work ends before the first look.
    std::optional<nanoseconds> FirstSeen;
  };

  void patrol() {
    std::unique_lock Guard(Lock);
    while (!Wake.wait_for(Guard, milliseconds(100), [&] { return IsDone; }))
      for (Work &Each : Watched) {
        timespec Time{};
        clock_gettime(Each.Clock, &Time);
        nanoseconds Used = seconds(Time.tv_sec) + nanoseconds(Time.tv_nsec);
        if (!Each.FirstSeen)
          Each.FirstSeen = Used;
        if (duration_cast<microseconds>(Used - *Each.FirstSeen) > Each.Limit)
          isl_ctx_abort(Each.Ctx);
      }
  }

  std::mutex Lock;
  std::condition_variable Wake;
  llvm::SmallVector<Work> Watched;
  bool IsDone = false;
  std::thread Thread{[this] { patrol(); }};
};
} // namespace

void polycover::startWatching(isl_ctx *Ctx, microseconds Limit) {
  Watchdog::get().add(Ctx, Limit);
}

void polycover::stopWatching(isl_ctx *Ctx) {
  Watchdog::get().remove(Ctx);
  isl_ctx_resume(Ctx);
}
