//===- Arithmetic.cpp - Index arithmetic ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integers narrower than 64 bits wrap around; `index` and `i64` do not
// overflow.
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

/// Rounds toward zero.
static Expr truncDiv(const Expr &A, const Expr &B) {
  auto ByPositive = [&](const Expr &Divisor) {
    return select(isNonNegative(A), floorDiv(A, Divisor),
                  -floorDiv(-A, Divisor));
  };
  return select(isNonNegative(B), ByPositive(B), -ByPositive(-B));
}

/// A run of ones from bit l up to bit h keeps `A mod 2^h - A mod 2^l`.
static Expr bitAnd(const Expr &A, const Expr &B) {
  constexpr int MaxEdges = 8;
  if (!B.isConstant())
    return A.isConstant() ? bitAnd(B, A) : A == B ? A : Expr::lost();
  uint64_t Mask = B.constant(), Edges = Mask ^ (Mask << 1);
  if (A.isConstant())
    return A.constant() & B.constant();
  if (popcount(Edges) > MaxEdges)
    return Expr::lost();
  Expr Kept = B.constant() < 0 ? A : 0;
  for (unsigned Bit : seq(1U, 64U))
    if (Edges >> Bit & 1)
      Kept = Kept.plus(Mask >> Bit & 1 ? -1 : 1, wrapUnsigned(A, Bit));
  return Kept;
}

static Expr powerOfTwo(const Expr &Exponent) {
  constexpr int64_t MaxCases = 8;
  auto [Low, High] = Exponent.span();
  if (Low < 0 || High > 62 || High - Low >= MaxCases)
    return Expr::lost();
  Expr Power = int64_t(1) << Low;
  for (int64_t Next = Low + 1; Next <= High; ++Next)
    Power =
        Power.plus(int64_t(1) << (Next - 1), isNonNegative(Exponent - Next));
  return Power;
}

/// The `arith` and the `index` dialect name their predicates alike.
template <typename Predicate>
static Expr compare(Predicate Which, const Expr &A, const Expr &B,
                    unsigned Width) {
  // As a signed number, true is -1.
  Expr Sign = Width == 1 ? -1 : 1;
  auto Signed = [&](const Expr &X, const Expr &Y) {
    return isLess(X * Sign, Y * Sign);
  };
  auto Unsigned = [&](const Expr &X, const Expr &Y) {
    return isLess(wrapUnsigned(X, Width), wrapUnsigned(Y, Width));
  };
  StringRef Name = stringifyEnum(Which);
  if (Name == "eq" || Name == "ne")
    return Name == "eq" ? isEqual(A, B) : negation(isEqual(A, B));
  bool Swaps = Name.ends_with("gt") || Name.ends_with("le");
  const Expr &Left = Swaps ? B : A, &Right = Swaps ? A : B;
  Expr Less = Name.front() == 's' ? Signed(Left, Right) : Unsigned(Left, Right);
  return Name.back() == 'e' ? negation(Less) : Less;
}

/// \p Values[p], as a search for p among runs that \p Condition or a constant
/// step describe.
static Expr tabulate(ArrayRef<int64_t> Values, const Expr &Position,
                     unsigned Width) {
  Expr Step = Values.size() > 1 && Width > 1 ? Expr(Values[1]) - Values[0] : 0;
  if (all_of(enumerate(Values), [&](auto Each) {
        return Values[0] + Step * int64_t(Each.index()) == Each.value();
      }))
    return Values[0] + Step * Position;
  if (Values.size() == 1)
    return Expr::lost();
  int64_t Half = Values.size() / 2;
  return select(isLess(Position, Half),
                tabulate(Values.take_front(Half), Position, Width),
                tabulate(Values.drop_front(Half), Position - Half, Width));
}

Expr Interpreter::constantOf(Attribute Constant, Type Type) {
  constexpr int64_t MaxLanes = 1024;
  unsigned Width = widthOf(Type);
  auto Read = [&](const APInt &Bits) {
    return Width == 1 ? int64_t(Bits.getZExtValue()) : Bits.getSExtValue();
  };
  if (auto Integer = dyn_cast<IntegerAttr>(Constant))
    return Read(Integer.getValue());
  auto Lanes = dyn_cast<DenseIntElementsAttr>(Constant);
  if (Lanes && Lanes.isSplat())
    return Read(Lanes.getSplatValue<APInt>());
  if (!Lanes || Lanes.size() > MaxLanes)
    return Expr::lost();
  Exprs Shape = shapeOf(cast<VectorType>(Type));
  return tabulate(map_to_vector(Lanes, Read),
                  linearize(Out.Atoms.slots(Shape.size()), Shape), Width);
}

