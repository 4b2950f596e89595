//===- Query.h - Do these operations cover this memref? -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   polycover::WriteCheck Check = polycover::checkWrites(Buffer, {Top,
//   Bottom}); if (Check.Covers.isProved() && Check.Disjoint.isProved())
//     ...
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_MLIR_QUERY_H
#define POLYCOVER_MLIR_QUERY_H

#include "mlir/IR/Value.h"
#include "polycover/Analysis/Results.h"
#include "polycover/Support/Budget.h"

namespace polycover {

struct Answer {
  enum Kind { Proved, Refuted, Undecided };
  Kind Status = Undecided;
  /// If refuted: the smallest sizes that show it, and an element of the storage
  /// that the memref is a view of.
  Witness Example;
  /// If undecided: why.
  std::string Reason;

  bool isProved() const { return Status == Proved; }
};

struct WriteCheck {
  /// At all sizes, each element is written.
  Answer Covers;
  /// At all sizes, no element is written by two of the operations, nor by two
  /// runs of one.
  Answer Disjoint;
};

struct QueryOptions {
  /// Looks into the functions that are called. A pass that runs on several
  /// functions at once must not.
  bool FollowCalls = false;
  uint64_t Budget = DefaultBudget;
};

/// Judges what \p Writers, and the operations inside them, write to \p MemRef
/// through any view of its storage. All are in one function. A memref that is
/// defined in a loop is judged in each iteration. No annotation and no
/// assertion is trusted, and the IR is not changed.
WriteCheck checkWrites(mlir::Value MemRef,
                       llvm::ArrayRef<mlir::Operation *> Writers,
                       const QueryOptions &Options = {});

} // namespace polycover

#endif // POLYCOVER_MLIR_QUERY_H
