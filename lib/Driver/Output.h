//===- Output.h - Writes the report without doing harm --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_OUTPUT_H
#define POLYCOVER_LIB_DRIVER_OUTPUT_H

#include "CommandLine.h"
#include "Inputs.h"

namespace polycover {

/// Refuses an output that is an input, or that cannot be written.
llvm::Error checkOutput(const CommandLine &Line, const Inputs &Found);

/// A file is replaced only once its new content is complete.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_OUTPUT_H
