//===- Witnesses.cpp - The sizes at which something can really happen -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Witnesses.h"
#include "Library.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxExpressionDepth = 8;
static constexpr size_t MaxExactProducts = 2;

/// Whether \p Load reads memory that the function does not fill itself, at a
/// place for which no other symbol stands.
bool Witnesses::isInput(const LoadInst &Load) {
  const Value *Object = getUnderlyingObjectAggressive(Load.getPointerOperand());
  const auto *Global = dyn_cast<GlobalVariable>(Object);
  if ((Global && Global->isConstant()) || isa<PHINode, SelectInst>(Object))
    return false;
  auto IsFilledOutside = [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && !isa<IntrinsicInst>(Call) && !isDeallocation(*Call) &&
           !Eval.function().workspace().definitionOf(*Call);
  };
  if ((isa<AllocaInst>(Object) || allocationBy(*Object)) &&
      none_of(Object->users(), IsFilledOutside))
    return false;

  auto SlotOf = [&](const Value *Pointer) {
    int64_t Offset = 0;
    const Value *Base =
        GetPointerBaseWithConstantOffset(Pointer, Offset, Load.getDataLayout());
    return std::pair(Base, Offset);
  };
  auto Slot = SlotOf(Load.getPointerOperand());
  const DominatorTree &Dominators = Eval.flow().dominators();
  return none_of(instructions(*Load.getFunction()), [&](const Instruction &I) {
    const Value *Pointer = getLoadStorePointerOperand(&I);
    return Pointer && &I != &Load && !Dominators.dominates(&Load, &I) &&
           (isa<StoreInst>(I) || !I.use_empty()) && SlotOf(Pointer) == Slot;
  });
}

/// Whether the string that \p Length measures is an input of which nothing else
/// is asked, as `text[0] != 0` would.
static bool canBeAnyLength(const CallBase &Length) {
  const Value *Text = getUnderlyingObjectAggressive(Length.getArgOperand(0));
  auto Inspects = [&](const Instruction &I) {
    return &I != &Length && I.mayReadOrWriteMemory() &&
           !all_of(
               I.users(),
               [](const User *U) { return isa<StoreInst, ReturnInst>(U); }) &&
           !(isa<CallBase>(I) && copiesString(cast<CallBase>(I))) &&
           any_of(I.operands(), [&](const Value *Operand) {
             return Operand->getType()->isPointerTy() &&
                    getUnderlyingObjectAggressive(Operand) == Text;
           });
  };
  return isa<Argument, LoadInst>(Text) &&
         none_of(instructions(*Length.getFunction()), Inspects);
}

bool Witnesses::isSize(const Value &V) const {
  return any_of(Runs.Parameters,
                [&](AtomId Id) { return Eval.terms()[Id].Origin == &V; });
}

bool Witnesses::dependsOnInputAlone(const Value &V, unsigned Depth) {
  if (isa<ConstantData>(V))
    return !isa<UndefValue>(V);
  if (Depth > 0 && isSize(V))
    return false;
  if (isa<Argument>(V))
    return Depth == 0 || !V.getType()->isIntegerTy();
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I || isa<PHINode, AllocaInst>(I) || allocationBy(V) ||
      Depth > MaxExpressionDepth)
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(I))
    return isInput(*Load);
  auto IsInput = [&](const Value *Operand) {
    return dependsOnInputAlone(*Operand, Depth + 1);
  };
  const auto *Call = dyn_cast<CallBase>(I);
  if (!Call)
    return all_of(I->operands(), IsInput);
  // A function without a body may return anything, unless it is a known one or
  // is given only sizes, which it may be there to check.
  if (!Call->arg_empty() && !isSize(V) &&
      all_of(Call->args(), [&](const Value *Arg) { return isSize(*Arg); }))
    return false;
  const Workspace &Space = Eval.function().workspace();
  LibFunc Known;
  // What is found in a string is bound up with all else that is known of it.
  if (is_contained({"strlen", "strnlen", "wcslen", "strspn", "strcspn"},
                   libraryName(*Call)))
    return measuresString(*Call) && canBeAnyLength(*Call);
  if (!Space.definitionOf(*Call) && !isa<IntrinsicInst>(Call) &&
      !(Space.libraryInfo().getLibFunc(*Call, Known) &&
        Call->onlyAccessesInaccessibleMemory()))
    return true;
  return !Call->arg_empty() && all_of(Call->args(), IsInput) &&
         !all_of(Call->args(), IsaPred<Constant>);
}

bool Witnesses::isFree(AtomId Symbol) {
  if (auto Found = Known.find(Symbol); Found != Known.end())
    return Found->second;
  const Atom &A = Eval.terms()[Symbol];
  bool IsFree = A.Factors.empty();
  if (!A.Causes.empty())
    IsFree = all_of(A.Causes, [&](AtomId Id) { return isFree(Id); });
  else if (isa_and_nonnull<BranchInst, SwitchInst>(A.Origin))
    IsFree = false;
  else if (A.Origin)
    IsFree = dependsOnInputAlone(*A.Origin, 0);
  return Known[Symbol] = IsFree;
}

