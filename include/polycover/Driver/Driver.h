//===- Driver.h - The polycover command -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_DRIVER_DRIVER_H
#define POLYCOVER_DRIVER_DRIVER_H

#include "llvm/ADT/StringRef.h"

namespace polycover {

/// Runs a command line. The front ends' programs are in \p FrontEnds.
/// \returns the exit status.
int runDriver(int Argc, char **Argv, llvm::StringRef FrontEnds);

} // namespace polycover

#endif // POLYCOVER_DRIVER_DRIVER_H
