//===- Changes.h - Whether memory stays as it is between two points -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_CHANGES_H
#define POLYCOVER_LIB_LLVM_CHANGES_H

#include "Rewrites.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"

namespace polycover {

class ChangeFinder {
public:
  /// Tells which bytes a write through a pointer can reach.
  using Narrower = llvm::function_ref<llvm::MemoryLocation(
      const llvm::Instruction &Writer, llvm::MemoryLocation Written)>;

  explicit ChangeFinder(const Loopy &Code);

  /// The instructions of \p Block that may write, in order.
  llvm::ArrayRef<llvm::Instruction *>
  writersIn(const llvm::BasicBlock *Block) const;

  bool mayChange(const llvm::Instruction &Writer,
                 const llvm::MemoryLocation &Watched, Narrower Narrow = {});

  /// Whether no path from \p From to \p To, which it dominates, changes
  /// \p Watched.
  bool staysBetween(const llvm::Instruction &From, const llvm::Instruction &To,
                    const llvm::MemoryLocation &Watched, Narrower Narrow = {});

private:
  Workspace &Space;
  llvm::AssumptionCache Assumptions;
  llvm::BasicAAResult Basic;
  llvm::TypeBasedAAResult Typed{/*UsingTypeSanitizer=*/false};
  llvm::AAResults Aliases;
  /// Then any call may take a lock, after which another thread may have changed
  /// even what is local.
  bool HasThreads;
  llvm::DenseMap<const llvm::BasicBlock *,
                 llvm::SmallVector<llvm::Instruction *, 2>>
      Writers;
};

/// The blocks and writes that are looked at for one question.
inline constexpr unsigned MaxSteps = 300;

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_CHANGES_H
