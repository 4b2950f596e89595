//===- Uses.h - Everything that a function does with an array -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_USES_H
#define POLYCOVER_LIB_LLVM_USES_H

#include "Library.h"
#include "Prepare.h"

namespace polycover {

/// Whether a declared `const` is believed. A transformation must not.
enum class Trust { Declarations, OnlyIR };

/// A point from which on the array can be reached without its name.
struct Escape {
  const llvm::Instruction *At = nullptr;
  /// The most that can then be done to it.
  AccessKind Allows = AccessKind::Write;
  /// Whether the instruction itself can already do that.
  bool IsImmediate = false;
};

struct ArrayUses {
  /// The values that may point into the array.
  llvm::DenseSet<const llvm::Value *> Pointers;
  /// What is done through those.
  std::vector<Touch> Touches;
  llvm::SmallVector<Escape> Escapes;

  /// The operands by which a pointer is returned, stored, freed, or passed as
  /// pointer-to-const to a function whose body is not visible.
  llvm::SmallVector<const llvm::Use *, 1> Returns, Stores, Frees, Shows;

  bool isWritten() const;
};

/// A possible touch of any part of an array.
Touch anywhere(const llvm::Instruction &I, AccessKind Kind);

class UseFinder {
public:
  UseFinder(Workspace &Space, Trust Level) : Space(Space), Level(Level) {}

  /// What is done through \p Root, a value in a copy, and the pointers that are
  /// derived from it.
  ArrayUses usesOf(const llvm::Value &Root, const llvm::Function &F);

  /// Adds what can be done to the array without its name: after it escapes, by
  /// callees if it is a global, and by reading an overlapping argument.
  void addIndirectTouches(ArrayUses &Uses, const Root &Array,
                          const PreparedFunction &F);

private:
  /// What a visible function may do with one pointer argument.
  struct Summary {
    bool Reads = true, Writes = true, Returns = true;
    std::optional<AccessKind> Escapes = AccessKind::Write;
  };

  Summary summaryOf(const llvm::Function &F, unsigned Argument);
  /// These return whether the user's result may point into the array.
  bool visit(const llvm::Use &U, ArrayUses &Uses);
  bool visitCall(const llvm::Use &U, ArrayUses &Uses);
  llvm::SmallVector<Escape> waysOut(const Escape &Way,
                                    const PreparedFunction &F);

  Workspace &Space;
  Trust Level;
  llvm::DenseMap<std::pair<const llvm::Function *, unsigned>, Summary>
      Summaries;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_USES_H
