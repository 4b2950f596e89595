//===- Order.cpp - Which access comes first -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Order.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace polycover;

bool polycover::isOrderKnown(const Array &Arr) {
  return all_of(Arr.Accesses, [](const Access &Acc) {
    return Acc.Stmt->Schedule || !Acc.Stmt->Position.empty();
  });
}

Order::Order(Subject &Sub)
    : Sub(Sub), IsKnown(isOrderKnown(Sub.array())), TimeSpace(Sub.ctx(), 0),
      Times(Sub.numAccesses()) {}

static unsigned sharedLoops(const Statement &Left, const Statement &Right) {
  unsigned Depth = 0;
  while (Depth < Left.Loops.size() && Depth < Right.Loops.size() &&
         Left.Position[Depth] == Right.Position[Depth])
    ++Depth;
  return Depth;
}

/// How two statements lie within one iteration of their \p Depth shared loops.
static Sequence compareInBody(const Statement &Left, const Statement &Right,
                              unsigned Depth) {
  bool EntersLoop = Depth < Left.Loops.size() || Depth < Right.Loops.size();
  for (auto [Mine, Theirs] : zip(drop_begin(Left.Position, Depth),
                                 drop_begin(Right.Position, Depth))) {
    if (Mine != Theirs)
      return Mine < Theirs ? Sequence::Before : Sequence::After;
    if (EntersLoop)
      break;
  }
  return Sequence::Mixed;
}

ArrayRef<Interval> Order::times(unsigned Index) {
  SmallVectorImpl<Interval> &Known = Times[Index];
  if (!Known.empty())
    return Known;
  const Relation &Schedule = Sub.access(Index).Stmt->Schedule;
  if (Footprint All = TimeSpace.rangeOf(Schedule); !All.empty()) {
    Ranges Hull = Geometry::hullOf(All);
    for (unsigned Dim : seq(numDims(Schedule.pattern(), isl::dim::out))) {
      Known.push_back(TimeSpace.listedBounds(
          TimeSpace.variable(TimeSpace.dimension(Dim)).Form, Hull));
      if (Known.back().Low != Known.back().High)
        return Known;
    }
  }
  Known.emplace_back();
  return Known;
}

bool Order::precedesInStatement(unsigned First, unsigned Second) const {
  const Access &Left = Sub.access(First), &Right = Sub.access(Second);
  return Left.Stmt == Right.Stmt && !Left.isWrite() && Right.isWrite();
}

Sequence Order::compare(unsigned First, unsigned Second) {
  const Statement &Left = *Sub.access(First).Stmt,
                  &Right = *Sub.access(Second).Stmt;
  if (!IsKnown)
    return Sequence::Mixed;
  if (Left.Schedule) {
    for (auto [Mine, Theirs] : zip(times(First), times(Second))) {
      if (Mine.High < Theirs.Low)
        return Sequence::Before;
      if (Theirs.High < Mine.Low)
        return Sequence::After;
    }
    return Sequence::Mixed;
  }
  if (sharedLoops(Left, Right) > 0)
    return Sequence::Mixed;
  if (precedesInStatement(First, Second))
    return Sequence::Before;
  if (precedesInStatement(Second, First))
    return Sequence::After;
  return compareInBody(Left, Right, 0);
}

isl::map Order::allPairs(unsigned First, unsigned Second) const {
  auto Depth = [&](unsigned Index) {
    return numDims(Sub.access(Index).Cells.pattern(), isl::dim::in);
  };
  return isl::map::universe(
      isl::space(Sub.ctx(), 0, Depth(First), Depth(Second)));
}

static isl::map sameIteration(const isl::map &Pairs, unsigned Loop) {
  return Pairs.equate(isl::dim::in, Loop, isl::dim::out, Loop);
}

static isl::map earlierIteration(const isl::map &Pairs, unsigned Loop) {
  return isl::manage(
      isl_map_order_lt(Pairs.copy(), isl_dim_in, Loop, isl_dim_out, Loop));
}

static isl::map otherIteration(const isl::map &Pairs, unsigned Loop) {
  return earlierIteration(Pairs, Loop)
      .unite(isl::manage(
          isl_map_order_gt(Pairs.copy(), isl_dim_in, Loop, isl_dim_out, Loop)));
}

