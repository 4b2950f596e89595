//===- polycover-llvm.cpp - The front end for IR, C and C++ ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load.h"
#include "polycover/Polly/Check.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace polycover;

static Expected<std::vector<UnitResult>> check(const Input &File,
                                               const Request &Asked) {
  Expected<std::vector<Phase>> Phases = parsePhases(Asked.Phases);
  if (!Phases)
    return Phases.takeError();
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = loadModule(File, Context);
  if (!M)
    return M.takeError();
  Expected<std::vector<UnitResult>> Units = checkIR(
      **M, {*Phases, Asked.JSCoPDirectory, Asked.JSCoPPostfix}, Asked.Check);
  return attributeTo(File, std::move(Units));
}

int main(int Argc, char **Argv) {
  // The upgrade aborts on invalid IR, which loadModule reports as an error.
  const char *Options[] = {Argv[0], "-disable-auto-upgrade-debug-info"};
  cl::ParseCommandLineOptions(std::size(Options), Options);
  return serveFrontEnd(Argc, Argv, check);
}
