//===- Importer.h - JSCoP files to the model ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_JSCOP_IMPORTER_H
#define POLYCOVER_JSCOP_IMPORTER_H

#include "polycover/Model/Model.h"
#include "polycover/Model/UserSizes.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace polycover {

/// Whether the caller will run a check that needs the order of statements.
enum class Schedules { Read, Skip };

/// Reads a JSCoP file. An error names the buffer, the field and the cause.
llvm::Expected<Unit> importJSCoP(isl::ctx Ctx, llvm::MemoryBufferRef File,
                                 const UserSizes &Sizes,
                                 Schedules Order = Schedules::Read);

} // namespace polycover

#endif // POLYCOVER_JSCOP_IMPORTER_H
