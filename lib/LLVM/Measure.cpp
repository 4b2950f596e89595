//===- Measure.cpp - The factors of an allocation's size ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Measure.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

static constexpr unsigned MaxFactorDepth = 16;
static constexpr size_t MaxPermuted = 4;

Polynomial Factors::total() const {
  Polynomial Result = Scale;
  for (const Polynomial &Size : Sizes)
    Result = Result * Size;
  return Result;
}

void Factors::multiplyBy(const Factors &Other) {
  Scale *= Other.Scale;
  Sizes.append(Other.Sizes);
}

Measure::Measure(Evaluator &Eval)
    : Eval(Eval), Atoms(Eval.terms()), Valid(Atoms.everywhere()),
      Required(Valid) {}

void Measure::limit(const Factors &Part, const Integer &Greatest) {
  Polynomial Total = Part.total();
  bool Fits = Atoms.rangeOf(Total).High <= Greatest;
  if (!Total.isAffine()) {
    CanWrap |= !Fits;
    Limits.push_back({Part, Greatest});
  } else if (!Fits) {
    Required = Required.intersect(
        Atoms.whereNonNegative(Polynomial(Greatest) - Total));
  }
}

Factors Measure::leaf(const Polynomial &Value) {
  if (std::optional<Integer> Constant = Value.asConstant()) {
    if (*Constant < 0)
      Required = Atoms.nowhere();
    return {abs(*Constant), {}};
  }
  if (!Value.isAffine()) {
    // h * w + w is (h + 1) * w.
    for (AtomId Id : Value.summands().back().first) {
      auto [Quotient, Rest] = Value.divide(Polynomial::atom(Id));
      if (!Rest.isZero() || Atoms.rangeOf(Polynomial::atom(Id)).High <= 0)
        continue;
      Factors Both = leaf(Quotient);
      Both.multiplyBy(leaf(Polynomial::atom(Id)));
      return Both;
    }
  } else if (Atoms.rangeOf(Value).Low < 0) {
    Required = Required.intersect(Atoms.whereNonNegative(Value));
  }
  return {Integer(1), {Value}};
}

/// An unsigned sum wraps if a summand is negative, and no factor of a summand
/// may be negative either.
void Measure::limitSummands(const Value &V, Evaluator::Block At,
                            unsigned Depth) {
  const auto *Sum = dyn_cast<BinaryOperator>(&V);
  if (!Sum || Sum->getOpcode() != Instruction::Add ||
      Depth > MaxFactorDepth / 2 || V.getType()->getIntegerBitWidth() < 32 ||
      match(Sum->getOperand(1), m_Negative()))
    return;
  for (const Value *Summand : Sum->operands()) {
    const Value *A = nullptr, *B = nullptr;
    // An optimizer turns differences into sums of parts that may be negative.
    if (match(Summand, m_Mul(m_Value(A), m_Value(B)))
            ? !match(B, m_Negative()) &&
                  (!isa<Constant>(B) || !Sum->hasNoSignedWrap())
            : !Sum->hasNoSignedWrap() && (!isa<BinaryOperator>(Summand) ||
                                          match(Summand, m_Exact(m_Value()))))
      factorize(*Summand, At, Depth + 1);
    else
      limitSummands(*Summand, At, Depth + 1);
  }
}

/// In `(n + 2) / 3` and `(n + 7) & ~7`, the sum is a part of the size too.
void Measure::limitDividends(const Value &V, Evaluator::Block At,
                             unsigned Depth) {
  const auto *I = dyn_cast<BinaryOperator>(&V);
  if (!I || Depth > MaxFactorDepth / 2 ||
      I->getType()->getIntegerBitWidth() < 32)
    return;
  for (const Value *Operand : I->operands())
    limitDividends(*Operand, At, Depth + 1);
  const Value *Sum = nullptr;
  if (match(I, m_CombineOr(m_CombineOr(m_UDiv(m_Value(Sum), m_Constant()),
                                       m_LShr(m_Value(Sum), m_Constant())),
                           m_And(m_Value(Sum), m_Negative()))) &&
      isa<OverflowingBinaryOperator>(Sum) &&
      !cast<OverflowingBinaryOperator>(Sum)->hasNoSignedWrap())
    if (Polynomial Value = Eval.valueAt(*Sum, At).Value; Value.isAffine())
      Required = Required.intersect(Atoms.whereWithin(
          Value, Interval::ofUnsigned(I->getType()->getIntegerBitWidth())));
}

