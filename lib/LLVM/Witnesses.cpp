//===- Witnesses.cpp - The sizes at which something can really happen -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Witnesses.h"
#include "Inputs.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace polycover;

static constexpr size_t MaxExactProducts = 2;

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
    IsFree = isChosenByInput(*A.Origin, Eval.function(), Runs.sizeValues(Eval));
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
