//===- Prepare.h - A copy of a function that is fit to evaluate -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The copy has the calls that matter inlined, its scalars and wrapper objects
// in registers, and its loops in simple form. No access to an array is added or
// removed, and nothing is concluded from undefined behaviour.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_PREPARE_H
#define POLYCOVER_LIB_LLVM_PREPARE_H

#include "Workspace.h"
#include "polycover/LLVM/Source.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ValueMap.h"

namespace polycover {

/// A pointer to the start of an array.
struct Root {
  const llvm::Value *Pointer = nullptr;
  Storage Declared;
};

/// Which calls are followed. A compile has time for the simple ones only.
enum class Callees { All, Simple };

struct Preparation {
  Callees Followed = Callees::All;
  /// The arguments for which the user gives sizes.
  llvm::ArrayRef<std::string> Described;
  /// A function whose calls stay.
  const llvm::Function *NotFollowed = nullptr;
  /// Whether loops that run a fixed number of times are unrolled, and jumps
  /// into loops are led through copies. One statement then becomes several.
  bool Expands = false;
};

class PreparedFunction {
public:
  PreparedFunction(Workspace &Space, const llvm::Function &Original,
                   const Preparation &How = {});
  PreparedFunction(const PreparedFunction &) = delete;
  PreparedFunction &operator=(const PreparedFunction &) = delete;
  ~PreparedFunction();

  Workspace &workspace() const { return Space; }
  const llvm::Function &original() const { return Original; }
  const llvm::Function &function() const { return *Copy; }
  const llvm::DominatorTree &dominators() const { return Dominators; }
  const llvm::LoopInfo &loops() const { return Loops; }

  /// The arrays that the function declares, allocates, names or is given.
  llvm::ArrayRef<Root> roots() const { return Roots; }

  /// The argument, allocation, call, load or store of the original that \p V is
  /// the copy of; null for what was inlined.
  const llvm::Value *originalOf(const llvm::Value &V) const;

  /// The name of \p V in the source or else in the original IR; may be empty.
  std::string nameOf(const llvm::Value &V) const;

  /// The same as a parameter is spelled, such as `img_w` for `img->w`.
  std::string parameterNameOf(const llvm::Value &V) const;

  /// Whether there was anything to expand.
  bool isExpanded() const { return IsExpanded; }

  /// Whether \p I is a load that was only added to stand for a value.
  bool isPhantom(const llvm::Instruction &I) const {
    return Phantoms.contains(&I);
  }

private:
  struct KeepOnReplace : llvm::ValueMapConfig<const llvm::Value *> {
    enum { FollowRAUW = false };
  };

  Storage describeArgument(const llvm::Argument &Arg);
  void markLifetimes();
  void simplify();

  bool splitWrappers();
  void findLoops();
  void expand();
  void findRoots();
  bool isFilledHere(const llvm::Value &Memory) const;
  bool isUsersAllocation(const llvm::Instruction &Call) const;

  Workspace &Space;
  const llvm::Function &Original;
  Preparation How;
  llvm::Function *Copy = nullptr;
  llvm::ValueMap<const llvm::Value *, const llvm::Value *, KeepOnReplace>
      Originals;
  llvm::SmallVector<llvm::AllocaInst *> LocalArrays;
  llvm::SmallVector<const llvm::GlobalVariable *> GlobalArrays;
  /// The arguments whose extents are known.
  llvm::SmallVector<const llvm::Value *> SizedArguments;

  bool IsExpanded = false;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::DenseSet<const llvm::Instruction *> Phantoms;
  std::vector<Root> Roots;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_PREPARE_H
