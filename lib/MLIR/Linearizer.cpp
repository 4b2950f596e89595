//===- Linearizer.cpp - Makes expressions affine --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Linearizer.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace polycover::tracing {

static constexpr unsigned MaxSplits = 16, MaxDivisors = 8, MaxProofDepth = 3;

Linearizer::Linearizer(Workbench &Bench, const Scope *Context) : Bench(Bench) {
  for (const Scope *Each : pathTo(Context)) {
    if (const Atom *Counter = Each->Counter) {
      // The parameter is the user's variable, unless that takes a product.
      bool IsVariable = Each->Step.isConstant() && Each->Variable;
      const Atom *&Parameter = Bench.From.Iterations[Counter];
      if (!Parameter) {
        Atom &New = Bench.From.Atoms.makeLeaf(AtomKind::Parameter);
        New.Name = IsVariable ? Bench.Names.makeParameterName(Each->Variable)
                              : Bench.Names.makeParameterName("iteration");
        New.Origin = IsVariable ? Each->Variable.getAsOpaquePointer() : nullptr;
        Parameter = &New;
      }
      Expr Value(*Parameter);
      if (IsVariable) {
        Expr Distance = Value - rename(Each->Start);
        ContextBounds.push_back(-floorMod(Distance, Each->Step));
        Value = floorDiv(Distance, Each->Step);
        // `Start + Step * Counter` is the variable itself.
        if (!Each->Step.is(1))
          Strides.push_back({Counter, Each->Step.constant(), Distance});
      }
      Replacements[Counter] = Value;
      Pinned.insert(Counter);
    }
    for (const Expr &Bound : Each->Bounds)
      ContextBounds.push_back(rename(Bound));
  }
  Known = ContextBounds;
}

Expr Linearizer::rename(const Expr &A) {
  if (Replacements.empty() || !A.has(HasCounter))
    return A;
  Expr Rest = A, Variables;
  for (const Stride &Each : Strides)
    if (int64_t Factor = A.factorOf(*Each.Counter); Factor % Each.Step == 0) {
      Rest = Rest.plus(-Factor, Expr(*Each.Counter));
      Variables = Variables.plus(Factor / Each.Step, Each.Distance);
    }
  auto Rule = [&](const Atom &Of) -> std::optional<Expr> {
    if (auto Found = Replacements.find(&Of); Found != Replacements.end())
      return rename(Found->second);
    if (!(Of.Contents & HasCounter))
      return Expr(Of);
    return std::nullopt;
  };
  return Variables + Rewriter(Rule)(Rest);
}

bool Linearizer::holds(const Expr &A, const Exprs &Bounds) {
  Domain Where{{}, {}, Known};
  append_range(Where.Bounds, Bounds);
  if (isObviouslyNonNegative(A, Where.Bounds))
    return true;
  if (A.isLost() || Depth == MaxProofDepth || hasFailed(Bench.Isl.ctx()))
    return false;
  SaveAndRestore<unsigned> Deeper(Depth, Depth + 1);
  Where.Bounds.push_back(-resolveBound(A, Bounds) - 1);
  // A proof by cases would cost more than it is worth.
  forEachAtom(Where.Bounds, [&](const Atom &Of) {
    if (Of.Kind == AtomKind::Product)
      Where.Dims.push_back(&Of);
  });
  for (const Atom *Product : Where.Dims)
    append_range(Where.Bounds, boundsOf(*Product));
  erase_if(Where.Bounds, std::mem_fn(&Expr::isLost));
  classifyExactly(Exprs(Where.Bounds), Where);
  return isEmpty(Bench.Isl.points(Where));
}

/// floor(A / D) = Q + floor(R / D), where A = Q * D + R. The result is right
/// where D is positive.
std::optional<Expr> Linearizer::divide(const Expr &A, const Expr &Divisor,
                                       const Exprs &Bounds) {
  Expr Quotient = polynomialQuotient(A, Divisor);
  Expr Rest = A - Quotient * Divisor;
  Exprs Positive = Bounds;
  Positive.push_back(Divisor - 1);
  // Least * D <= R < (Greatest + 1) * D
  constexpr int64_t MaxCarry = 3;
  auto IsAtLeast = [&](int64_t Rows) {
    return holds(Rest - Divisor * Rows, Positive);
  };
  auto IsAtMost = [&](int64_t Rows) {
    return holds(Divisor * (Rows + 1) - 1 - Rest, Positive);
  };
  int64_t Least = 0, Greatest = 0;
  while (!IsAtLeast(Least))
    if (--Least < -MaxCarry)
      return std::nullopt;
  while (!IsAtMost(Greatest))
    if (++Greatest > MaxCarry)
      return std::nullopt;
  while (Greatest > Least && Greatest <= 0 && IsAtMost(Greatest - 1))
    --Greatest;
  while (Least < Greatest && Least >= 0 && IsAtLeast(Least + 1))
    ++Least;
  Quotient = Quotient + Least;
  for (int64_t Rows = Least + 1; Rows <= Greatest; ++Rows)
    Quotient = Quotient + isNonNegative(Rest - Divisor * Rows);
  return Quotient;
}

