//===- DeadWrites.cpp - Writes that nothing can observe -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "Extent.h"
#include "Survival.h"
#include "Wording.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

static void noteOverwriters(Subject &Sub, unsigned Write,
                            ArrayRef<unsigned> Overwriters, Finding &New) {
  constexpr size_t MostNotes = 3;
  const Statement *Last = nullptr;
  for (unsigned Other : Overwriters) {
    const Statement *Stmt = Sub.access(Other).Stmt.get();
    if (New.Notes.size() < MostNotes && Stmt != Last &&
        !isCovered(Sub.geometry(),
                   {&Sub.footprint(Write), &Sub.footprint(Other),
                    &Sub.storageFootprint()},
                   {}))
      New.Notes.push_back(
          {quote(Stmt->Name) + " also writes there", (Last = Stmt)->Loc});
  }
}

/// { Cell[] }
static isl::set storedCells(Subject &Sub, unsigned Write) {
  return Sub.geometry().toSet(Sub.footprint(Write)).intersect(Sub.storage());
}

static Survival follow(Subject &Sub, Order &Time, unsigned Write) {
  return Survival(Sub, Time, Write, Certainty::UnlessAbandoned);
}

static void checkFill(Subject &Sub, unsigned Write, Survival &Values,
                      FindingList &Found) {
  if (Values.overwriters().empty() ||
      Found.hasEnough(FindingKind::PartlyDeadWrite))
    return;

  isl::set Needed = Sub.elementsOf(Values.observableCells());
  std::optional<Evidence> Proof = findEvidence(
      Sub, Sub.elementsOf(storedCells(Sub, Write)).subtract(Needed));
  if (!Proof)
    return;
  const Statement &Fill = *Sub.access(Write).Stmt;
  Finding &New = Found.add(
      FindingKind::PartlyDeadWrite, *Proof, Fill.Loc,
      "part of what " + quote(Fill.Name) + " stores in " +
          quote(Sub.array().Name) +
          " is overwritten before it is read, such as " +
          describeElement(Sub.array(), Proof->Example.Element) + Proof->When);
  New.Statements = {Fill.Name};
  noteOverwriters(Sub, Write, Values.overwriters(), New);
  if (Needed.n_basic_set().release() > int(MostReportedPieces))
    return;
  New.Needed = spellElements(Sub, Needed);
  New.Notes.push_back({"it is needed only for " + New.Needed, Fill.Loc});
}

/// Checks the statement whose writes to the array are \p Writes.
static void checkStatement(Subject &Sub, Order &Time, ArrayRef<unsigned> Writes,
                           FindingList &Found) {
  unsigned First = Writes.front();
  Survival Values = follow(Sub, Time, First);
  if (!Values.isDead() || !all_of(drop_begin(Writes), [&](unsigned Write) {
        return follow(Sub, Time, Write).isDead();
      })) {
    if (Sub.access(First).IsFill && Writes.size() == 1)
      checkFill(Sub, First, Values, Found);
    return;
  }
  std::vector<isl::set> Stored;
  for (unsigned Write : Writes)
    if (Sub.access(Write).Sure != Certainty::May)
      Stored.push_back(storedCells(Sub, Write));
  std::optional<Evidence> Proof = findEvidence(Sub, Stored);
  if (!Proof)
    return;
  const Statement &Stmt = *Sub.access(First).Stmt;
  Finding &New = Found.add(FindingKind::DeadWrite, *Proof, Stmt.Loc,
                           "all that " + quote(Stmt.Name) + " stores in " +
                               quote(Sub.array().Name) +
                               " is overwritten before it is read");
  New.Statements = {Stmt.Name};
  noteOverwriters(Sub, First, Values.overwriters(), New);
}

void polycover::checkDeadWrites(Subject &Sub, Order &Time, FindingList &Found) {
  SmallVector<unsigned> Overwriters = writesOf(Sub, Certainty::UnlessAbandoned);
  erase_if(Overwriters, [&](unsigned Write) { return Sub.isUpdate(Write); });
  for (auto [Index, Acc] : enumerate(Sub.array().Accesses)) {
    if (Found.hasEnough(FindingKind::DeadWrite) || hasFailed(Sub.ctx()))
      return;
    if (!Acc.isWrite() || Acc.Sure == Certainty::May ||
        Overwriters.size() == size_t(binary_search(Overwriters, Index)))
      continue;
    SmallVector<unsigned> Writes(Sub.accessesOfStatement(Index));
    erase_if(Writes, [&, Own = Index](unsigned Other) {
      // One that stores nothing does not keep its statement alive.
      return !Sub.access(Other).isWrite() ||
             (Other != Own &&
              isCovered(Sub.geometry(),
                        {&Sub.footprint(Other), &Sub.storageFootprint()}, {}));
    });
    // Each statement is checked once, at its first certain write.
    if (*find_if(Writes, [&](unsigned Write) {
          return Sub.access(Write).Sure != Certainty::May;
        }) == Index)
      checkStatement(Sub, Time, Writes, Found);
  }
}
