//===- Driver.h - The polycover command -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_DRIVER_DRIVER_H
#define POLYCOVER_DRIVER_DRIVER_H

namespace polycover {

/// The `main` of polycover.
int runDriver(int Argc, char **Argv);

} // namespace polycover

#endif // POLYCOVER_DRIVER_DRIVER_H
