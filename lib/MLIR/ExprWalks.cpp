//===- ExprWalks.cpp - Rewriting and inspecting expressions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expr.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace polycover::tracing {

Expr Rewriter::operator()(const Expr &A) {
  Expr Sum = A.constant();
  for (auto [Of, Factor] : A.terms())
    Sum = Sum.plus(Factor, rewrite(*Of));
  return Sum;
}

Expr rebuild(const Atom &Of, ArrayRef<Expr> Operands) {
  if (Operands == ArrayRef(Of.Operands))
    return Expr(Of);
  switch (Of.Kind) {
  case AtomKind::Product:
    return productOf(Operands);
  case AtomKind::FloorDiv:
    return floorDiv(Operands[0], Operands[1]);
  case AtomKind::Min:
    return minOf(Operands[0], Operands[1]);
  case AtomKind::Unsigned:
    return wrapUnsigned(Operands[0], 64);
  case AtomKind::Select:
    return select(isNonNegative(Operands[0] - 1), Operands[1], Operands[2]);
  case AtomKind::NonNegative:
    return isNonNegative(Operands[0]);
  case AtomKind::And:
    return both(isNonNegative(Operands[0] - 1), isNonNegative(Operands[1] - 1));
  case AtomKind::Or:
    return either(isNonNegative(Operands[0] - 1),
                  isNonNegative(Operands[1] - 1));
  default:
    return Expr(Of);
  }
}

Expr Rewriter::rewrite(const Atom &Of) {
  if (Of.isLeaf())
    return Replace(Of).value_or(Expr(Of));
  if (auto Found = Done.find(&Of); Found != Done.end())
    return Found->second;
  std::optional<Expr> Result = Replace(Of);
  if (!Result)
    Result = rebuild(Of, map_to_vector<3>(Of.Operands, std::ref(*this)));
  return Done[&Of] = *Result;
}

Expr substitute(const Expr &A, const Atom &Leaf, const Expr &Value) {
  auto Rule = [&](const Atom &Of) -> std::optional<Expr> {
    if (&Of == &Leaf)
      return Value;
    return std::nullopt;
  };
  return Rewriter(Rule)(A);
}

Expr fillSlots(const Expr &A, ArrayRef<Expr> Values) {
  auto Rule = [&](const Atom &Of) -> std::optional<Expr> {
    if (Of.Kind == AtomKind::Slot)
      return Values[Of.Dimension];
    // Another lane has other data.
    if (Of.isLeaf() && Of.Contents & HasLaneData)
      return Of.Pool->makeLaneData(Of.Values);
    if (!(Of.Contents & (HasSlot | HasLaneData)))
      return Expr(Of);
    return std::nullopt;
  };
  return Rewriter(Rule)(A);
}

static void visitAtoms(ArrayRef<Expr> All, SmallPtrSetImpl<const Atom *> &Seen,
                       function_ref<void(const Atom &)> Visit) {
  for (const Expr &Each : All)
    for (Expr::Term Part : Each.terms())
      if (Seen.insert(Part.Of).second) {
        visitAtoms(Part.Of->Operands, Seen, Visit);
        Visit(*Part.Of);
      }
}

void forEachAtom(ArrayRef<Expr> All, function_ref<void(const Atom &)> Visit) {
  SmallPtrSet<const Atom *, 16> Seen;
  visitAtoms(All, Seen, Visit);
}

Exprs conjunctsOf(const Expr &Condition) {
  Exprs Conjuncts, Pending = {Condition};
  SmallPtrSet<const Atom *, 8> Seen;
  while (!Pending.empty()) {
    Expr Next = Pending.pop_back_val();
    const Atom *Of = Next.asAtom();
    if (Next.is(1) || (Of && !Seen.insert(Of).second))
      continue;
    if (Of && Of->Kind == AtomKind::And)
      append_range(Pending, reverse(Of->Operands));
    else
      Conjuncts.push_back(Next);
  }
  return Conjuncts;
}

Exprs boundsOf(const Expr &Condition) {
  Exprs Bounds = conjunctsOf(Condition);
  for (Expr &Each : Bounds) {
    const Atom *Of = Each.asAtom();
    Each = Of && Of->Kind == AtomKind::NonNegative ? Of->Operands[0] : Each - 1;
  }
  return Bounds;
}

Exprs boundsOf(const Atom &Of) {
  Exprs Bounds;
  for (const Expr &Bound :
       {Expr(Of) - Of.Values.Low, Of.Values.High - Expr(Of)})
    if (!Bound.isLost())
      Bounds.push_back(Bound);
  return Bounds;
}

/// Replaces the youngest atom of \p A by a bound on it, until spans decide.
static bool prove(const Expr &A, ArrayRef<Expr> Bounds, int &Fuel) {
  if (A.span().Low >= 0)
    return true;
  if (A.terms().empty() || --Fuel < 0)
    return false;
  const Atom &Last = *A.terms().back().Of;
  int64_t Factor = A.terms().back().Factor;
  Expr Rest = A.plus(-Factor, Expr(Last));

  for (const Expr &Bound : Bounds) {
    int64_t Other = Bound.factorOf(Last);
    if (Other == 0 || (Other < 0) != (Factor < 0))
      continue;
    // For integers, m * A >= 0 follows from m * A + m - 1 >= 0.
    Expr Scaled = (A + 1) * std::abs(Other) - 1;
    if (prove(Scaled.plus(-std::abs(Factor), Bound), Bounds, Fuel))
      return true;
  }
  if (Last.Kind == AtomKind::Min) {
    auto Holds = [&](const Expr &Operand) {
      return prove(Rest.plus(Factor, Operand), Bounds, Fuel);
    };
    return Factor < 0 ? any_of(Last.Operands, Holds)
                      : all_of(Last.Operands, Holds);
  }
  if (Last.Kind == AtomKind::FloorDiv && Last.Operands[1].isConstant()) {
    // x - d + 1 <= d * floor(x / d) <= x
    const Expr &Top = Last.Operands[0], &Divisor = Last.Operands[1];
    Expr Scaled = (Rest + 1) * Divisor - 1;
    if (prove(Scaled.plus(Factor, Factor < 0 ? Top : Top - Divisor + 1), Bounds,
              Fuel))
      return true;
  }
  int64_t Worst = Factor < 0 ? Last.Values.High : Last.Values.Low;
  return prove(Rest.plus(Factor, Worst), Bounds, Fuel);
}

bool isObviouslyNonNegative(const Expr &A, ArrayRef<Expr> Bounds) {
  int Fuel = 32;
  return prove(A, Bounds, Fuel);
}

} // namespace polycover::tracing
