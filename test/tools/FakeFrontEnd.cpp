//===- FakeFrontEnd.cpp - A front end that fails on request ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver's tests run this in place of polycover-llvm. The text of an input
// says what to do; the unit's name tells what the driver asked for.
//
//===----------------------------------------------------------------------===//

#include "polycover/Driver/FrontEnd.h"
#include "polycover/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdlib>
#include <unistd.h>

using namespace llvm;
using namespace polycover;

static Expected<std::vector<UnitResult>> check(const Input &File,
                                               const Request &Asked) {
  static bool IsDamaged = false;
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readFile(File.Path);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Text = (*Buffer)->getBuffer().trim();

  if (Text == "crash" || IsDamaged) {
    errs() << "last \x1B[31mwords\n";
    std::abort();
  }
  if (Text == "exit")
    std::exit(3);
  if (Text == "hang")
    pause();
  if (Text == "refuse")
    return createStringError(File.Name + ":1:1: refused");
  IsDamaged = Text == "damage";

  constexpr const char *Kinds[] = {"jscop", "llvm", "c", "c++", "mlir"};
  UnitResult Unit;
  Unit.File = File.Path;
  Unit.Name = std::string(Kinds[static_cast<int>(File.Kind)]) + " [" +
              join(File.CompilerFlags, "|") + "] [" + join(Asked.Phases, "|") +
              "]";
  return std::vector{Unit};
}

int main(int Argc, char **Argv) { return serveFrontEnd(Argc, Argv, check); }
