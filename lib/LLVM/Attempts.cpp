//===- Attempts.cpp - How much work an array gets -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArrayImporter.h"
#include "Triage.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace polycover;

/// Says only whether \p Model, which has no extent, is written.
static void outline(Array &Model, const ArrayUses &Uses, isl::ctx Ctx) {
  Model.Shape = {isl::pw_aff()};
  Model.ValidSizes = allSizes(Ctx);
  auto Write = find_if(Uses.Touches, [](const Touch &Each) {
    return Each.Kind == AccessKind::Write;
  });
  if (Write != Uses.Touches.end())
    Model.Obstacle = "the extent is not known; --extent '" + Model.Name +
                     "=SIZE' decides it";
}

static bool letsOthersLook(const Instruction &I) {
  if (I.isVolatile() || I.isAtomic())
    return true;
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !isGuaranteedToTransferExecutionToSuccessor(Call) &&
         (!knownTouches(I) || Call->mayThrow() || Call->doesNotReturn());
}

/// Adds a read wherever another thread, a handler or a caller's cleanup could
/// look at the array.
static void addObservers(ArrayUses &Uses, const Root &Array,
                         const Function &F) {
  bool IsShared = !isa<Instruction>(Array.Pointer) || !Uses.Escapes.empty();
  for (Touch &Each : Uses.Touches)
    if (Each.At->isVolatile() || Each.At->isAtomic()) {
      Each.IsFill = false;
      IsShared = true;
    }
  for (const Instruction &I : instructions(F))
    if (IsShared && letsOthersLook(I))
      Uses.Touches.push_back({&I, AccessKind::Read, nullptr, std::nullopt,
                              mayTouch(I, AccessKind::Read)});
}

/// Whether an array may get less than the budget, or nothing.
static bool isInHaste(const FunctionImport &Shared) {
  return Shared.OnlyFaults && Shared.Options.Required.empty();
}

/// \returns the obstacle, if there is one.
static std::string attempt(const FunctionImport &Shared, const Root &Array,
                           const ArrayUses &Uses, Complexity &Tangle,
                           ImportedArray &Result) {
  // Where data decides much, more work rarely brings an answer. Many accesses
  // may take time in proportion.
  constexpr uint64_t TouchesPerBudget = 1000;
  uint64_t Share = Tangle.isAmple() ? 1 : 10;
  if (isInHaste(Shared) && promiseOf(Shared, Array, Uses) != Promise::Kernel)
    Share *= Tangle.isAmple() ? 8 : 2;
  Budget Limit(Shared.Ctx, SaturatingMultiply<uint64_t>(
                               divideCeil(Shared.Options.Budget, Share),
                               1 + Uses.Touches.size() / TouchesPerBudget));
  Result = {{Array.Declared.Name, Array.Declared.Loc, Array.Declared.IsFresh}};
  evaluateArray(Shared, Array, Uses, Tangle, Result);

  return Limit.spent()    ? "the work budget is spent; --budget raises it"
         : Limit.failed() ? "isl failed on it"
                          : Result.Model.Obstacle;
}

ImportedArray polycover::importArray(const FunctionImport &Shared,
                                     const Root &Array) {
  const Storage &Declared = Array.Declared;
  ImportedArray Result;
  Result.Model = {Declared.Name, Declared.Loc, Declared.IsFresh};
  if (isInHaste(Shared) && !hasExtent(Shared, Array))
    return Result;
  ArrayUses Uses = Shared.Finder.usesOf(*Array.Pointer, Shared.F.function());
  Shared.Finder.addIndirectTouches(Uses, Array, Shared.F);
  bool IsReadOnly = !Declared.IsFresh && !Uses.isWritten();
  if (!needsCells(Shared, Array, Uses) ||
      (Shared.Graph.obstacle().empty() && (Shared.OnlyFaults || IsReadOnly) &&
       !is_contained(Shared.Options.Required, Declared.Name) &&
       !mayShowFault(Shared, Array, Uses))) {
    outline(Result.Model, Uses, Shared.Ctx);
    return Result;
  }
  if (Shared.Aim == Purpose::Rewrite)
    addObservers(Uses, Array, Shared.F.function());

  std::string Obstacle = Shared.Graph.obstacle().str();
  if (isInHaste(Shared) &&
      (!Obstacle.empty() || promiseOf(Shared, Array, Uses) == Promise::None))
    return Result;
  if (Obstacle.empty() && !Shared.OnlyFaults && Shared.Aim == Purpose::Check)
    Obstacle = hopelessBecause(Shared, Array, Uses);
  bool IsHopeless = !Obstacle.empty() && Shared.Graph.obstacle().empty();
  if (Obstacle.empty()) {
    Obstacle = attempt(Shared, Array, Uses, Shared.Tangle, Result);
    if (Result.IsNeverMade && Obstacle == Result.Model.Obstacle)
      return Result;
    for (Effort Less : {Effort::Rough, Effort::Least}) {
      if (Obstacle.empty() || Shared.OnlyFaults ||
          Shared.Counted == Steps::Strides)
        break;
      Complexity Tangle(Shared.F, Shared.Graph, Less);
      Obstacle = attempt(Shared, Array, Uses, Tangle, Result);
    }
  }
  if (!Obstacle.empty()) {
    Result = {{Declared.Name, Declared.Loc, Declared.IsFresh}};
    if (IsReadOnly)
      outline(Result.Model, {}, Shared.Ctx);
    else
      Result.Model.Obstacle = Obstacle;
    Result.IsApproximate = !IsReadOnly && !IsHopeless;
  }
  return Result;
}
