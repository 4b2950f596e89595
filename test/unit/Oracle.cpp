//===- Oracle.cpp - The answers, by visiting every point ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Oracle.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;
using namespace polycover::test;

namespace {
struct Event {
  size_t Statement;
  Point Instance, Time;
  bool IsWrite, IsMust;

  bool isMustWrite() const { return IsWrite && IsMust; }
  bool precedes(const Event &Other) const {
    return Time < Other.Time ||
           (Statement == Other.Statement && Instance == Other.Instance &&
            !IsWrite && Other.IsWrite);
  }
  bool mayPrecede(const Event &Other) const {
    return this != &Other && !Other.precedes(*this);
  }
};

/// One run, at one size.
struct Trace {
  Point Shape;
  std::map<Point, std::vector<Event>> Events;
};
} // namespace

static Point evaluate(ArrayRef<Expr> Items,
                      const long (&Values)[NumVariables]) {
  Point Result;
  for (const Expr &Item : Items)
    Result.push_back(Item.evaluate(Values));
  return Result;
}

static void forEachInstance(const RandomStatement &Stmt,
                            long (&Values)[NumVariables], size_t Loop,
                            function_ref<void()> Visit) {
  if (Loop == Stmt.Begin.size()) {
    if (all_of(evaluate(Stmt.Guards, Values),
               [](long Value) { return Value >= 0; }))
      Visit();
    return;
  }
  for (long &Counter = Values[I + Loop] = Stmt.Begin[Loop].evaluate(Values);
       Counter < Stmt.End[Loop].evaluate(Values); ++Counter)
    forEachInstance(Stmt, Values, Loop + 1, Visit);
}

static Trace run(const RandomProgram &Program, const Point &Size) {
  long Values[NumVariables] = {};
  copy(Size, Values);
  Trace Result{evaluate(Program.Shape, Values)};
  for (size_t Index = 0; Index < Program.Statements.size(); ++Index) {
    const RandomStatement &Stmt = Program.Statements[Index];
    forEachInstance(Stmt, Values, 0, [&] {
      for (const RandomAccess &Acc : Stmt.Accesses) {
        bool IsMust =
            Acc.Kind == "must_write" ||
            (Acc.Kind != "may_write" && !Stmt.IsRegion && Acc.Width == 1);
        Point Element = evaluate(Acc.Subscripts, Values);
        for (long Lane = 0; Lane < Acc.Width; ++Lane, ++Element.back())
          Result.Events[Element].push_back(
              {Index,
               {Values + I, Values + I + Stmt.Begin.size()},
               evaluate(Stmt.Time, Values),
               Acc.Kind != "read",
               IsMust});
      }
    });
  }
  return Result;
}

static std::vector<Point> pointsInBox(ArrayRef<std::pair<long, long>> Ranges) {
  std::vector<Point> Points{{}};
  for (auto [Low, High] : Ranges)
    for (const Point &Prefix : std::exchange(Points, {}))
      for (long Value = Low; Value <= High; ++Value)
        Points.emplace_back(Prefix).push_back(Value);
  return Points;
}

static bool hasOverlap(ArrayRef<Event> Events) {
  for (const Event &First : Events)
    for (const Event &Second : Events)
      if (First.isMustWrite() && Second.isMustWrite() && &First < &Second &&
          none_of(
              Events,
              [&](const Event &Read) {
                return !Read.IsWrite &&
                       ((First.mayPrecede(Read) && Read.mayPrecede(Second)) ||
                        (Second.mayPrecede(Read) && Read.mayPrecede(First)));
              }))
        return true;
  return false;
}

static bool hasUnwrittenRead(ArrayRef<Event> Events) {
  return any_of(Events, [&](const Event &Read) {
    return !Read.IsWrite && Read.IsMust &&
           none_of(Events, [&](const Event &Write) {
             return Write.IsWrite && Write.mayPrecede(Read);
           });
  });
}

static bool isObservable(const Event &Write, ArrayRef<Event> Events) {
  auto IsOverwrittenBefore = [&](const Event *Read) {
    return any_of(Events, [&](const Event &Other) {
      return Other.isMustWrite() && Write.precedes(Other) &&
             (!Read || Other.precedes(*Read));
    });
  };
  return !IsOverwrittenBefore(nullptr) ||
         any_of(Events, [&](const Event &Read) {
           return !Read.IsWrite && Write.mayPrecede(Read) &&
                  !IsOverwrittenBefore(&Read);
         });
}

