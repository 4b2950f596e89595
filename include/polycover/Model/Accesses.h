//===- Accesses.h - Helpers for building accesses -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_MODEL_ACCESSES_H
#define POLYCOVER_MODEL_ACCESSES_H

#include "polycover/Model/Model.h"

namespace polycover {

/// { Instance[] }: where \p Subscript is outside its view.
isl::set instancesOutside(const ViewSubscript &Subscript);

/// { Instance[] -> Cell[] }: what \p Acc touches, without the instances that
/// leave a view.
isl::map cellsWithinViews(const Access &Acc);

/// The accesses to one array by a branch whose condition is not known. Exactly
/// one of \p Arms runs, so a missing `else` is an empty arm. Their accesses
/// become may-accesses because of \p Doubt, and what all arms must access
/// becomes a must-access of \p Join. That statement has the loops that are
/// around the branch, and a position after all arms.
std::vector<Access> joinArms(std::vector<std::vector<Access>> Arms,
                             const Statement &Join, llvm::StringRef Doubt);

/// Restricts \p Cells, { Instance[] -> Cell[] }, to the one iteration of the
/// outer loops that \p Parameters name. An allocation in a loop is one array
/// for each iteration.
isl::map pinOuterLoops(isl::map Cells, llvm::ArrayRef<std::string> Parameters);

} // namespace polycover

#endif // POLYCOVER_MODEL_ACCESSES_H
