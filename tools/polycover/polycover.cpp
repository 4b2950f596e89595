//===- polycover.cpp - The command-line tool ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Driver/Driver.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

int main(int Argc, char **Argv) {
  // The front ends are found from here, so that the prefix can be moved.
  static int Anchor;
  std::string Self = sys::fs::getMainExecutable(Argv[0], &Anchor);
  SmallString<256> FrontEnds = sys::path::parent_path(Self);
  sys::path::append(FrontEnds, "../libexec/polycover");
  sys::path::remove_dots(FrontEnds, /*remove_dot_dot=*/true);
  return polycover::runDriver(Argc, Argv, FrontEnds);
}
