//===- Expr.cpp - Symbolic integers ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expr.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace polycover::tracing {

/// Past these limits an expression is lost, which bounds time and recursion.
static constexpr size_t MaxTerms = 64;
static constexpr unsigned MaxHeight = 100;
static constexpr size_t MaxDegree = 16;

static constexpr int64_t Infinity = Span::Infinity;

static bool isInfinite(int64_t Bound) {
  return Bound == Infinity || Bound == -Infinity;
}

/// A + B * C, or nothing if that is too large for a coefficient.
static std::optional<int64_t> multiplyAdd(int64_t A, int64_t B, int64_t C) {
  int64_t Result = 0;
  if (MulOverflow(B, C, Result) || AddOverflow(A, Result, Result) ||
      Result <= -Infinity || Result == Infinity)
    return std::nullopt;
  return Result;
}

static Span operator+(Span A, Span B) {
  auto Add = [](int64_t X, int64_t Y, int64_t None) {
    return isInfinite(X) || isInfinite(Y) ? None
                                          : multiplyAdd(X, Y, 1).value_or(None);
  };
  return {Add(A.Low, B.Low, -Infinity), Add(A.High, B.High, Infinity)};
}

static Span operator*(Span A, Span B) {
  auto Multiply = [](int64_t X, int64_t Y) {
    int64_t Overflow = (X < 0) == (Y < 0) ? Infinity : -Infinity;
    return multiplyAdd(0, X, Y).value_or(Overflow);
  };
  auto [Low, High] =
      std::minmax({Multiply(A.Low, B.Low), Multiply(A.Low, B.High),
                   Multiply(A.High, B.Low), Multiply(A.High, B.High)});
  return {std::min(Low, Infinity - 1), std::max(High, 1 - Infinity)};
}

Span Span::ofWidth(unsigned Bits) {
  return Bits < 64 ? Span{minIntN(Bits), maxIntN(Bits)} : Span();
}

const Atom *Expr::asAtom() const {
  return Constant == 0 && Terms.size() == 1 && Terms[0].Factor == 1
             ? Terms[0].Of
             : nullptr;
}

int64_t Expr::factorOf(const Atom &Of) const {
  for (const Term &Each : Terms)
    if (Each.Of == &Of)
      return Each.Factor;
  return 0;
}

Span Expr::span() const {
  if (isLost())
    return {};
  Span Sum{Constant, Constant};
  for (auto [Of, Factor] : Terms)
    Sum = Sum + (Factor == 1 ? Of->Values : Of->Values * Span{Factor, Factor});
  return Sum;
}

bool Expr::has(unsigned Contents) const {
  if (isLost())
    return Contents & (HasUnknown | HasLaneData);
  return any_of(Terms, [&](Term Each) { return Each.Of->Contents & Contents; });
}

bool Expr::predates(const Atom &Limit) const {
  return !has(HasLaneData) && all_of(Terms, [&](Term Each) {
    return Each.Of->Youngest < Limit.Age;
  });
}

Expr Expr::plus(int64_t Factor, const Expr &Other) const {
  if (isLost() || Other.isLost())
    return lost();
  Expr Sum = multiplyAdd(Constant, Factor, Other.Constant).value_or(Lost);
  const Term *Mine = Terms.begin();
  for (const Term &Theirs : Other.Terms) {
    while (Mine != Terms.end() && Mine->Of->Age < Theirs.Of->Age)
      Sum.Terms.push_back(*Mine++);
    int64_t Old =
        Mine != Terms.end() && Mine->Of == Theirs.Of ? (Mine++)->Factor : 0;
    std::optional<int64_t> New = multiplyAdd(Old, Factor, Theirs.Factor);
    if (!New)
      return lost();
    if (*New != 0)
      Sum.Terms.push_back({Theirs.Of, *New});
  }
  Sum.Terms.append(Mine, Terms.end());
  if (Sum.isLost() || Sum.Terms.size() > MaxTerms)
    return lost();
  return Sum;
}

//===----------------------------------------------------------------------===//
// Atoms
//===----------------------------------------------------------------------===//

static void profile(FoldingSetNodeID &ID, AtomKind Kind,
                    ArrayRef<Expr> Operands) {
  ID.AddInteger(unsigned(Kind));
  for (const Expr &Operand : Operands) {
    ID.AddInteger(unsigned(Operand.terms().size()));
    ID.AddInteger(Operand.constant());
    for (auto [Of, Factor] : Operand.terms()) {
      ID.AddInteger(Of->Age);
      ID.AddInteger(Factor);
    }
  }
}

