//===- Masks.cpp - Which lanes of a vector access are on ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Masks.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

static constexpr unsigned MaxMaskDepth = 8;

/// { Point[] }: where \p Bit of the integer \p V is set; null if not known.
static isl::set whereBitIsSet(Evaluator &Eval, const Value &V, unsigned Bit,
                              Evaluator::Block At, unsigned Depth = 0) {
  Terms &Atoms = Eval.terms();
  auto Constantly = [&](bool IsSet) {
    return IsSet ? Atoms.everywhere() : Atoms.nowhere();
  };
  auto Where = [&](const Value *Part) {
    return whereBitIsSet(Eval, *Part, Bit, At, Depth + 1);
  };
  auto Amount = [&](const Value *Shift) {
    return Atoms.linearize(Eval.numberAt(*Shift, Reading::Signed, At).Value,
                           Eval.flow().loopOf(At));
  };
  const Value *A = nullptr, *B = nullptr, *Test = nullptr;
  const APInt *Bits = nullptr;
  if (match(&V, m_APInt(Bits)))
    return Constantly((*Bits)[Bit]);
  if (Depth > MaxMaskDepth)
    return {};
  if (match(&V, m_CombineOr(m_Trunc(m_Value(A)), m_ZExt(m_Value(A)))))
    return Bit < A->getType()->getIntegerBitWidth() ? Where(A)
                                                    : Constantly(false);
  auto Power = m_ZExtOrSelf(m_Shl(m_One(), m_Value(A)));
  if (match(&V, m_Sub(Power, m_One())) ||
      match(&V, m_Add(Power, m_AllOnes())) ||
      match(&V, m_Not(m_Shl(m_AllOnes(), m_Value(A)))))
    return Atoms.whereNonNegative(Amount(A) - (Bit + 1));
  if ((match(&V, m_LShr(m_APInt(Bits), m_Value(A))) ||
       (match(&V, m_AShr(m_APInt(Bits), m_Value(A))) && !Bits->isNegative())) &&
      Bits->isMask())
    return Atoms.whereNonNegative(
        Polynomial(int64_t(Bits->countr_one()) - 1 - Bit) - Amount(A));

  SmallVector<std::pair<isl::set, const Value *>, 2> Cases;
  if (match(&V, m_Select(m_Value(Test), m_Value(A), m_Value(B))))
    Cases = {{Eval.whereIs(*Test, true, At), A},
             {Eval.whereIs(*Test, false, At), B}};
  const auto *Phi = dyn_cast<PHINode>(&V);
  if (Phi && !Eval.function().loops().isLoopHeader(Phi->getParent()))
    for (auto [Index, Input] : enumerate(Phi->incoming_values()))
      Cases.push_back(
          {Eval.seenFrom(Eval.whereChosen(*Phi, Index), Phi->getParent(), At),
           Input});
  isl::set Points = Cases.empty() ? isl::set() : Atoms.nowhere();
  for (const auto &[Chosen, Input] : Cases) {
    isl::set IsSet = Where(Input);
    if (IsSet.is_null())
      return IsSet;
    Points = Points.unite(Chosen.intersect(IsSet));
  }
  return Points;
}

/// \p V before the casts that lead back to its own type, as those of `__m256i`.
static Value *withoutRoundTrips(Value *V) {
  Type *Ty = V->getType();
  for (Value *Source = V; match(Source, m_BitCast(m_Value(Source)));)
    if (Source->getType() == Ty)
      V = Source;
  return V;
}

isl::set polycover::whereLaneIsOn(Evaluator &Eval, const Value &Mask,
                                  unsigned Lane, Evaluator::Block At) {
  Terms &Atoms = Eval.terms();
  Value *V = withoutRoundTrips(const_cast<Value *>(&Mask));
  Value *A = nullptr, *B = nullptr;
  if (const auto *Fixed =
          dyn_cast_or_null<ConstantInt>(findScalarElement(V, Lane)))
    return Fixed->isNegative() ? Atoms.everywhere() : Atoms.nowhere();
  if (match(V, m_SExt(m_Value(A))))
    return whereLaneIsOn(Eval, *A, Lane, At);
  if (V->getType()->isIntOrIntVectorTy(1) && match(V, m_BitCast(m_Value(A))) &&
      A->getType()->isIntegerTy() && At->getDataLayout().isLittleEndian())
    return whereBitIsSet(Eval, *A, Lane, At);

  CmpPredicate Predicate;
  if (!match(V, m_ICmp(Predicate, m_Value(A), m_Value(B))) ||
      ICmpInst::isEquality(Predicate))
    return {};
  A = findScalarElement(withoutRoundTrips(A), Lane);
  B = findScalarElement(withoutRoundTrips(B), Lane);
  if (!A || !B || !A->getType()->isIntegerTy())
    return {};
  if (ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate))
    std::swap(A, B);
  Reading How =
      ICmpInst::isSigned(Predicate) ? Reading::Signed : Reading::Unsigned;
  Polynomial Greater = Eval.numberAt(*A, How, At).Value;
  Polynomial Excess = Greater - Eval.numberAt(*B, How, At).Value -
                      int64_t(ICmpInst::isStrictPredicate(Predicate));
  return Atoms.whereNonNegative(
      Atoms.linearize(Excess, Eval.flow().loopOf(At)));
}