isl::map Order::precedesInTree(unsigned First, unsigned Second,
                               Precedes How) const {
  const Statement &Left = *Sub.access(First).Stmt,
                  &Right = *Sub.access(Second).Stmt;
  isl::map Tied = allPairs(First, Second);
  isl::map Result = isl::map::empty(Tied.get_space());
  unsigned Depth = sharedLoops(Left, Right);
  for (unsigned Loop : seq(Depth)) {
    if (Left.Loops[Loop] == LoopKind::Sequential)
      Result = Result.unite(earlierIteration(Tied, Loop));
    else if (How == Precedes::May)
      Result = Result.unite(otherIteration(Tied, Loop));
    Tied = sameIteration(Tied, Loop);
  }
  Sequence InBody = compareInBody(Left, Right, Depth);
  bool WinsTie =
      How == Precedes::Must
          ? InBody == Sequence::Before || precedesInStatement(First, Second)
          : InBody != Sequence::After && !precedesInStatement(Second, First);
  return WinsTie ? Result.unite(Tied) : Result;
}

isl::map Order::precedesInSchedule(unsigned First, unsigned Second,
                                   Precedes How) const {
  // { Instance[] -> Time[] }. Only the dimensions that both have are compared.
  isl::map Left = Sub.access(First).Stmt->Schedule.get();
  isl::map Right = Sub.access(Second).Stmt->Schedule.get();
  unsigned Common =
      std::min(numDims(Left, isl::dim::out), numDims(Right, isl::dim::out));
  for (isl::map *Schedule : {&Left, &Right})
    *Schedule = Schedule->project_out(
        isl::dim::out, Common, numDims(*Schedule, isl::dim::out) - Common);

  auto SameInstance = [&] {
    return isl::map::identity(allPairs(First, Second).get_space());
  };
  if (How == Precedes::Must) {
    isl::map Earlier =
        isl::manage(isl_map_lex_lt_map(Left.release(), Right.release()));
    return precedesInStatement(First, Second) ? Earlier.unite(SameInstance())
                                              : Earlier;
  }
  isl::map NoLater =
      isl::manage(isl_map_lex_le_map(Left.release(), Right.release()));
  return precedesInStatement(Second, First) ? NoLater.subtract(SameInstance())
                                            : NoLater;
}

isl::map Order::onSameCell(unsigned First, unsigned Second,
                           const isl::map &Pairs) {
  isl::map SameCell = isl::map::identity(Sub.geometry().space().map_from_set());
  return Pairs.product(SameCell)
      .intersect_domain(Sub.cells(First).wrap())
      .intersect_range(Sub.cells(Second).wrap());
}

isl::map Order::link(unsigned First, unsigned Second, Precedes How) {
  isl::map Pairs = allPairs(First, Second);
  Sequence Overall = compare(First, Second);
  if (Overall == Sequence::After || (!IsKnown && How == Precedes::Must))
    Pairs = isl::map::empty(Pairs.get_space());
  else if (Overall == Sequence::Mixed && IsKnown)
    Pairs = Sub.access(First).Stmt->Schedule
                ? precedesInSchedule(First, Second, How)
                : precedesInTree(First, Second, How);
  if (First == Second && How == Precedes::May)
    Pairs = Pairs.subtract(isl::map::identity(Pairs.get_space()));
  return onSameCell(First, Second, Pairs);
}

SmallVector<unsigned> Order::sharedParallelLoops(unsigned First,
                                                 unsigned Second) const {
  const Statement &Left = *Sub.access(First).Stmt;
  SmallVector<unsigned> Parallel;
  for (unsigned Loop : seq(sharedLoops(Left, *Sub.access(Second).Stmt)))
    if (Left.Loops[Loop] == LoopKind::Parallel)
      Parallel.push_back(Loop);
  return Parallel;
}

isl::map Order::linkAcross(unsigned First, unsigned Second, unsigned Loop) {
  isl::map Pairs = allPairs(First, Second);
  for (unsigned Outer : seq(Loop))
    Pairs = sameIteration(Pairs, Outer);
  return onSameCell(First, Second, otherIteration(Pairs, Loop));
}