void Atom::Profile(FoldingSetNodeID &ID) const { profile(ID, Kind, Operands); }

Atom &AtomPool::makeLeaf(AtomKind Kind, Span Values) {
  Atom &New = *new (Memory.Allocate()) Atom;
  New.Kind = Kind;
  New.Values = Values;
  New.Pool = this;
  New.Age = ++Count;
  if (Kind == AtomKind::Slot)
    New.Contents = HasSlot;
  if (Kind == AtomKind::Counter || Kind == AtomKind::Unknown) {
    New.Contents = Kind == AtomKind::Counter ? HasCounter : HasUnknown;
    New.Youngest = New.Age;
  }
  return New;
}

Expr AtomPool::makeLaneData(Span Values) {
  Atom &New = makeLeaf(AtomKind::Unknown, Values);
  New.Contents |= HasLaneData;
  return Expr(New);
}

Expr AtomPool::slot(unsigned Number) {
  while (Slots.size() <= Number) {
    Atom &New = makeLeaf(AtomKind::Slot);
    New.Dimension = Slots.size();
    Slots.push_back(&New);
  }
  return Expr(*Slots[Number]);
}

Exprs AtomPool::slots(unsigned Count) {
  Exprs All;
  for (unsigned Number : seq(Count))
    All.push_back(slot(Number));
  return All;
}

Expr AtomPool::intern(AtomKind Kind, ArrayRef<Expr> Operands, Span Values) {
  FoldingSetNodeID ID;
  profile(ID, Kind, Operands);
  void *Place = nullptr;
  if (const Atom *Known = Interned.FindNodeOrInsertPos(ID, Place))
    return Expr(*Known);

  Atom &New = makeLeaf(Kind, Values);
  New.Operands.assign(Operands.begin(), Operands.end());
  if (Kind == AtomKind::Product ||
      (Kind == AtomKind::FloorDiv && !Operands[1].isConstant()))
    New.Contents = HasProduct;
  for (const Expr &Operand : Operands)
    for (Expr::Term Each : Operand.terms()) {
      New.Contents |= Each.Of->Contents;
      New.Youngest = std::max(New.Youngest, Each.Of->Youngest);
      New.Height = std::max(New.Height, Each.Of->Height + 1);
    }
  if (New.Height > MaxHeight)
    return Expr::lost();
  Interned.InsertNode(&New, Place);
  return Expr(New);
}

/// Not all of \p Operands are constant.
static Expr makeAtom(AtomKind Kind, ArrayRef<Expr> Operands, Span Values) {
  AtomPool *Pool = nullptr;
  for (const Expr &Operand : Operands) {
    if (Operand.isLost())
      return Expr::lost();
    if (!Operand.isConstant())
      Pool = Operand.terms().front().Of->Pool;
  }
  return Pool ? Pool->intern(Kind, Operands, Values) : Expr::lost();
}

