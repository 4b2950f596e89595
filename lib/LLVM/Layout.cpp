//===- Layout.cpp - Choosing the dimensions of a flat buffer --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Layout.h"
#include "polycover/Support/Budget.h"
#include <numeric>

using namespace llvm;
using namespace polycover;

static constexpr size_t MaxFactors = 5;
/// How many layouts are tried with isl.
static constexpr size_t MaxTries = 5;
/// From this many spans on, they share patterns.
static constexpr size_t ManySpans = 32;

std::vector<Layout> polycover::possibleLayouts(const Factors &Bytes,
                                               uint64_t ElementSize,
                                               ArrayRef<uint64_t> Inner) {
  // Bytes = Constant * the product of Plain.
  SmallVector<Polynomial, 2> Plain;
  SmallVector<Integer, 4> Contents;
  Integer Constant = Bytes.Scale;
  for (const Polynomial &Size : Bytes.Sizes) {
    Contents.push_back(Size.content());
    Plain.push_back(Size.divide(Contents.back()).first);
    Constant *= Contents.back();
  }
  Integer Block(static_cast<int64_t>(ElementSize));
  for (uint64_t Size : Inner)
    Block *= static_cast<int64_t>(Size);
  if (Constant % Block != 0)
    return possibleLayouts(Bytes, Inner.empty() ? 1 : ElementSize, {});
  Constant /= Block;

  std::vector<Layout> Layouts;
  auto Add = [&](SmallVector<Polynomial, 4> Sizes) {
    for (uint64_t Size : Inner)
      Sizes.push_back(static_cast<int64_t>(Size));
    if (none_of(Layouts, [&](const Layout &Old) { return Old.Sizes == Sizes; }))
      Layouts.push_back({std::move(Sizes), false, ElementSize});
  };
  // The constant can go to the factors that it came from, to the innermost or
  // the outermost one, or make a dimension of its own.
  size_t Count = Plain.size();
  bool CanSplit = Count > 0 && Count <= MaxFactors && Constant > 0 &&
                  all_of(Plain, std::mem_fn(&Polynomial::isAffine));
  for (size_t Way = 0; CanSplit && Way < Count + 3; ++Way) {
    SmallVector<unsigned, 4> Order(Count);
    std::iota(Order.begin(), Order.end(), 0);
    do {
      SmallVector<Polynomial, 4> Sizes;
      Integer Rest = Constant;
      for (unsigned Index : Order) {
        bool KeepsContent = Way == 0 && Rest % Contents[Index] == 0;
        Sizes.push_back(KeepsContent ? Plain[Index] * Contents[Index]
                                     : Plain[Index]);
        Rest /= KeepsContent ? Contents[Index] : Integer(1);
      }
      if (Way < 3) {
        Polynomial &Taker = Way == 2 ? Sizes.front() : Sizes.back();
        Taker = Taker * Rest;
      } else if (Rest != 1) {
        Sizes.insert(Sizes.begin() + (Way - 3), Rest);
      }
      Add(std::move(Sizes));
    } while (std::next_permutation(Order.begin(), Order.end()));
  }
  Add({Factors{Constant, Plain}.total()});
  return Layouts;
}

/// A lost write costs a verdict, and a lost read only a finding.
static unsigned weightOf(const Span &S) {
  return S.Source->Kind == AccessKind::Write ? 8 : 1;
}

std::pair<Layout, std::vector<Placed>>
polycover::placeAll(Evaluator &Eval, std::vector<Layout> Candidates,
                    ArrayRef<Span> Spans, const Loop *Base) {
  auto HasRows = [](const Layout &Shape) {
    return any_of(drop_begin(Shape.Sizes),
                  [](const Polynomial &Size) { return !Size.asConstant(); });
  };
  std::vector<Span> Swept;
  if (any_of(Candidates, HasRows))
    Swept = withSweeps(Eval, Spans, Base);
  auto SpansFor = [&](const Layout &Shape) {
    return HasRows(Shape) ? ArrayRef(Swept) : Spans;
  };

  SmallVector<std::pair<unsigned, size_t>> Ranking;
  for (auto [Index, Shape] : enumerate(Candidates)) {
    Integer Element(static_cast<int64_t>(Shape.ElementSize));
    Shape.HasBytes = any_of(Spans, [&](const Span &S) {
      return S.Offset.content() % Element != 0 ||
             S.Length.content() % Element != 0;
    });
    Placer Trial(Eval, Shape, Base);
    unsigned Misfits = 0;
    for (const Span &S :
         Candidates.size() > 1 ? SpansFor(Shape) : ArrayRef<Span>())
      Misfits += Trial.fits(S) ? 0 : weightOf(S);
    Ranking.push_back({Misfits, Index});
  }
  sort(Ranking);
  // The flat layout has no rival of its kind, so it always gets its try.
  auto *Flat = find_if(Ranking, [&](const auto &Entry) {
    return !HasRows(Candidates[Entry.second]);
  });
  if (Flat != Ranking.end() && Flat - Ranking.begin() >= int(MaxTries))
    std::swap(*Flat, Ranking[MaxTries - 1]);

  std::pair<Layout, std::vector<Placed>> Best;
  unsigned LeastLoss = UINT_MAX;
  for (auto [Misfits, Index] : ArrayRef(Ranking).take_front(MaxTries)) {
    if (Misfits >= LeastLoss)
      continue;
    Placer Trial(Eval, Candidates[Index], Base);
    std::vector<Placed> Results;
    unsigned Loss = 0;
    for (const Span &S : SpansFor(Candidates[Index])) {
      if (hasFailed(Eval.terms().ctx()))
        return {Candidates[Index], {}};
      Results.push_back(Spans.size() >= ManySpans && !Base
                            ? Trial.placeShared(S)
                            : Trial.place(S));
      Loss += Results.back().Lost.is_null() ? 0 : weightOf(S);
    }
    if (Loss < LeastLoss) {
      LeastLoss = Loss;
      Best = {Candidates[Index], std::move(Results)};
    }
  }
  return Best;
}