void Linearizer::noteDivisor(const Expr &Divisor) {
  if (!Divisor.isConstant() && Divisors.size() < MaxDivisors &&
      !is_contained(Divisors, Divisor))
    Divisors.push_back(Divisor);
}

Expr Linearizer::resolveAtom(const Atom &Of, const Exprs &Operands,
                             const Exprs &Bounds) {
  const Expr &First = Operands[0];
  switch (Of.Kind) {
  case AtomKind::Unsigned:
    return holds(First, Bounds) ? First : rebuild(Of, Operands);
  case AtomKind::NonNegative:
    if (First.has(HasProduct) && holds(First, Bounds))
      return 1;
    return isNonNegative(resolveBound(First, Bounds));
  case AtomKind::Min:
    if (First.has(HasProduct) || Operands[1].has(HasProduct))
      for (unsigned Side : {0, 1})
        if (holds(Operands[1 - Side] - Operands[Side], Bounds))
          return Operands[Side];
    return rebuild(Of, Operands);
  case AtomKind::FloorDiv: {
    // A divisor of 0 is undefined, or the size of a dimension that any
    // subscript leaves.
    Expr Quotient = rebuild(Of, Operands);
    const Atom *Left = Quotient.asAtom();
    if (!Left || Left->Kind != AtomKind::FloorDiv || isPiecewiseAffine(*Left) ||
        !holds(Operands[1], Bounds))
      return Quotient;
    noteDivisor(Operands[1]);
    if (std::optional<Expr> Whole = divide(First, Operands[1], Bounds))
      return *Whole;
    proposeSplit(Quotient, Bounds);
    return Quotient;
  }
  default:
    return rebuild(Of, Operands);
  }
}

Expr Linearizer::resolve(const Expr &A, const Exprs &Bounds) {
  if (!A.has(HasProduct | HasUnknown))
    return A;
  Rewriter *Self = nullptr;
  auto Rule = [&](const Atom &Of) -> std::optional<Expr> {
    if (Of.isLeaf())
      return std::nullopt;
    if (Of.Kind == AtomKind::Select) {
      Expr Condition = (*Self)(Of.Operands[0]);
      if (holds(Condition - 1, Bounds))
        return (*Self)(Of.Operands[1]);
      if (holds(-Condition, Bounds))
        return (*Self)(Of.Operands[2]);
    }
    return resolveAtom(Of, map_to_vector<4>(Of.Operands, std::ref(*Self)),
                       Bounds);
  };
  Rewriter Rewrite(Rule);
  Self = &Rewrite;
  return Rewrite(A);
}

/// A and floor(A / D) have the same sign, if D is positive.
Expr Linearizer::resolveBound(const Expr &Bound, const Exprs &Bounds) {
  Expr Size = 0, Rows = Bound;
  resolveRange(Rows, Size, Bounds);
  return Rows;
}

static bool hasProduct(const Expr &A) {
  return any_of(A.terms(), [](Expr::Term Each) {
    return Each.Of->Kind == AtomKind::Product && !isPiecewiseAffine(*Each.Of);
  });
}

void Linearizer::resolveRange(Expr &Index, Expr &Size, const Exprs &Bounds) {
  for (size_t Round = 0; Round < MaxDivisors; ++Round) {
    auto Divides = [&](const Expr &Divisor) {
      Expr Rows = polynomialQuotient(Size, Divisor);
      if (Rows * Divisor != Size ||
          (Rows.is(0) && polynomialQuotient(Index, Divisor).isConstant()) ||
          !holds(Divisor - 1, Bounds))
        return false;
      std::optional<Expr> Row = divide(Index, Divisor, Bounds);
      if (Row)
        std::tie(Index, Size) = {*Row, Rows};
      return Row.has_value();
    };
    if (!(hasProduct(Index) || hasProduct(Size)) ||
        none_of(Exprs(Divisors), Divides))
      return;
  }
}

