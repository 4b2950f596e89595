//===- Overlap.cpp - Elements that are written twice ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "Extent.h"
#include "Wording.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

/// Offers each pair of \p Writes that may meet and has one of \p Suspects, as
/// long as \p Kind is sought. A write that repeats itself is a pair too.
static void forEachMeeting(Subject &Sub, const FindingList &Found,
                           FindingKind Kind, ArrayRef<unsigned> Suspects,
                           ArrayRef<unsigned> Writes,
                           function_ref<void(unsigned, unsigned)> Visit) {
  for (unsigned First : Suspects) {
    if (Found.hasEnough(Kind) || hasFailed(Sub.ctx()))
      return;
    Visit(First, First);
    if (Writes.size() > 1)
      for (unsigned Second : Sub.neighbours(First))
        if ((Second > First || !binary_search(Suspects, Second)) &&
            binary_search(Writes, Second) && !Found.hasEnough(Kind))
          Visit(First, Second);
  }
}

/// { Cell[] }: what \p First and then \p Second write, with no possible read
/// in between.
static std::vector<isl::set>
overwrittenUnread(Subject &Sub, Order &Time, unsigned First, unsigned Second) {
  // An update's own read comes between, unless it precedes both writes.
  bool AreSiblings =
      First != Second && Sub.access(First).Stmt == Sub.access(Second).Stmt;
  if (Time.compare(First, Second) == Sequence::After ||
      (Sub.isUpdate(Second) && !AreSiblings) ||
      (First == Second && !Sub.mayRepeat(First)))
    return {};
  bool IsOrdered = Time.compare(First, Second) == Sequence::Before;
  SmallVector<unsigned> Between, Interleaved;
  for (unsigned Read : Sub.neighbours(Second)) {
    if (Sub.access(Read).isWrite() || Sub.access(Read).IsByOtherName)
      continue;
    Sequence AfterFirst = Time.compare(First, Read),
             BeforeSecond = Time.compare(Read, Second);
    if (AfterFirst == Sequence::Before && BeforeSecond == Sequence::Before)
      Between.push_back(Read);
    else if (AfterFirst == Sequence::Mixed || BeforeSecond == Sequence::Mixed)
      Interleaved.push_back(Read);
  }
  std::vector<isl::set> Parts = uncovered(
      Sub.geometry(),
      {&Sub.footprint(First), &Sub.footprint(Second), &Sub.storageFootprint()},
      Sub.footprints(Between));
  if (Parts.empty() || (IsOrdered && Interleaved.empty()))
    return Parts;

  // { Event[] -> Event[] }
  isl::map Pairs = Time.link(First, Second, Precedes::May);
  if (!Between.empty())
    Pairs = Pairs.intersect_domain(
        Sub.cells(First).intersect_range(Sub.unite(Parts)).wrap());
  auto Through = [&](unsigned From, unsigned Read, unsigned To) {
    return Time.link(From, Read, Precedes::May)
        .apply_range(Time.link(Read, To, Precedes::May));
  };
  for (unsigned Read : Interleaved)
    if (isInhabited(Pairs))
      Pairs = Pairs.subtract(Through(First, Read, Second));
  // Writes that have no order could also have a read between them in reverse.
  for (unsigned Read : Interleaved)
    if (!IsOrdered && isInhabited(Pairs))
      Pairs = Pairs.subtract(Through(Second, Read, First).reverse());
  return {cellsOfEvents(Pairs.range())};
}

static void addPair(Subject &Sub, Finding &New, unsigned First, unsigned Second,
                    StringRef Remark) {
  const Statement &Other = *Sub.access(First).Stmt,
                  &Own = *Sub.access(Second).Stmt;
  New.Statements = {Other.Name};
  if (&Other == &Own)
    return;
  New.Statements.push_back(Own.Name);
  New.Notes.push_back({quote(Other.Name) + Remark.str(), Other.Loc});
}

void polycover::checkOverlap(Subject &Sub, Order &Time, FindingList &Found) {
  // Between two updates there is a read, unless one statement has both.
  SmallVector<unsigned> Writes = writesOf(Sub, Certainty::Must),
                        Suspects = Writes;
  erase_if(Suspects, [&](unsigned Write) {
    return Sub.isUpdate(Write) &&
           count_if(Sub.accessesOfStatement(Write), [&](unsigned Other) {
             return Sub.access(Other).isWrite();
           }) == 1;
  });
  forEachMeeting(
      Sub, Found, FindingKind::Overlap, Suspects, Writes,
      [&](unsigned First, unsigned Second) {
        std::optional<Evidence> Proof =
            findEvidence(Sub, overwrittenUnread(Sub, Time, First, Second));
        if (First != Second)
          if (auto Reverse = findEvidence(
                  Sub, overwrittenUnread(Sub, Time, Second, First));
              Reverse && (!Proof || *Reverse < *Proof)) {
            Proof = std::move(Reverse);
            std::swap(First, Second);
          }
        if (!Proof)
          return;
        const Statement &Earlier = *Sub.access(First).Stmt,
                        &Later = *Sub.access(Second).Stmt;
        std::string Writers = &Earlier == &Later
                                  ? " by " + quote(Later.Name)
                                  : ", by " + quote(Earlier.Name) + " and by " +
                                        quote(Later.Name) +
                                        (Proof->When.empty() ? "" : ",");
        addPair(Sub,
                Found.add(FindingKind::Overlap, *Proof, Later.Loc,
                          describeElement(Sub.array(), Proof->Example.Element) +
                              " is written twice" + Writers + Proof->When),
                First, Second,
                " writes it here, and nothing reads it in between");
      });
}

void polycover::checkRaces(Subject &Sub, Order &Time, FindingList &Found) {
  SmallVector<unsigned> Writes = writesOf(Sub, Certainty::Must);
  erase_if(Writes, [&](unsigned Write) {
    return !is_contained(Sub.access(Write).Stmt->Loops, LoopKind::Parallel);
  });
  forEachMeeting(
      Sub, Found, FindingKind::Race, Writes, Writes,
      [&](unsigned First, unsigned Second) {
        if ((Sub.access(First).IsAtomic && Sub.access(Second).IsAtomic) ||
            (First == Second && !Sub.mayRepeat(First)))
          return;
        std::vector<isl::set> Contested;
        for (unsigned Loop : Time.sharedParallelLoops(First, Second))
          if (First != Second || !Sub.access(First).Cells.obviouslyTells(Loop))
            Contested.push_back(
                cellsOfEvents(Time.linkAcross(First, Second, Loop).range()));
        if (std::optional<Evidence> Proof = findEvidence(Sub, Contested))
          addPair(Sub,
                  Found.add(
                      FindingKind::Race, *Proof, Sub.access(Second).Stmt->Loc,
                      "two iterations of a parallel loop write " +
                          describeElement(Sub.array(), Proof->Example.Element) +
                          Proof->When),
                  First, Second, " is the other write");
      });
}
