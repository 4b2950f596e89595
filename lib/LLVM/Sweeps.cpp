//===- Sweeps.cpp - Loops that run up to a product of sizes ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Layout.h"

using namespace llvm;
using namespace polycover;

/// { Point[] }: where \p S runs in the first \p Count iterations of \p L. Null
/// unless it runs in all or none of them, and in no other.
static isl::set whereRunsInAll(Evaluator &Eval, const Span &S, const Loop &L,
                               const Polynomial &Count) {
  Terms &Atoms = Eval.terms();
  unsigned Dimension = depthOf(&L) - 1;
  Polynomial Counter = Terms::counter(Dimension);
  isl::set Range = Atoms.whereNonNegative(Counter).intersect(
      Atoms.whereNonNegative(Atoms.linearize(Count, &L) - Counter - 1));
  isl::set Rest = S.Points.gist(Range.intersect(Eval.context()));
  if (!S.Points.intersect(Eval.context()).is_subset(Range).is_true() ||
      !Rest.involves_dims(isl::dim::set, Dimension, 1).is_false() ||
      any_of(Terms::symbolsOf(Rest),
             [&](AtomId Id) { return L.contains(Atoms[Id].Scope); }))
    return {};
  return Rest;
}

/// \p S, over all iterations of \p L at once, if it steps through the array
/// until a bound such as w * h.
static std::optional<Span> sweep(Evaluator &Eval, const Span &S,
                                 const Loop &L) {
  Terms &Atoms = Eval.terms();
  unsigned Dimension = depthOf(&L) - 1;
  Polynomial Counter = Terms::counter(Dimension);
  auto [Slope, First] = S.Offset.divide(Counter);
  std::optional<Integer> Stride = Slope.asConstant(),
                         Width = S.Length.asConstant();
  auto Varies = [&](AtomId Id) {
    return Atoms[Id].Dimensions >> Dimension & 1;
  };
  if (!Stride || !Width || *Width <= 0 || abs(*Stride) < *Width ||
      First.mentions(Varies) || S.Period != 0 || S.UsesLane ||
      any_of(Atoms.symbolsOf(First),
             [&](AtomId Id) { return L.contains(Atoms[Id].Scope); }))
    return std::nullopt;
  for (int64_t Extra : {0, 1}) {
    Polynomial Count = Eval.lastIteration(L) + Extra;
    isl::set Rest = whereRunsInAll(Eval, S, L, Count);
    if (Rest.is_null())
      continue;
    if (*Stride < 0)
      First = First + (Count - 1) * *Stride;
    return Span{S.Source,
                S.In,
                Rest.intersect(Atoms.whereZero(Counter)),
                First,
                (Count - 1) * abs(*Stride) + *Width,
                abs(*Stride),
                *Width};
  }
  return std::nullopt;
}

/// \p S, the only span in its loop, if that splits a flat index below h * w
/// into `i / w` and `i % w`. The loop then counts rows, and the lane is the
/// column.
static std::optional<Span> byRowAndColumn(Evaluator &Eval, const Span &S) {
  Terms &Atoms = Eval.terms();
  unsigned Dimension = depthOf(S.In) - 1;
  Polynomial Counter = Terms::counter(Dimension),
             Lane = Terms::counter(Atoms.laneDimension()), Width;
  SmallDenseMap<AtomId, Polynomial, 2> Parts;
  for (AtomId Id : Atoms.symbolsOf(S.Offset)) {
    if (!S.In->contains(Atoms[Id].Scope))
      continue;
    const Instruction *Division = divisionOf(Atoms[Id]);
    if (!Division || Atoms[Id].Operands[0] != Counter ||
        (!Parts.empty() && Atoms[Id].Operands[1] != Width))
      return std::nullopt;
    Width = Atoms[Id].Operands[1];
    Parts[Id] = isRemainder(*Division) ? Lane : Counter;
  }
  if (Parts.empty() || Atoms.varies(Width, *S.In) ||
      Atoms.rangeOf(Width).Low < 0 || !S.Length.asConstant() ||
      S.Offset.mentions([&](AtomId Id) {
        return Atoms[Id].Kind == Atom::Function &&
               Atoms.varies(Polynomial::atom(Id), *S.In);
      }))
    return std::nullopt;
  auto [Rows, Rest] = Eval.lastIteration(*S.In).divide(Width);
  isl::set Runs = whereRunsInAll(Eval, S, *S.In, Rows * Width);
  if (!Rest.isZero() || !Rows.isAffine() || Runs.is_null())
    return std::nullopt;
  Parts[Dimension] = Counter * Width + Lane;
  Span Result = S;
  Result.Offset = S.Offset.substitute(
      [&](AtomId Id) { return Parts.lookup_or(Id, Polynomial::atom(Id)); });
  for (const auto &[Index, Size] : {std::pair(Counter, Rows), {Lane, Width}})
    Runs = Runs.intersect(Atoms.whereNonNegative(Index))
               .intersect(Atoms.whereNonNegative(Size - 1 - Index));
  Result.Points = Runs;
  Result.UsesLane = true;
  return Result;
}

/// Folding keeps the order of the accesses to each cell, as long as all spans
/// of a loop stay within the same period in each iteration.
std::vector<Span> polycover::withSweeps(Evaluator &Eval, ArrayRef<Span> Spans,
                                        const Loop *Base) {
  Terms &Atoms = Eval.terms();
  std::vector<Span> Result(Spans);
  SmallPtrSet<const Loop *, 4> Seen;
  for (const Span &Candidate : Spans) {
    if (Candidate.In == Base ||
        none_of(Terms::symbolsOf(Candidate.Points),
                [&](AtomId Id) { return !Atoms[Id].Factors.empty(); }))
      continue;
    if (!Eval.strideOf(Candidate.In) && count_if(Spans, [&](const Span &S) {
                                          return Candidate.In->contains(S.In);
                                        }) == 1)
      if (std::optional<Span> Split = byRowAndColumn(Eval, Candidate)) {
        Result[&Candidate - Spans.data()] = *Split;
        continue;
      }
    for (const Loop *L = Candidate.In; L != Base; L = L->getParentLoop()) {
      if (!Seen.insert(L).second || Eval.strideOf(L) ||
          Eval.lastIteration(*L).isAffine())
        continue;
      std::vector<Span> Swept = Result;
      std::optional<Polynomial> Window;
      bool IsRead = true, SharesWindow = true, IsSwept = true;
      for (Span &S : Swept) {
        if (!L->contains(S.In))
          continue;
        std::optional<Span> Whole = sweep(Eval, S, *L);
        IsSwept = Whole.has_value();
        if (!IsSwept)
          break;
        auto [Period, Place] = S.Offset.divide(Whole->Period);
        Period = Period * Whole->Period;
        IsRead &= S.Source->Kind == AccessKind::Read;
        SharesWindow &=
            Window.value_or(Period) == Period && Place.isAffine() &&
            S.Points
                .is_subset(Atoms.whereWithin(
                    Place, {Integer(0), Whole->Period - Whole->Width}))
                .is_true();
        Window = Period;
        S = std::move(*Whole);
      }
      if (IsSwept && (IsRead || SharesWindow))
        Result = std::move(Swept);
    }
  }
  return Result;
}
