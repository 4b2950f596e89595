//===- Arithmetic.cpp - Operations on integers and addresses --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxMaskRuns = 2;

/// \p P with coefficients of \p Bits bits; nothing if a large function in it
/// may be there to make up for a large coefficient.
static std::optional<Polynomial> reduced(const Terms &Atoms,
                                         const Polynomial &P, unsigned Bits) {
  Polynomial Small = P.reduced(Bits);
  Interval Modest = Interval::ofSigned(std::max(Bits, 8U) - 4);
  if (Small != P && Small.mentions([&](AtomId Id) {
        return Atoms[Id].Kind == Atom::Function &&
               !Modest.contains(Atoms[Id].Range);
      }))
    return std::nullopt;
  return Small;
}

Term Evaluator::address(const GEPOperator &Step, Block At) {
  unsigned Bits = bitsOf(Step);
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Offset(Bits, 0);
  const DataLayout &Layout = F.function().getDataLayout();
  if (Layout.getIndexTypeSizeInBits(Step.getType()) != Bits ||
      !Step.collectOffset(Layout, Bits, Scaled, Offset))
    return unknown(Step);
  Polynomial Sum =
      valueAt(*Step.getPointerOperand(), At).Value + toInteger(Offset);
  for (const auto &[Index, Scale] : Scaled) {
    Term Each = bitsOf(*Index) < Bits ? numberAt(*Index, Reading::Signed, At)
                                      : valueAt(*Index, At);
    Sum = Sum + Each.Value * toInteger(Scale);
  }
  std::optional<Polynomial> Small = reduced(Atoms, Sum, Bits);
  return Small ? term(*Small) : unknown(Step);
}

static Term combine(unsigned Opcode, const Term &Left, const Term &Right) {
  if (Opcode == Instruction::Add)
    return {Left.Value + Right.Value, Left.Range + Right.Range};
  if (Opcode == Instruction::Sub)
    return {Left.Value - Right.Value, Left.Range - Right.Range};
  return {Left.Value * Right.Value, Left.Range * Right.Range};
}

/// A sum, difference, product or left shift.
Term Evaluator::arithmetic(const Instruction &I, unsigned Opcode,
                           const Value &Left, const Value &Right) {
  Block At = I.getParent();
  unsigned Bits = bitsOf(Left);
  bool IsExact = isa<OverflowingBinaryOperator>(I) && I.hasNoSignedWrap();
  auto Operand = [&](const Value &V) {
    return IsExact ? numberAt(V, Reading::Signed, At) : valueAt(V, At);
  };
  Term A = Operand(Left), B = Operand(Right);
  if (Opcode == Instruction::Sub && isa<PtrToIntInst>(Left))
    relateAddresses(I, A, B);
  if (Opcode == Instruction::Shl) {
    std::optional<Integer> Amount = B.Value.asConstant();
    if (Amount && (*Amount < 0 || *Amount >= Bits))
      return unknown(I);
    Interval Amounts = Atoms.rangeOf(B.Value);
    if (Interval Defined{Integer(0), Integer(Bits - 1)};
        !Defined.contains(Amounts))
      Amounts = Defined;
    B = Amount ? term(powerOfTwo(int64_t(*Amount)))
               : unknownResult(I, term(1), B,
                               {powerOfTwo(int64_t(Amounts.Low)),
                                powerOfTwo(int64_t(Amounts.High))});
  }
  Term Result = combine(Opcode, A, B);
  Interval Unsigned = Interval::ofUnsigned(Bits);
  if (IsExact)
    Result.Range = Result.Range.within(Interval::ofSigned(Bits));
  else if (isa<OverflowingBinaryOperator>(I) && I.hasNoUnsignedWrap() &&
           Unsigned.contains(A.Range) && Unsigned.contains(B.Range))
    Result.Range = Result.Range.within(Unsigned);
  else if (std::optional<Polynomial> Small = reduced(Atoms, Result.Value, Bits);
           Small && *Small != Result.Value)
    return term(*Small);
  return term(std::move(Result.Value), Result.Range);
}

/// \p V modulo 2^Bits, for which no extension to more bits needs to be exact.
Term Evaluator::lowBits(const Value &V, unsigned Bits, Block At,
                        unsigned Level) {
  const auto *I = dyn_cast<Instruction>(&V);
  if (I && Level < 4) {
    const Value &First = *I->getOperand(0);
    if (isa<ZExtInst, SExtInst>(I) && bitsOf(First) >= Bits)
      return lowBits(First, Bits, At, Level + 1);
    if (is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                     I->getOpcode()))
      return combine(I->getOpcode(), lowBits(First, Bits, At, Level + 1),
                     lowBits(*I->getOperand(1), Bits, At, Level + 1));
  }
  return valueAt(V, At);
}

