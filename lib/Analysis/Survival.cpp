//===- Survival.cpp - What happens to a written value ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Survival.h"
#include "polycover/Analysis/Liveness.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

Survival::Survival(Subject &Sub, Order &Time, unsigned Write, Certainty Sure)
    : Sub(Sub), Time(Time), Write(Write), Sure(Sure),
      Around(Sub.neighbours(Write)) {
  copy_if(Around, std::back_inserter(Overwriters),
          [&](unsigned Other) { return overwrites(Other); });
}

bool Survival::overwrites(unsigned Index) {
  const Access &Acc = Sub.access(Index);
  // An update has observed the value by the time that it overwrites it.
  return Acc.isWrite() && Acc.Sure <= Sure &&
         Time.compare(Write, Index) != Sequence::After && !Sub.isUpdate(Index);
}

Survival::Observer Survival::endOfUnit() {
  Observer End;
  for (unsigned Other : Overwriters)
    (Time.compare(Write, Other) == Sequence::Before ? End.Shielding
                                                    : End.Interleaved)
        .push_back(Other);
  End.NeedsEvents = !End.Interleaved.empty();
  return End;
}

std::optional<Survival::Observer> Survival::reader(unsigned Index) {
  Sequence Lies = Time.compare(Write, Index);
  if (Sub.access(Index).isWrite() || Lies == Sequence::After)
    return std::nullopt;
  Observer Reader{Index};
  for (unsigned Other : Sub.neighbours(Index)) {
    Sequence BeforeRead = Time.compare(Other, Index);
    if (BeforeRead == Sequence::After || !binary_search(Overwriters, Other))
      continue;
    bool IsBetween = BeforeRead == Sequence::Before &&
                     Time.compare(Write, Other) == Sequence::Before;
    (IsBetween ? Reader.Shielding : Reader.Interleaved).push_back(Other);
  }
  Reader.NeedsEvents = Lies == Sequence::Mixed || !Reader.Interleaved.empty();
  return Reader;
}

SmallVector<const Footprint *> Survival::reach(const Observer &By) {
  SmallVector<const Footprint *> Within{&Sub.footprint(Write),
                                        &Sub.storageFootprint()};
  if (By.Read)
    Within.push_back(&Sub.footprint(*By.Read));
  return Within;
}

isl::set Survival::cellsSeen(const Observer &By) {
  isl::set Unshielded = Sub.unite(
      uncovered(Sub.geometry(), reach(By), Sub.footprints(By.Shielding)));
  if (!By.NeedsEvents || isEmpty(Unshielded))
    return Unshielded;

  // { Event[] }
  isl::set Stored = Sub.cells(Write).intersect_range(Unshielded).wrap();
  if (!By.Read) {
    for (unsigned Other : By.Interleaved)
      Stored =
          Stored.subtract(Time.link(Write, Other, Precedes::Must).domain());
    return cellsOfEvents(Stored);
  }
  // { Event[] -> Event[] }, from the write to the read.
  isl::map Flow =
      Time.link(Write, *By.Read, Precedes::May).intersect_domain(Stored);
  for (unsigned Other : By.Interleaved)
    if (isInhabited(Flow))
      Flow = Flow.subtract(
          Time.link(Write, Other, Precedes::Must)
              .apply_range(Time.link(Other, *By.Read, Precedes::Must)));
  return cellsOfEvents(Flow.domain());
}

bool Survival::sees(const Observer &By) {
  SmallVector<unsigned> All = By.Shielding;
  append_range(All, By.Interleaved);
  bool IsAfterWrite =
      !By.Read || Time.compare(Write, *By.Read) == Sequence::Before;
  if (IsAfterWrite &&
      !isCovered(Sub.geometry(), reach(By), Sub.footprints(All)))
    return true;
  return By.NeedsEvents && !isEmpty(cellsSeen(By));
}

bool Survival::isDead() {
  return !Overwriters.empty() && !sees(endOfUnit()) &&
         none_of(Around, [&](unsigned Other) {
           std::optional<Observer> Reader = reader(Other);
           return Reader && sees(*Reader);
         });
}

isl::set Survival::observableCells() {
  std::vector<isl::set> Parts{cellsSeen(endOfUnit())};
  for (unsigned Other : Around)
    if (std::optional<Observer> Reader = reader(Other))
      Parts.push_back(cellsSeen(*Reader));
  return Sub.unite(std::move(Parts));
}

isl::set polycover::observableCells(const Array &Arr, size_t Write,
                                    uint64_t Operations) {
  if (!isComplete(Arr) || !isOrderKnown(Arr))
    return {};
  Budget Limit(Arr.ValidSizes.ctx(), Operations);
  Subject Sub(Arr, /*Assumed=*/{});
  Order Time(Sub);
  isl::set Cells =
      Survival(Sub, Time, Write, Certainty::Must).observableCells();
  return Limit.failed() ? isl::set() : Cells;
}