/// An atom whose two operands can be swapped.
static Expr makeSymmetric(AtomKind Kind, const Expr &A, const Expr &B,
                          Span Values) {
  auto Before = [](Expr::Term X, Expr::Term Y) {
    return std::tie(X.Of->Age, X.Factor) < std::tie(Y.Of->Age, Y.Factor);
  };
  if (std::lexicographical_compare(B.terms().begin(), B.terms().end(),
                                   A.terms().begin(), A.terms().end(), Before))
    return makeAtom(Kind, {B, A}, Values);
  return makeAtom(Kind, {A, B}, Values);
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

using Monomial = SmallVector<const Atom *, 4>;

static bool isOlder(const Atom *A, const Atom *B) { return A->Age < B->Age; }

static Monomial monomialOf(const Atom &Of) {
  if (Of.Kind != AtomKind::Product)
    return {&Of};
  return map_to_vector<4>(Of.Operands,
                          [](const Expr &Each) { return Each.asAtom(); });
}

static Expr toExpr(Monomial Factors) {
  if (Factors.size() <= 1)
    return Factors.empty() ? Expr(1) : Expr(*Factors[0]);
  if (Factors.size() > MaxDegree)
    return Expr::lost();
  sort(Factors, isOlder);
  Exprs Operands;
  Span Values{1, 1};
  for (const Atom *Factor : Factors) {
    Operands.emplace_back(*Factor);
    Values = Values * Factor->Values;
  }
  return makeAtom(AtomKind::Product, Operands, Values);
}

Expr operator*(const Expr &A, const Expr &B) {
  if (A.isLost() || B.isLost())
    return Expr::lost();
  if (B.isConstant())
    return Expr().plus(B.constant(), A);
  Expr Sum = Expr().plus(A.constant(), B);
  for (Expr::Term Left : A.terms()) {
    Expr Row = Expr().plus(B.constant(), Expr(*Left.Of));
    for (Expr::Term Right : B.terms()) {
      Monomial Factors = monomialOf(*Left.Of);
      append_range(Factors, monomialOf(*Right.Of));
      Row = Row.plus(Right.Factor, toExpr(Factors));
    }
    Sum = Sum.plus(Left.Factor, Row);
  }
  return Sum;
}

Expr productOf(ArrayRef<Expr> Factors) {
  Expr Product = 1;
  for (const Expr &Factor : Factors)
    Product = Product * Factor;
  return Product;
}

Expr polynomialQuotient(const Expr &A, const Expr &B) {
  if (B.terms().empty())
    return 0;
  Expr::Term Leading = *max_element(B.terms(), [](Expr::Term X, Expr::Term Y) {
    Monomial Left = monomialOf(*X.Of), Right = monomialOf(*Y.Of);
    if (Left.size() != Right.size())
      return Left.size() < Right.size();
    return std::lexicographical_compare(Left.rbegin(), Left.rend(),
                                        Right.rbegin(), Right.rend(), isOlder);
  });
  Monomial Divisor = monomialOf(*Leading.Of);
  Expr Quotient;
  for (size_t Round = 0; Round < MaxDegree; ++Round) {
    Expr Rest = A - Quotient * B, Step;
    for (auto [Of, Factor] : Rest.terms()) {
      Monomial All = monomialOf(*Of), Others;
      std::set_difference(All.begin(), All.end(), Divisor.begin(),
                          Divisor.end(), std::back_inserter(Others), isOlder);
      if (Others.size() + Divisor.size() == All.size())
        Step = Step.plus(Factor / Leading.Factor, toExpr(Others));
    }
    if (Step.is(0))
      break;
    Quotient = Quotient + Step;
  }
  return Quotient;
}

/// floor((d * Whole + Rest) / d) = Whole + floor(Rest / d)
static Expr floorDivByConstant(const Expr &A, int64_t Divisor) {
  Expr Whole = divideFloorSigned(A.constant(), Divisor);
  int64_t Common = Divisor;
  for (auto [Of, Factor] : A.terms())
    if (Factor % Divisor == 0)
      Whole = Whole.plus(Factor / Divisor, Expr(*Of));
    else
      Common = std::gcd(Common, Factor);

  Expr Rest = mod(A.constant(), Divisor) / Common;
  for (auto [Of, Factor] : A.terms())
    if (Factor % Divisor != 0)
      Rest = Rest.plus(Factor / Common, Expr(*Of));
  Divisor /= Common;

  Span Values = Rest.span();
  for (int64_t *Bound : {&Values.Low, &Values.High})
    if (!isInfinite(*Bound))
      *Bound = divideFloorSigned(*Bound, Divisor);
  if (Values.Low == Values.High)
    return Whole + Values.Low;
  return Whole + makeAtom(AtomKind::FloorDiv, {Rest, Divisor}, Values);
}

Expr floorDiv(const Expr &A, const Expr &B) {
  if (A.isLost() || B.isLost() || B.is(0))
    return Expr::lost();
  if (B.isConstant())
    return B.constant() > 0 ? floorDivByConstant(A, B.constant())
                            : floorDivByConstant(-A, -B.constant());
  if (Expr Exact = polynomialQuotient(A, B); Exact * B == A)
    return Exact;
  Span Values;
  if (A.span().Low >= 0 && B.span().Low >= 0)
    Values = {0, A.span().High};
  return makeAtom(AtomKind::FloorDiv, {A, B}, Values);
}

Expr minOf(const Expr &A, const Expr &B) {
  Span Difference = (B - A).span();
  if (Difference.Low >= 0)
    return A;
  if (Difference.High <= 0)
    return B;
  Span Left = A.span(), Right = B.span();
  return makeSymmetric(
      AtomKind::Min, A, B,
      {std::min(Left.Low, Right.Low), std::min(Left.High, Right.High)});
}

static bool isCondition(const Expr &A) {
  return A.is(0) || A.is(1) || (A.asAtom() && A.asAtom()->isCondition());
}

static bool isPoison(const Expr &A) {
  return A.asAtom() && A.asAtom()->IsPoison;
}

Expr select(const Expr &Condition, const Expr &Then, const Expr &Else) {
  if (Condition.isConstant())
    return Condition.is(0) ? Else : Then;
  if (Then == Else || isPoison(Else))
    return Then;
  if (isPoison(Then))
    return Else;
  if (isCondition(Then) && isCondition(Else))
    return either(both(Condition, Then), both(negation(Condition), Else));
  if (Expr Difference = Then - Else; Difference.isConstant())
    return Else + Difference * Condition;
  Span Left = Then.span(), Right = Else.span();
  return makeAtom(
      AtomKind::Select, {Condition, Then, Else},
      {std::min(Left.Low, Right.Low), std::max(Left.High, Right.High)});
}

Expr wrapUnsigned(const Expr &A, unsigned Bits) {
  if (Bits < 63)
    return floorMod(A, int64_t(1) << Bits);
  if (A.span().Low >= 0)
    return A;
  return Bits == 64 ? makeAtom(AtomKind::Unsigned, {A}, {0, Infinity})
                    : Expr::lost();
}

Expr wrapSigned(const Expr &A, unsigned Bits) {
  if (Bits >= 64)
    return A;
  return wrapUnsigned(A - minIntN(Bits), Bits) + minIntN(Bits);
}

Expr linearize(ArrayRef<Expr> Subscripts, ArrayRef<Expr> Sizes) {
  Expr Position;
  for (auto [Subscript, Size] : zip_equal(Subscripts, Sizes))
    Position = Position.is(0) ? Subscript : Position * Size + Subscript;
  return Position;
}

Exprs delinearize(const Expr &Position, ArrayRef<Expr> Sizes) {
  Exprs Subscripts(Sizes.size());
  Expr Rest = Position;
  for (size_t Dim = Sizes.size(); Dim-- > 0;) {
    // An empty dimension has no position in range.
    Expr Outer = Dim == 0 || Sizes[Dim].is(0) ? 0 : floorDiv(Rest, Sizes[Dim]);
    Subscripts[Dim] = Outer.is(0) ? Rest : Rest - Outer * Sizes[Dim];
    Rest = Outer;
  }
  return Subscripts;
}

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

Expr isNonNegative(const Expr &A) {
  Span Values = A.span();
  if (Values.Low >= 0 || Values.High < 0)
    return Values.Low >= 0;
  if (A.terms().size() == 1 && A.terms()[0].Of->isCondition()) {
    Expr Condition(*A.terms()[0].Of);
    return A.constant() < 0 ? Condition : negation(Condition);
  }
  return makeAtom(AtomKind::NonNegative, {A}, {0, 1});
}

/// `and` or `or`. \p Decisive is the operand that settles it.
static Expr connect(AtomKind Kind, int64_t Decisive, const Expr &A,
                    const Expr &B) {
  if (A.isConstant())
    return A.is(Decisive) ? A : B;
  if (B.isConstant())
    return B.is(Decisive) ? B : A;
  if (A == B)
    return A;
  if (A.asAtom() && B.asAtom() && A.asAtom()->Kind == AtomKind::NonNegative &&
      A == negation(B))
    return Decisive;
  return makeSymmetric(Kind, A, B, {0, 1});
}

Expr both(const Expr &A, const Expr &B) {
  return connect(AtomKind::And, 0, A, B);
}

Expr either(const Expr &A, const Expr &B) {
  return connect(AtomKind::Or, 1, A, B);
}

Expr negation(const Expr &Condition) {
  const Atom *Of = Condition.asAtom();
  if (!Of)
    return 1 - Condition;
  if (!Of->Negation) {
    ArrayRef<Expr> Operands = Of->Operands;
    Expr Opposite =
        Of->Kind == AtomKind::NonNegative
            ? isNonNegative(-Operands[0] - 1)
            : makeSymmetric(
                  Of->Kind == AtomKind::And ? AtomKind::Or : AtomKind::And,
                  negation(Operands[0]), negation(Operands[1]), {0, 1});
    if (!Opposite.asAtom())
      return Opposite;
    Of->Negation = Opposite.asAtom();
  }
  return Expr(*Of->Negation);
}

} // namespace polycover::tracing