Term Evaluator::quotient(const Term &X, const Integer &Divisor, Block At) {
  if (Integer Least = floorDiv(X.Range.Low, Divisor);
      Least == floorDiv(X.Range.High, Divisor))
    return term(Least);
  return term(
      Atoms.floorDiv(X.Value, Divisor, Graph.loopOf(At)),
      {floorDiv(X.Range.Low, Divisor), floorDiv(X.Range.High, Divisor)});
}

/// A quotient, remainder or right shift.
Term Evaluator::division(const Instruction &I) {
  Block At = I.getParent();
  unsigned Opcode = I.getOpcode(), Bits = bitsOf(I);
  bool IsSigned = is_contained(
      {Instruction::SDiv, Instruction::SRem, Instruction::AShr}, Opcode);
  bool IsRemainder = isRemainder(I);
  Reading How = IsSigned ? Reading::Signed : Reading::Unsigned;
  Term B = numberAt(*I.getOperand(1), How, At);
  std::optional<Integer> Divisor = B.Value.asConstant();
  if (Divisor && I.isShift())
    Divisor = *Divisor >= 0 && *Divisor < Bits ? powerOfTwo(int64_t(*Divisor))
                                               : Integer(0);
  if (Divisor && *Divisor == 0)
    return unknown(I);
  Term A = numberAt(*I.getOperand(0), How, At);
  // `(i + k) % n` is one of two cases if it wraps around at most once.
  if (!Divisor && IsRemainder && Graph.loopOf(At) && A.Value.isAffine() &&
      B.Value.isAffine() && !Tangle.dependsOnData(I)) {
    Interval Natural = Interval::ofUnsigned(MaxBits);
    Guess::Site Once{&I, Guess::IsWithinTurn};
    Term Beyond = term(A.Value - B.Value);
    if (takeToLieIn(A, Natural, Once, At) &&
        takeToLieIn(term(B.Value - Beyond.Value - 1), Natural, Once, At)) {
      isl::set Wraps = whereNonNegative(Beyond, At);
      return term(choose({{Wraps.complement(), A}, {Wraps, Beyond}}, At).Value,
                  {Integer(0), std::max(B.Range.High - 1, Integer(0))});
    }
  }
  if (!Divisor) {
    // The symbol is shared, so its range rests on nothing that holds only here.
    Interval Range =
        IsSigned ? Interval::ofSigned(Bits) : Interval::ofUnsigned(Bits);
    Interval Dividend = Atoms.rangeOf(A.Value);
    if (Dividend.Low >= 0 &&
        (Opcode != Instruction::SDiv || Atoms.rangeOf(B.Value).Low >= 0))
      Range = Interval{Integer(0), Dividend.High}.within(Range);
    return unknownResult(I, A, B, Range);
  }

  Integer Size = abs(*Divisor);
  Term Quotient = quotient(A, Size, At);
  bool RoundsToZero = IsSigned && !I.isShift() && A.Value.content() % Size != 0;
  bool IsFloor =
      !RoundsToZero ||
      takeToLieIn(A, {Integer(0), std::max(A.Range.High, Integer(0))},
                  {&I, Guess::IsNonNegative}, At);
  if (!IsFloor) {
    isl::set NonNegative = whereNonNegative(A, At);
    Term Ceiling =
        quotient(combine(Instruction::Add, A, term(Size - 1)), Size, At);
    Quotient = choose(
        {{NonNegative, Quotient}, {NonNegative.complement(), Ceiling}}, At);
  }
  if (IsRemainder)
    return term(A.Value - Quotient.Value * Size,
                {IsFloor ? Integer(0) : 1 - Size, Size - 1});
  return *Divisor < 0 ? combine(Instruction::Sub, term(0), Quotient) : Quotient;
}

/// X & Mask, which is a sum over the runs of ones in the mask.
std::optional<Term> Evaluator::masked(const Term &X, const APInt &Mask,
                                      Block At) {
  auto RoundedDown = [&](unsigned Bit) {
    Integer Unit = powerOfTwo(Bit);
    return combine(Instruction::Mul, quotient(X, Unit, At), term(Unit));
  };
  Term Sum = term(0);
  unsigned Runs = 0;
  for (APInt Rest = Mask; !Rest.isZero();) {
    if (++Runs > MaxMaskRuns)
      return std::nullopt;
    unsigned Low = Rest.countr_zero();
    unsigned High = Low + Rest.lshr(Low).countr_one();
    Rest.clearLowBits(High);
    Term Run = RoundedDown(Low);
    if (High < Mask.getBitWidth())
      Run = term(Run.Value - RoundedDown(High).Value,
                 {Integer(0), powerOfTwo(High) - powerOfTwo(Low)});
    Sum = combine(Instruction::Add, Sum, Run);
  }
  return Sum;
}

