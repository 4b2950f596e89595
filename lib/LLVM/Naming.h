//===- Naming.h - From symbols to the model's parameters ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_NAMING_H
#define POLYCOVER_LIB_LLVM_NAMING_H

#include "Effects.h"
#include "llvm/ADT/StringSet.h"

namespace polycover {

/// Gives the symbols that remain their source names, and turns the counters of
/// the loops around an allocation into parameters.
class Naming {
public:
  Naming(Evaluator &Eval, const llvm::Loop *Base);

  const std::string &nameOf(AtomId Symbol);
  const llvm::MapVector<AtomId, std::string> &names() const { return Names; }

  /// The same set without the dimensions of the loops around the allocation.
  isl::set toModel(isl::set Set);
  /// { : }, from { Point[] }.
  isl::set toSizes(const isl::set &Points);
  /// { Instance[] -> [value] } for a statement in \p Depth loops.
  isl::pw_aff toFunction(const Polynomial &Value, unsigned Depth);
  /// { [size] }
  isl::pw_aff toSize(const Polynomial &Value);

  Access toModel(const Effect &E);

private:
  std::string unique(llvm::StringRef Wanted);
  std::string describe(AtomId Symbol);

  Evaluator &Eval;
  unsigned Pinned;
  llvm::SmallVector<std::string> Counters;
  llvm::MapVector<AtomId, std::string> Names;
  llvm::StringSet<> Taken;
  llvm::DenseMap<const isl_set *, std::shared_ptr<const Pattern>> Patterns;
  llvm::DenseMap<const Statement *, std::shared_ptr<const Statement>>
      Statements;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_NAMING_H