static Coverage verdictOf(const RandomProgram &Program, const Truth &Known,
                          const std::set<Point> &SizesWithWrites) {
  bool AllCovered = true, SomeCovered = false, AllMissed = true,
       SomeMissed = false;
  for (const auto &[Size, There] : Known.Sizes) {
    SomeMissed |= !There.Missed.empty();
    if (There.Extent.empty() && !SizesWithWrites.count(Size))
      continue;
    AllCovered &= There.IsCovered;
    SomeCovered |= There.IsCovered;
    AllMissed &= !There.Missed.empty();
  }
  if (AllCovered && !Program.IsOpen)
    return Coverage::Full;
  if (AllMissed && SomeMissed)
    return Coverage::Partial;
  return SomeCovered && SomeMissed ? Coverage::Conditional : Coverage::Unknown;
}

Truth test::runEverySize(const RandomProgram &Program) {
  Truth Result;
  bool IsWritten = false, CanHaveElements = false;
  std::set<size_t> Stores, Observed;
  // With an open extent: where some element exists, or may be written.
  std::set<Point> SizesWithWrites;
  for (const Point &Size : pointsInBox(Program.Sizes)) {
    Trace Run = run(Program, Size);
    if (any_of(drop_begin(Run.Shape, Program.IsOpen),
               [](long Length) { return Length < 0; }))
      continue;
    CanHaveElements |= !is_contained(drop_begin(Run.Shape, Program.IsOpen), 0);
    Truth::AtSize &There = Result.Sizes[Size];
    long LastRow = Program.IsOpen ? -1 : Run.Shape[0] - 1;
    for (const auto &[Element, Events] : Run.Events) {
      bool IsInside = true;
      for (size_t Dim = Program.IsOpen; Dim < Element.size(); ++Dim)
        IsInside &= 0 <= Element[Dim] && Element[Dim] < Run.Shape[Dim];
      for (const Event &Each : Events) {
        IsWritten |= Each.IsWrite;
        if (!IsInside && Each.IsMust)
          There.Faults[FindingKind::OutOfBounds].insert(Element);
        if (!IsInside || !Each.IsWrite)
          continue;
        if (Program.IsOpen)
          SizesWithWrites.insert(Size);
        if (Each.IsMust) {
          LastRow = std::max(LastRow, Element[0]);
          There.Written.insert(Element);
          Stores.insert(Each.Statement);
        }
        if (isObservable(Each, Events))
          Observed.insert(Each.Statement);
      }
      if (IsInside && hasOverlap(Events))
        There.Faults[FindingKind::Overlap].insert(Element);
      if (IsInside && Program.IsFresh && hasUnwrittenRead(Events))
        There.Faults[FindingKind::UninitializedRead].insert(Element);
    }

    std::vector<std::pair<long, long>> Box{{0, LastRow}};
    for (long Length : drop_begin(Run.Shape))
      Box.emplace_back(0, Length - 1);
    There.IsCovered = !Program.IsOpen;
    for (const Point &Element : pointsInBox(Box)) {
      There.Extent.insert(Element);
      There.IsCovered &= There.Written.count(Element);
      if (none_of(Run.Events[Element],
                  [](const Event &Each) { return Each.IsWrite; }))
        There.Missed.insert(Element);
    }
  }

  Result.Verdict = !IsWritten && !Program.IsFresh ? Coverage::ReadOnly
                   : !CanHaveElements
                       ? Coverage::Full
                       : verdictOf(Program, Result, SizesWithWrites);
  std::set<size_t> Counts;
  for (auto &[Size, There] : Result.Sizes) {
    if (IsWritten && !There.Missed.empty())
      There.Faults[FindingKind::Gap] = There.Missed;
    if (!There.Extent.empty())
      Counts.insert(There.Missed.size());
  }
  if (Result.Verdict == Coverage::Partial && Counts.size() == 1)
    Result.MissedCount = *Counts.begin();
  for (size_t Statement : Stores)
    if (!Observed.count(Statement))
      Result.DeadStatements.insert(Statement);
  return Result;
}
