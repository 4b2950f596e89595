//===- ArrayImporter.h - One array of a function to the model -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_ARRAYIMPORTER_H
#define POLYCOVER_LIB_LLVM_ARRAYIMPORTER_H

#include "Evaluator.h"
#include "Uses.h"
#include "polycover/Analysis/Options.h"
#include "polycover/LLVM/Importer.h"

namespace polycover {

/// What the dimension of a loop with a step of run-time size counts.
enum class Steps { Iterations, Strides };

/// What all arrays of one function share.
struct FunctionImport {
  const PreparedFunction &F;
  const Flow &Graph;
  /// For Effort::Normal.
  Complexity &Tangle;
  UseFinder &Finder;
  isl::ctx Ctx;
  const UserSizes &Sizes;
  const CheckOptions &Options;
  Purpose Aim;
  /// Whether an array in which nothing can be found may be left undecided.
  bool OnlyFaults = false;
  Steps Counted = Steps::Iterations;
};

struct ImportedArray {
  Array Model;
  bool IsNeverMade = false;
  /// Whether its writes are not exactly known, and whether Steps::Strides would
  /// model them differently.
  bool IsApproximate = false, HasStrides = false;
  /// For each access, its instruction in the prepared function.
  std::vector<const llvm::Instruction *> Instructions;
  /// For Purpose::Rewrite; see FillOrigin and RewritableUnit.
  uint64_t ElementSize = 1;
  isl::set Exceptions;
  llvm::StringMap<ParameterOrigin> Parameters;
};

/// Evaluates \p Array in full. The result is void if the open Budget fails.
void evaluateArray(const FunctionImport &Shared, const Root &Array,
                   const ArrayUses &Uses, Complexity &Tangle,
                   ImportedArray &Result);

/// Does as much of that as is worth its time. No Budget may be open.
ImportedArray importArray(const FunctionImport &Shared, const Root &Array);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_ARRAYIMPORTER_H
