//===- FrontEnd.h - Between driver and front ends -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver is small and starts at once. LLVM and MLIR run in programs of
// their own, so a file that crashes them does not take the others with it.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_DRIVER_FRONTEND_H
#define POLYCOVER_DRIVER_FRONTEND_H

#include "polycover/Analysis/Options.h"
#include "polycover/Analysis/Results.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace polycover {

enum class InputKind { JSCoP, LLVMIR, C, CXX, MLIR };

struct Input {
  InputKind Kind = InputKind::JSCoP;
  /// The name in reports and messages.
  std::string Name;
  /// The file to read.
  std::string Path;
  /// For a source: the flags after `--` and those from a compilation database
  /// (without the compiler and the file), and the folder to run them in.
  std::vector<std::string> CompilerFlags;
  std::string Directory;
};

/// \p Units, or the error, under the name of \p File.
llvm::Expected<std::vector<UnitResult>>
attributeTo(const Input &File, llvm::Expected<std::vector<UnitResult>> Units);

struct Request {
  CheckOptions Check;
  std::vector<std::string> Phases;
  std::string JSCoPDirectory, JSCoPPostfix;
  /// The threads that may work on one input.
  unsigned Threads = 1;
};

/// Checks one input. An error's text is complete: it names the file, the place
/// and the cause.
using FrontEnd = llvm::function_ref<llvm::Expected<std::vector<UnitResult>>(
    const Input &, const Request &)>;

/// The `main` of a front end's program: checks what the driver asks for.
int serveFrontEnd(int Argc, char **Argv, FrontEnd Check);

} // namespace polycover

#endif // POLYCOVER_DRIVER_FRONTEND_H