Factors Measure::factorize(const Value &V, Evaluator::Block At,
                           unsigned Depth) {
  unsigned Bits = V.getType()->getIntegerBitWidth();
  if (const auto *Constant = dyn_cast<ConstantInt>(&V))
    return {Integer(Constant->getValue().zext(Bits + 1)), {}};
  const Value *A = nullptr, *B = nullptr;
  const APInt *Shift = nullptr;
  Factors Result;
  Integer Greatest = Interval::ofUnsigned(Bits).High;
  bool CanDescend = Depth < MaxFactorDepth;
  if (CanDescend &&
      (match(&V, m_Mul(m_Value(A), m_Value(B))) ||
       match(&V, m_ExtractValue<0>(m_Intrinsic<Intrinsic::umul_with_overflow>(
                     m_Value(A), m_Value(B)))))) {
    Result = factorize(*A, At, Depth + 1);
    Result.multiplyBy(factorize(*B, At, Depth + 1));
  } else if (CanDescend && match(&V, m_Shl(m_Value(A), m_APInt(Shift))) &&
             Shift->ult(Bits)) {
    Result = factorize(*A, At, Depth + 1);
    Result.Scale *= powerOfTwo(Shift->getZExtValue());
  } else if (CanDescend && match(&V, m_ZExtOrSExt(m_Value(A))) &&
             A->getType()->getIntegerBitWidth() >= 32) {
    Result = factorize(*A, At, Depth + 1);
    if (isa<SExtInst>(V))
      Greatest = Interval::ofSigned(A->getType()->getIntegerBitWidth()).High;
  } else if (CanDescend &&
             match(&V, m_Select(m_Value(), m_AllOnes(), m_Value(A)))) {
    // This is how `new` makes sure that a size that overflows is refused.
    return factorize(*A, At, Depth + 1);
  } else {
    limitDividends(V, At, Depth);
    limitSummands(V, At, Depth);
    Result = leaf(Bits < 32 ? Eval.numberAt(V, Reading::Unsigned, At).Value
                            : Eval.valueAt(V, At).Value);
  }
  if (const auto *Op = dyn_cast<OverflowingBinaryOperator>(&V);
      Op && Op->hasNoSignedWrap())
    Greatest = Interval::ofSigned(Bits).High;
  limit(Result, Greatest);
  return Result;
}

/// No object takes up more than half of the address space.
void Measure::finish() {
  const DataLayout &Layout = Eval.function().function().getDataLayout();
  Integer Greatest = Interval::ofSigned(Layout.getPointerSizeInBits()).High;
  Valid = Required;
  for (const Polynomial &Size : Bytes.Sizes)
    if (Size.isAffine() && Atoms.rangeOf(Size * Bytes.Scale).High > Greatest)
      Valid = Valid.intersect(
          Atoms.whereNonNegative(Polynomial(Greatest) - Size * Bytes.Scale));
  if (!Bytes.total().isAffine())
    Limits.push_back({Bytes, Greatest});
}

void Measure::take(const Product &Size, Evaluator::Block At) {
  Bytes.Scale = Integer(APInt(65, Size.Scale));
  for (const Value *Factor : Size.Factors)
    Bytes.multiplyBy(factorize(*Factor, At, 0));
  finish();
}

void Measure::take(ArrayRef<Polynomial> Sizes, uint64_t ElementSize) {
  Bytes.Scale = Integer(APInt(65, ElementSize));
  for (const Polynomial &Size : Sizes)
    Bytes.multiplyBy(leaf(Size));
  finish();
}

