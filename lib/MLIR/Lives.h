//===- Lives.h - The events that make up each array -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_LIVES_H
#define POLYCOVER_LIB_MLIR_LIVES_H

#include "Trace.h"
#include "polycover/MLIR/Importer.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace polycover::tracing {

/// What becomes one Array: a memref, or one end of a tensor's chain.
struct Life {
  const Root *Storage = nullptr;
  /// It lives within one run of this scope.
  const Scope *Context = nullptr;
  /// In the order of their times.
  std::vector<const Event *> Events;
  llvm::SmallVector<const HandOn *, 1> HandOns;
  /// The verdict is taken where one of these runs; anywhere if there are none.
  llvm::SmallVector<const Scope *, 1> JudgedIn;
  /// Whether nothing can look at it after its last event.
  bool IsForgotten = false;
  /// The loops whose iterations do not share what they write.
  llvm::SmallPtrSet<mlir::Operation *, 2> PrivateLoops;
};

/// The scope and the tick at which \p Each takes effect.
inline std::pair<const Scope *, int64_t> timeOf(const Event &Each) {
  if (Each.Sees)
    return {Each.Sees->Where, Each.Sees->Tick};
  return {Each.Where, Each.Tick};
}

/// What the trace holds about one root.
struct Record {
  std::vector<const Event *> Events;
  llvm::SmallVector<const Escape *, 0> Escapes;
  llvm::SmallVector<const HandOn *, 1> HandOns;
};

class LifeFinder {
public:
  LifeFinder(Trace &From, Purpose Goal);

  std::vector<Life> livesOf(const Root &Storage);

private:
  Life lifeOfMemRef(const Root &Storage, const Record &Own);
  /// A copy of \p Source that may touch any element.
  Event *blur(const Event &Source, mlir::Operation *Leak);

  Trace &From;
  Purpose Goal;
  llvm::DenseMap<const Root *, Record> Records;
};

/// Defined in TensorEnds.cpp.
std::vector<Life> endsOfTensor(Trace &From, const Root &Storage,
                               const Record &Own, Purpose Goal);

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_LIVES_H
