//===- Workspace.h - A scratch module for copies of functions -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_WORKSPACE_H
#define POLYCOVER_LIB_LLVM_WORKSPACE_H

#include "Declarators.h"
#include "Library.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace polycover {

/// What a function may do, with all that it calls.
struct Behaviour {
  bool Allocates = false;
  bool MayAbort = false;
};

/// Whether the copies run OpenMP's parallel regions themselves.
enum class Threads { AsOne, AsWritten };

/// Holds the copies that are changed in place of a module's functions. The
/// module's globals appear in it as declarations.
class Workspace final : private llvm::ValueMaterializer {
public:
  using CopyMap = llvm::DenseMap<const llvm::Value *, llvm::Value *>;

  Workspace(const llvm::Module &Source, Threads Parallel);

  /// Whether a copy of \p F would mean the same.
  static bool canCopy(const llvm::Function &F);

  /// A new copy of \p F with its variables, and the copy of each of its values.
  llvm::Function &copy(const llvm::Function &F, CopyMap &Copies);

  /// Turns the scalar variables of \p Copy into registers, and its parallel
  /// regions into calls.
  void simplify(llvm::Function &Copy);

  /// A shared copy of \p F, simplified and without variables.
  llvm::Function &bodyOf(const llvm::Function &F);

  /// The instructions in bodyOf(\p F).
  size_t sizeOf(const llvm::Function &F);

  /// The function of the source module that \p Call, in a copy, certainly runs.
  const llvm::Function *definitionOf(const llvm::CallBase &Call) const;

  /// The same for the function that \p Declared, in a copy, stands for.
  const llvm::Function *definitionOf(const llvm::Function &Declared) const {
    return Definitions.lookup(&Declared);
  }

  const llvm::GlobalVariable &originalOf(const llvm::GlobalVariable &G) const;

  Behaviour behaviourOf(const llvm::Function &F);

  /// What \p F may do to memory that is not its own.
  llvm::MemoryEffects effectsOf(const llvm::Function &F);

  /// What \p I, in a copy, may do to memory. A touch without a pointer can be
  /// anywhere.
  llvm::SmallVector<Touch, 2> possibleTouches(const llvm::Instruction &I);

  /// Whether \p F or what it calls names \p G. Both are the source module's.
  bool reaches(const llvm::Function &F, const llvm::GlobalVariable &G);

  const llvm::TargetLibraryInfo &libraryInfo() const { return Library; }

  Declarators &declarators() { return Parameters; }

private:
  llvm::Value *materialize(llvm::Value *V) override;

  llvm::Function &declare(const llvm::Function &F);
  llvm::Function &copyCode(const llvm::Function &F, CopyMap &Copies);

  Threads Parallel;
  llvm::TargetLibraryInfoImpl LibraryTables;
  llvm::TargetLibraryInfo Library;
  llvm::Module Scratch;
  Declarators Parameters;
  llvm::ValueToValueMapTy Constants;
  llvm::DenseMap<const llvm::GlobalValue *, const llvm::GlobalValue *>
      Originals;
  /// For each declaration here, the function whose body can stand for it.
  llvm::DenseMap<const llvm::Function *, const llvm::Function *> Definitions;
  llvm::DenseMap<const llvm::Function *, llvm::Function *> Bodies;
  llvm::DenseMap<const llvm::Function *, size_t> Sizes;
  llvm::DenseMap<const llvm::Function *, Behaviour> Behaviours;
  llvm::DenseMap<const llvm::Function *, llvm::MemoryEffects> KnownEffects;
  llvm::DenseMap<const llvm::GlobalVariable *,
                 llvm::DenseSet<const llvm::User *>>
      Reaching;
};

/// Turns the scalar variables of \p F into registers.
void moveScalarsToRegisters(llvm::Function &F);

/// Adds a call to which the address of \p Variable seems to escape, so that it
/// stays in memory, whole.
llvm::CallInst *pinInMemory(llvm::AllocaInst &Variable,
                            llvm::IRBuilderBase &Builder);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_WORKSPACE_H