Expr Interpreter::multiply(const Expr &A, const Expr &B) {
  Expr Product = A * B;
  if (!Product.has(HasProduct) || Product.has(HasCounter | HasSlot))
    return Product;
  Exprs Factors;
  for (const Expr &Operand : {A, B}) {
    ArrayRef<Expr> Known = Out.factorsOf(Operand);
    append_range(Factors, Known.empty() ? ArrayRef(Operand) : Known);
  }
  Out.noteFactors(Product, std::move(Factors));
  return Product;
}

Expr Interpreter::evaluate(AffineExpr Formula, unsigned Dims,
                           ArrayRef<Expr> Operands) {
  if (auto Dim = dyn_cast<AffineDimExpr>(Formula))
    return Operands[Dim.getPosition()];
  if (auto Symbol = dyn_cast<AffineSymbolExpr>(Formula))
    return Operands[Dims + Symbol.getPosition()];
  if (auto Constant = dyn_cast<AffineConstantExpr>(Formula))
    return Constant.getValue();
  auto Binary = cast<AffineBinaryOpExpr>(Formula);
  Expr A = evaluate(Binary.getLHS(), Dims, Operands);
  Expr B = evaluate(Binary.getRHS(), Dims, Operands);
  switch (Formula.getKind()) {
  case AffineExprKind::Add:
    return A + B;
  case AffineExprKind::Mul:
    return multiply(A, B);
  case AffineExprKind::Mod:
    return floorMod(A, B);
  case AffineExprKind::FloorDiv:
    return floorDiv(A, B);
  default:
    return ceilDiv(A, B);
  }
}

Exprs Interpreter::evaluate(AffineMap Map, ArrayRef<Expr> Operands) {
  return map_to_vector<4>(Map.getResults(), [&](AffineExpr Formula) {
    return evaluate(Formula, Map.getNumDims(), Operands);
  });
}

/// Binds the result of \p Op to what fits of \p Exact.
void Interpreter::bindWrapped(Operation *Op, const Expr &Exact) {
  Value Result = Op->getResult(0);
  unsigned Width = widthOf(Result.getType());
  if (Width == 64)
    return bind(Result, Exact);
  if (Width == 1)
    return bind(Result, isNonNegative(wrapUnsigned(Exact, 1) - 1));
  auto Flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(Op);
  if (!Flags || !Flags.hasNoSignedWrap() || Goal == Purpose::Transform ||
      Exact.has(HasSlot | HasUnknown))
    return bind(Result, wrapSigned(Exact, Width));
  if (!Exact.has(HasProduct))
    assume(both(isNonNegative(Exact - minIntN(Width)),
                isNonNegative(maxIntN(Width) - Exact)));
  bind(Result, Exact);
}

namespace {
/// The operands of an integer operation.
struct Operands {
  Expr A, B;
  unsigned Width;

  /// As a signed number, true is -1.
  Expr asSigned(const Expr &X) const { return Width == 1 ? -X : X; }
  Expr asUnsigned(const Expr &X) const { return wrapUnsigned(X, Width); }
  Expr isBelow() const { return isLess(asUnsigned(A), asUnsigned(B)); }
};
} // namespace