/// Looks for a loop over a product of sizes, whose counter is being divided.
void Linearizer::proposeSplit(const Expr &Quotient, const Exprs &Bounds) {
  forEachAtom(Quotient, [&](const Atom &Of) {
    if (Proposed || Of.Kind != AtomKind::FloorDiv || Splits.size() == MaxSplits)
      return;
    const Expr &Top = Of.Operands[0], &Divisor = Of.Operands[1];
    const auto *Term = find_if(Top.terms(), [](Expr::Term Each) {
      return Each.Of->Kind == AtomKind::Counter && std::abs(Each.Factor) == 1;
    });
    if (Term == Top.terms().end() || Divisor.has(HasCounter | HasLaneData) ||
        Top.plus(-Term->Factor, Expr(*Term->Of)).has(HasCounter))
      return;
    const Atom &Counter = *Term->Of;
    auto BoundWith = [&](int64_t Factor) {
      const auto *Found = find_if(Bounds, [&](const Expr &Bound) {
        return Bound.factorOf(Counter) == Factor;
      });
      return Found == Bounds.end() ? Expr::lost() : *Found;
    };
    Expr Trips = BoundWith(1) + BoundWith(-1) + 1;
    if (!Trips.has(HasProduct) && polynomialQuotient(Trips, Divisor).is(0))
      return;
    // With a divisor of 0 the two loops are empty, so the one must be too.
    Expr Beyond = Trips - polynomialQuotient(Trips, Divisor) * Divisor;
    if (holds(Divisor - 1, {}) || (holds(Divisor, {}) && holds(-Beyond, {})))
      Proposed = Split{&Counter, nullptr, nullptr, Divisor};
  });
}

bool Linearizer::splitBlockingCounter() {
  if (!Proposed)
    return false;
  Split New = *std::exchange(Proposed, std::nullopt);
  AtomPool &Atoms = Bench.From.Atoms;
  New.Outer = &Atoms.makeLeaf(
      AtomKind::Counter,
      {New.Counter->Values.Low < 0 ? -Span::Infinity : 0, Span::Infinity});
  New.Inner =
      &Atoms.makeLeaf(AtomKind::Counter,
                      {0, std::max<int64_t>((New.Divisor - 1).span().High, 0)});
  Replacements[New.Counter] = Expr(*New.Outer) * New.Divisor + Expr(*New.Inner);
  noteDivisor(New.Divisor);
  Splits.push_back(New);
  return true;
}

const Split *Linearizer::splitOf(const Atom *Counter) const {
  const auto *Found = find_if(
      Splits, [&](const Split &Each) { return Each.Counter == Counter; });
  return Found == Splits.end() ? nullptr : Found;
}

bool Linearizer::isInvariant(const Atom &Of) const {
  bool Changes = Of.Contents & (HasCounter | HasLaneData | HasSlot);
  forEachAtom(Expr(Of), [&](const Atom &Inner) {
    Changes |= Inner.Loop && !Pinned.contains(Inner.Loop);
  });
  return !Changes;
}

void Linearizer::giveName(const Atom &Of) {
  if (!Of.Name.empty())
    return;
  if (Of.Origin) {
    Of.Name = Bench.Names.makeParameterName(
        mlir::Value::getFromOpaquePointer(Of.Origin), Of.Dimension);
    return;
  }
  std::string Name;
  for (const Expr &Operand : Of.Operands) {
    const Atom *Part = Operand.asAtom();
    if (Part && Part->isLeaf())
      giveName(*Part);
    if (!Name.empty())
      Name += Of.Kind == AtomKind::Product ? "_times_" : "_over_";
    Name += Part && Part->isLeaf() ? Part->Name : "size";
  }
  Of.Name = Bench.Names.makeParameterName(Name);
}

bool Linearizer::classify(ArrayRef<Expr> All, Domain &Where, Opaques Mode,
                          SmallPtrSetImpl<const Atom *> &Seen) {
  bool IsExact = true;
  for (const Expr &Each : All) {
    IsExact &= !Each.isLost();
    for (Expr::Term Part : Each.terms()) {
      const Atom &Of = *Part.Of;
      if (is_contained(Where.Dims, &Of) ||
          is_contained(Where.Parameters, &Of) || !Seen.insert(&Of).second)
        continue;
      if (isPiecewiseAffine(Of)) {
        IsExact &= classify(Of.Operands, Where, Mode, Seen);
      } else if (Of.Kind == AtomKind::Parameter ||
                 (Mode == Opaques::Allowed && isInvariant(Of))) {
        giveName(Of);
        Where.Parameters.push_back(&Of);
        if (Mode == Opaques::Forbidden)
          append_range(Where.Bounds, boundsOf(Of));
      } else {
        Where.Dims.push_back(&Of);
        append_range(Where.Bounds, boundsOf(Of));
        IsExact = false;
      }
    }
  }
  return IsExact;
}

bool Linearizer::classify(ArrayRef<Expr> All, Domain &Where) {
  SmallPtrSet<const Atom *, 8> Seen;
  return classify(All, Where, Opaques::Allowed, Seen);
}

bool Linearizer::classifyExactly(ArrayRef<Expr> All, Domain &Where) {
  SmallPtrSet<const Atom *, 8> Seen;
  return classify(All, Where, Opaques::Forbidden, Seen);
}

} // namespace polycover::tracing