isl::set Measure::boundProducts() {
  isl::set Bounds = Atoms.everywhere();
  for (const auto &[Part, Greatest] : Limits) {
    if (Part.Scale == 0)
      continue;
    Interval Range{Integer(0), Greatest};
    Eval.addBound(Part.total(), Range);
    Polynomial Count = Factors{Integer(1), Part.Sizes}.total();
    Range.High /= Part.Scale;
    Eval.addBound(Count, Range);
    Bounds = Bounds.intersect(
        Atoms.whereWithin(Atoms.linearize(Count, nullptr), Range));
  }
  return Bounds;
}

/// Whether 0 <= Value < the product of \p Sizes plus \p Slack, which is 0 or 1.
bool Measure::isIndex(const Polynomial &Value, ArrayRef<Polynomial> Sizes,
                      int64_t Slack, const isl::set &Points) {
  auto IsSubscript = [&](const Polynomial &Index) {
    return Index.isAffine() &&
           Points
               .is_subset(Atoms.whereNonNegative(Index).intersect(
                   Atoms.whereNonNegative(Sizes.back() + (Slack - 1) - Index)))
               .is_true();
  };
  if (Sizes.size() == 1)
    return IsSubscript(Value);
  auto [Row, Column] = Value.divide(Sizes.back());
  for (int64_t Carry : {0, -1})
    if (IsSubscript(Column - Sizes.back() * Carry) &&
        isIndex(Row + Carry, Sizes.drop_back(), 0, Points))
      return true;
  return false;
}

bool Measure::proves(const Guess &Claim) {
  isl::set Points = Eval.pointsOf(Claim.Block).intersect(Eval.context());
  for (const auto &[Part, Greatest] : Limits) {
    if (Claim.Range.Low > 0 || Claim.Range.High < Greatest || Part.Scale == 0 ||
        Part.Sizes.size() > MaxPermuted ||
        !all_of(Part.Sizes, std::mem_fn(&Polynomial::isAffine)))
      continue;
    SmallVector<Polynomial, 2> Sizes = Part.Sizes;
    sort(Sizes);
    do {
      SmallVector<Polynomial, 2> Scaled = Sizes;
      Scaled.back() = Scaled.back() * Part.Scale;
      if (isIndex(Claim.Value, Sizes, 1, Points) ||
          (Part.Scale > 1 && isIndex(Claim.Value, Scaled, 1, Points)))
        return true;
    } while (std::next_permutation(Sizes.begin(), Sizes.end()));
  }
  return false;
}

isl::set Measure::whereMayWrap() const {
  if (!CanWrap || !all_of(Bytes.Sizes, std::mem_fn(&Polynomial::isAffine)))
    return Atoms.nowhere();
  Integer Safe = safeFactor(), Longest = Limits.front().second;
  for (const auto &[Part, Greatest] : Limits)
    Longest = std::min(Longest, Greatest / std::max(Part.Scale, Integer(1)));
  // One factor can be large if all others are 1.
  isl::set Points = Atoms.nowhere();
  for (auto [Index, Large] : enumerate(Bytes.Sizes)) {
    isl::set Beyond = Atoms.whereNonNegative(Large - Longest - 1);
    for (auto [Place, Other] : enumerate(Bytes.Sizes))
      if (Place != Index)
        Beyond = Beyond.unite(Atoms.whereNonNegative(Other - 2));
    Points =
        Points.unite(Beyond.intersect(Atoms.whereNonNegative(Large - Safe)));
  }
  return Points;
}

Integer Measure::safeFactor() const {
  for (unsigned Bits = 32;; --Bits) {
    auto Fits = [&](const std::pair<Factors, Integer> &Limit) {
      return Limit.first.Scale * powerOfTwo(Bits * Limit.first.Sizes.size()) <=
             Limit.second;
    };
    if (Bits == 0 || all_of(Limits, Fits))
      return powerOfTwo(Bits);
  }
}