bool Witnesses::hasExactPoints(AtomId Symbol) const {
  const Atom &A = Eval.terms()[Symbol];
  if (A.Operands.empty())
    return !A.Factors.empty();
  const auto &I = *cast<Instruction>(A.Origin);
  return (I.isIntDivRem() || I.isShift()) && !A.Scope &&
         all_of(A.Operands, [&](const Polynomial &Operand) {
           return Operand.isAffine() &&
                  all_of(Eval.terms().symbolsOf(Operand),
                         [&](AtomId Id) { return Runs.isParameter(Eval, Id); });
         });
}

isl::set Witnesses::whereExact(AtomId Symbol) {
  Terms &Atoms = Eval.terms();
  if (!Atoms[Symbol].Factors.empty())
    return whereProductIsExact(Symbol);
  const auto &I = *cast<Instruction>(Atoms[Symbol].Origin);
  Polynomial Left = Atoms[Symbol].Operands[0],
             Right = Atoms[Symbol].Operands[1];
  Integer Least =
      std::max(Atoms.rangeOf(Right).Low, Integer(I.isShift() ? 0 : 1));
  isl::set Exact = Atoms.nowhere();
  for (Integer Small = Least; Small < Least + 3 && (!I.isShift() || Small < 31);
       ++Small) {
    Integer Unit = I.isShift() ? powerOfTwo(int64_t(Small)) : Small;
    Polynomial Value = I.getOpcode() == Instruction::Shl
                           ? Left * Unit
                           : Atoms.floorDiv(Left, Unit, nullptr);
    if (isRemainder(I))
      Value = Left - Value * Unit;
    Exact = Exact.unite(
        Atoms.whereZero(Right - Small)
            .intersect(Atoms.whereZero(Polynomial::atom(Symbol) - Value)));
  }
  return Exact.intersect(Atoms.whereNonNegative(Left));
}

isl::set Witnesses::whereProductIsExact(AtomId Product) {
  Terms &Atoms = Eval.terms();
  const Monomial &Factors = Atoms[Product].Factors;
  int64_t Values = Factors.size() == 2 ? 3 : 2;
  isl::set Exact = Atoms.nowhere();
  for (size_t Large : seq(Factors.size())) {
    // The other factors step through their least values together.
    for (int64_t Step = 0; Step < Values; ++Step) {
      isl::set Piece = Atoms.everywhere();
      Polynomial Value = Polynomial::atom(Factors[Large]);
      for (auto [Index, Factor] : enumerate(Factors)) {
        if (Index == Large)
          continue;
        Polynomial Small = Polynomial::atom(Factor);
        Integer Least = std::max(Atoms.rangeOf(Small).Low, Integer(0)) + Step;
        Piece = Piece.intersect(Atoms.whereZero(Small - Least));
        Value = Value * Least;
      }
      Exact = Exact.unite(
          Piece.intersect(Atoms.whereZero(Polynomial::atom(Product) - Value)));
    }
  }
  return Exact;
}

isl::set Witnesses::possibly(const isl::set &Points) {
  Symbols Hidden = Runs.hiddenSymbols(Eval, Points);
  if (Hidden.empty())
    return Points;
  isl::set Possible =
      resized(resized(Runs.possibleValues(Eval, Hidden), depthOf(Runs.Base)),
              numDims(Points));
  return coalesced(forSome(Points.intersect(Possible), Hidden));
}

isl::set Witnesses::certainly(const isl::set &Points) {
  Symbols Hidden = Runs.hiddenSymbols(Eval, Points);
  if (Hidden.empty())
    return Points;
  auto Fit = [&](const isl::set &Set) {
    return resized(resized(Set, depthOf(Runs.Base)), numDims(Points));
  };
  isl::set Possible = Fit(Runs.possibleValues(Eval, Hidden));
  Symbols Bound, Products;
  for (AtomId Id : Hidden)
    if (!isFree(Id))
      (hasExactPoints(Id) ? Products : Bound).push_back(Id);

  auto Holds = [&](const isl::set &Where, ArrayRef<AtomId> Unknown) {
    return forSome(Unknown.empty() ? Points.intersect(Where)
                                   : forAll(Points, Unknown, Where),
                   Hidden);
  };
  isl::set Result = Holds(Possible, to_vector(concat<AtomId>(Bound, Products)));
  if (!Products.empty() && Products.size() <= MaxExactProducts) {
    for (AtomId Id : Products)
      Possible = Possible.intersect(Fit(whereExact(Id)));
    Result = Result.unite(Holds(Possible, Bound));
  }
  return coalesced(Result);
}