/// The result of \p Op before it is cut to its width; nothing if \p Op is not
/// one of the operations here.
static std::optional<Expr> applyInteger(Operation *Op, const Operands &In) {
  Expr A = In.asSigned(In.A), B = In.asSigned(In.B);
  auto Unsigned = [&](auto Function) {
    // Only these quotients can keep the top bit.
    return B.is(1) ? Function(A, B)
                   : Function(In.asUnsigned(A), In.asUnsigned(B));
  };
  if (isa<arith::AddIOp, index::AddOp>(Op))
    return A + B;
  if (isa<arith::SubIOp, index::SubOp>(Op))
    return A - B;
  if (isa<arith::IndexCastOp, arith::ExtSIOp, arith::TruncIOp, index::CastSOp>(
          Op))
    return A;
  if (isa<arith::IndexCastUIOp, arith::ExtUIOp, index::CastUOp>(Op))
    return In.Width == 64 ? A : In.asUnsigned(In.A);
  if (isa<arith::MinSIOp, index::MinSOp>(Op))
    return minOf(A, B);
  if (isa<arith::MaxSIOp, index::MaxSOp>(Op))
    return maxOf(A, B);
  if (isa<arith::MinUIOp, index::MinUOp>(Op))
    return select(In.isBelow(), A, B);
  if (isa<arith::MaxUIOp, index::MaxUOp>(Op))
    return select(In.isBelow(), B, A);
  if (isa<arith::DivSIOp, index::DivSOp>(Op))
    return truncDiv(A, B);
  if (isa<arith::RemSIOp, index::RemSOp>(Op))
    return A - truncDiv(A, B) * B;
  if (isa<arith::FloorDivSIOp, index::FloorDivSOp>(Op))
    return floorDiv(A, B);
  if (isa<arith::CeilDivSIOp, index::CeilDivSOp>(Op))
    return ceilDiv(A, B);
  if (isa<arith::DivUIOp, index::DivUOp>(Op))
    return Unsigned(floorDiv);
  if (isa<arith::CeilDivUIOp, index::CeilDivUOp>(Op))
    return Unsigned(ceilDiv);
  if (isa<arith::RemUIOp, index::RemUOp>(Op))
    return select(isNonNegative(B), Unsigned(floorMod),
                  select(In.isBelow(), A, A - B));
  if (isa<arith::ShLIOp, index::ShlOp>(Op))
    return A * powerOfTwo(B);
  if (isa<arith::ShRSIOp, index::ShrSOp>(Op))
    return floorDiv(A, powerOfTwo(B));
  if (isa<arith::ShRUIOp, index::ShrUOp>(Op))
    return select(isEqual(B, 0), A, floorDiv(In.asUnsigned(A), powerOfTwo(B)));
  if (isa<arith::AndIOp, index::AndOp>(Op))
    return In.Width == 1 ? both(In.A, In.B) : bitAnd(A, B);
  if (isa<arith::OrIOp, index::OrOp>(Op))
    return In.Width == 1 ? either(In.A, In.B) : A + B - bitAnd(A, B);
  if (isa<arith::XOrIOp, index::XOrOp>(Op))
    return In.Width == 1 ? select(In.B, negation(In.A), In.A)
                         : A + B - bitAnd(A, B) * 2;
  if (auto Compare = dyn_cast<arith::CmpIOp>(Op))
    return compare(Compare.getPredicate(), In.A, In.B, In.Width);
  if (auto Compare = dyn_cast<index::CmpOp>(Op))
    return compare(Compare.getPred(), In.A, In.B, In.Width);
  return std::nullopt;
}

bool Interpreter::visitArithmetic(Operation *Op) {
  if (Op->getNumResults() == 0 || !widthOf(Op->getResult(0).getType()))
    return false;
  Value Result = Op->getResult(0);
  // The outermost size of a basis is optional, and takes no part.
  auto BasisOf = [&](ArrayRef<OpFoldResult> Padded) {
    Exprs Sizes = numbers(Padded.drop_front());
    Sizes.insert(Sizes.begin(), 1);
    return Sizes;
  };
  auto Extreme = [&](AffineMap Map, auto Choose) {
    Exprs All = evaluate(Map, numbers(Op->getOperands()));
    bind(Result, All.empty() ? Expr::lost()
                             : std::accumulate(All.begin() + 1, All.end(),
                                               All.front(), Choose));
  };

  if (isa<arith::ConstantOp, index::ConstantOp, index::BoolConstantOp>(Op)) {
    bind(Result, constantOf(*Op->getInherentAttr("value"), Result.getType()));
  } else if (auto Apply = dyn_cast<affine::AffineApplyOp>(Op)) {
    bind(Result, evaluate(Apply.getMap(), numbers(Op->getOperands())).front());
  } else if (auto Min = dyn_cast<affine::AffineMinOp>(Op)) {
    Extreme(Min.getMap(), minOf);
  } else if (auto Max = dyn_cast<affine::AffineMaxOp>(Op)) {
    Extreme(Max.getMap(), maxOf);
  } else if (auto Join = dyn_cast<affine::AffineLinearizeIndexOp>(Op)) {
    bind(Result, linearize(numbers(Join.getMultiIndex()),
                           BasisOf(Join.getPaddedBasis())));
  } else if (auto Split = dyn_cast<affine::AffineDelinearizeIndexOp>(Op)) {
    Exprs Parts =
        delinearize(number(Op->getOperand(0)), BasisOf(Split.getPaddedBasis()));
    for (auto [Each, Part] : zip_equal(Op->getResults(), Parts))
      bind(Each, Part);
  } else if (Op->getNumOperands() == 0 ||
             !widthOf(Op->getOperand(0).getType()) ||
             !isa_and_present<arith::ArithDialect, index::IndexDialect>(
                 Op->getDialect()) ||
             isa<arith::SelectOp>(Op)) {
    return false;
  } else {
    Operands In{number(Op->getOperand(0)), number(Op->getOperands().back()),
                widthOf(Op->getOperand(0).getType())};
    std::optional<Expr> Exact = isa<arith::MulIOp, index::MulOp>(Op)
                                    ? multiply(In.A, In.B)
                                    : applyInteger(Op, In);
    if (!Exact)
      return false;
    bindWrapped(Op, *Exact);
  }
  return true;
}

} // namespace polycover::tracing
