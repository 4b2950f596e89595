//===- Progress.cpp - A progress line for long runs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Progress.h"
#include "polycover/Report/Wording.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace polycover;
using namespace std::chrono_literals;

Progress::Progress(size_t Total) : Total(Total) {
  if (sys::Process::StandardErrIsDisplayed())
    Painter = std::thread([this] { keepDrawing(); });
}

Progress::~Progress() {
  if (!Painter.joinable())
    return;
  {
    std::scoped_lock Guard(Lock);
    IsFinished = true;
  }
  Finished.notify_one();
  Painter.join();
}

void Progress::begin(StringRef File) {
  std::scoped_lock Guard(Lock);
  ++Begun;
  Latest = File;
}

void Progress::keepDrawing() {
  constexpr size_t MaxName = 50;
  std::unique_lock Guard(Lock);
  size_t Width = 0;
  auto Pause = 500ms;
  while (!Finished.wait_for(Guard, Pause, [&] { return IsFinished; })) {
    std::string Line = "[" + std::to_string(Begun) + "/" +
                       std::to_string(Total) + "] checking " +
                       printable(StringRef(Latest).take_back(MaxName));
    Width = std::max(Width, Line.size());
    Line.resize(Width, ' ');
    errs() << "\r" + Line;
    Pause = 100ms;
  }
  if (Width != 0)
    errs() << "\r" + std::string(Width, ' ') + "\r";
}
