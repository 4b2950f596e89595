//===- Inliner.h - Following the calls that matter ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_INLINER_H
#define POLYCOVER_LIB_LLVM_INLINER_H

#include "Prepare.h"

namespace polycover {

/// Whether \p F is no more than a few loop nests.
bool isSimple(const llvm::Function &F);

/// Inlines into the copy of a function. A callee that is not inlined is
/// summarized later.
class Inliner {
public:
  /// \p Arrays are those that \p Copy can write, besides its allocations.
  Inliner(Workspace &Space, const llvm::Function &Original,
          llvm::Function &Copy, const Preparation &How,
          const llvm::SmallPtrSetImpl<const llvm::Value *> &Arrays)
      : Space(Space), Original(Original), Copy(Copy), How(How), Arrays(Arrays) {
  }

  /// Inlines the calls that are worth it as far as can be seen now.
  /// \returns whether there was one.
  bool inlineNext();

private:
  /// What a call is given.
  enum class Gift { Nothing, Wrapper, Array };

  bool isArray(const llvm::Value *Object) const;
  Gift giftOf(const llvm::CallBase &Call, const llvm::Function &Callee);
  bool canTell(const llvm::Function &Callee, Gift Given);
  size_t roomFor(const llvm::CallBase &Call, const llvm::Function &Callee);

  Workspace &Space;
  const llvm::Function &Original;
  llvm::Function &Copy;
  const Preparation &How;
  const llvm::SmallPtrSetImpl<const llvm::Value *> &Arrays;
  size_t InlinedInstructions = 0;
  /// Whether an object may hold the address of an array.
  bool MayBeHeld = false;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_INLINER_H