Term Evaluator::bitwise(const Instruction &I) {
  Block At = I.getParent();
  const auto *Or = dyn_cast<PossiblyDisjointInst>(&I);
  Term A = valueAt(*I.getOperand(0), At), B = valueAt(*I.getOperand(1), At);
  if (Or && Or->isDisjoint())
    return combine(Instruction::Add, A, B);
  if (A.Value.asConstant())
    std::swap(A, B);
  unsigned Bits = bitsOf(I);
  if (std::optional<Integer> Constant = B.Value.asConstant();
      Constant && Interval::ofSigned(64).contains(B.Range)) {
    APInt Mask(Bits, int64_t(*Constant), /*isSigned=*/true,
               /*implicitTrunc=*/true);
    if (std::optional<Term> Both = masked(A, Mask, At)) {
      if (I.getOpcode() == Instruction::And)
        return *Both;
      // a | b = a + b - (a & b), and a ^ b = a + b - 2 (a & b).
      Polynomial Result =
          A.Value + toInteger(Mask) - Both->Value * (Or ? 1 : 2);
      Interval Reach{-abs(toInteger(Mask)), abs(toInteger(Mask))};
      if (Or)
        Reach.Low = Integer(0);
      return Mask.isNegative() ? term(Result) : term(Result, A.Range + Reach);
    }
    if (I.getOpcode() == Instruction::And && !Mask.isNegative())
      return unknownResult(I, A, B, {Integer(0), toInteger(Mask)});
  }
  if (I.getOpcode() != Instruction::And) {
    // `(y << 3) | x`
    Integer Gap = gcd(A.Value.content(), powerOfTwo(Bits - 1));
    if (Integer Other = gcd(B.Value.content(), powerOfTwo(Bits - 1));
        Other > Gap) {
      std::swap(A, B);
      Gap = Other;
    }
    if (Gap > 1 &&
        takeToLieIn(B, {Integer(0), Gap - 1}, {&I, Guess::FillsGap}, At))
      return combine(Instruction::Add, A, B);
  }
  return unknownResult(I, A, B, Interval::ofSigned(Bits));
}

/// The lesser or the greater of two numbers.
Term Evaluator::extreme(const Term &A, const Term &B, bool IsMax, Block At) {
  Term Excess = combine(Instruction::Sub, IsMax ? A : B, IsMax ? B : A);
  isl::set First = whereNonNegative(term(Excess.Value, Excess.Range), At);
  Term Result = choose({{First, A}, {First.complement(), B}}, At);
  auto Pick = [&](const Integer &X, const Integer &Y) {
    return IsMax ? std::max(X, Y) : std::min(X, Y);
  };
  return term(Result.Value, {Pick(A.Range.Low, B.Range.Low),
                             Pick(A.Range.High, B.Range.High)});
}

Term Evaluator::result(const CallBase &Call) {
  Block At = Call.getParent();
  if (const Value *Same = Call.getReturnedArgOperand())
    return valueAt(*Same, At);
  if (const Value *Most = limitOfResult(Call))
    return extreme(unknown(Call), numberAt(*Most, Reading::Unsigned, At),
                   /*IsMax=*/false, At);
  return unknown(Call);
}

Term Evaluator::intrinsic(const IntrinsicInst &Call) {
  Block At = Call.getParent();

  auto Operand = [&](unsigned Index, Reading How) {
    return numberAt(*Call.getArgOperand(Index), How, At);
  };
  if (const auto *MinMax = dyn_cast<MinMaxIntrinsic>(&Call)) {
    Reading How = MinMax->isSigned() ? Reading::Signed : Reading::Unsigned;
    Term First = Operand(0, How);
    return extreme(First, Operand(1, How), MinMax->isMax(), At);
  }
  switch (Call.getIntrinsicID()) {
  case Intrinsic::abs: {
    Term X = Operand(0, Reading::Signed);
    Term Size =
        extreme(X, combine(Instruction::Sub, term(0), X), /*IsMax=*/true, At);
    // C's `abs` of the least integer overflows.
    if (cast<Constant>(Call.getArgOperand(1))->isOneValue())
      Size.Range = Size.Range.within(Interval::ofSigned(bitsOf(Call)));
    return Size;
  }
  case Intrinsic::usub_sat: {
    Term First = Operand(0, Reading::Unsigned);
    return extreme(
        combine(Instruction::Sub, First, Operand(1, Reading::Unsigned)),
        term(0), /*IsMax=*/true, At);
  }
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::threadlocal_address:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
    return valueAt(*Call.getArgOperand(0), At);
  default:
    return unknown(Call);
  }
}
