//===- Run.h - Checks all inputs ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_RUN_H
#define POLYCOVER_LIB_DRIVER_RUN_H

#include "CommandLine.h"
#include "Inputs.h"

namespace polycover {

/// Checks \p Found in parallel; the report does not depend on how. \p Driver is
/// the path of this program.
Report checkInputs(const CommandLine &Line, const Inputs &Found,
                   llvm::StringRef Driver);

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_RUN_H
