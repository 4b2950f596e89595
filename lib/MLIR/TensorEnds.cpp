//===- TensorEnds.cpp - The ends of a tensor's chain ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The versions of a tensor form a tree. An end is a version that is handed on,
// or that is read and is not part of a later end. Each end is modelled as a
// buffer that receives just the writes in its history.
//
// In a buffer, a write destroys what was there, while an old tensor value stays
// intact. So wherever a value can also be seen from outside the end, the buffer
// gets a may-read of all its elements, which keeps the earlier writes alive.
//
//===----------------------------------------------------------------------===//

#include "Lives.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace polycover::tracing {

namespace {
struct End {
  const Version *Tip;
  /// The versions in its history, with where their writes count.
  MapVector<const Version *, Expr> History;
  /// Each version with the one that it follows.
  std::vector<std::pair<const Version *, const Version *>> Steps;
};

class EndFinder {
public:
  EndFinder(Trace &From, const Root &Storage, const Record &Own, Purpose Goal);
  std::vector<Life> run();

private:
  void addEnd(const Version *Tip);
  void chooseContext(const End &Chain, Life &Result) const;
  Life lifeOf(const End &Chain);
  void addBarrier(Life &Result, const Scope *Where, int64_t Tick);

  Trace &From;
  const Root &Storage;
  const Record &Own;
  Purpose Goal;
  DenseMap<const Version *, SmallVector<const Event *, 2>> EventsOf;
  std::vector<End> Ends;
  /// The number of ends that have a version in their history.
  DenseMap<const Version *, unsigned> Uses;
  /// The versions whose reads some end takes care of.
  SmallPtrSet<const Version *, 8> Covered;
};
} // namespace

EndFinder::EndFinder(Trace &From, const Root &Storage, const Record &Own,
                     Purpose Goal)
    : From(From), Storage(Storage), Own(Own), Goal(Goal) {
  for (const Event *Each : Own.Events)
    EventsOf[Each->Makes ? Each->Makes : Each->Sees].push_back(Each);
}

void EndFinder::addEnd(const Version *Tip) {
  End &New = Ends.emplace_back(End{Tip});
  struct Branch {
    const Version *Child, *Tip, *Base;
    SmallVector<const Version::Merge *, 2> Through;
  };
  std::deque<Branch> Pending = {{nullptr, Tip, nullptr, {}}};
  for (; !Pending.empty(); Pending.pop_front()) {
    const Branch &Next = Pending.front();
    const Version *Child = Next.Child;
    for (const Version *Each = Next.Tip; Each != Next.Base;
         Child = std::exchange(Each, Each->Parent)) {
      Expr When = 1;
      for (const Version::Merge *Merged : Next.Through)
        When = both(When, Each->Tick <= Merged->Tick ? Merged->Earlier
                                                     : Merged->Later);
      New.Steps.emplace_back(Child, Each);
      auto [Entry, IsNew] = New.History.insert({Each, When});
      if (!IsNew) {
        if (Entry->second.is(1) || Entry->second == When ||
            (Entry->second.isLost() && !When.is(1)))
          continue;
        // On two paths with other conditions, its writes only may count.
        Entry->second = either(Entry->second, When).is(1) ? 1 : Expr::lost();
      }
      for (const Version::Merge &Merged : Each->Merges) {
        Pending.push_back({Each, Merged.Tip, Merged.Base, Next.Through});
        if (!Merged.Earlier.is(1) || !Merged.Later.is(1))
          Pending.back().Through.push_back(&Merged);
      }
    }
  }
  for (const auto &[Each, When] : New.History) {
    ++Uses[Each];
    if (When.is(1))
      Covered.insert(Each);
  }
}

/// A value that is made inside a loop, and that the loop does not carry, is one
/// array for each iteration. The slices of a tensor are judged together.
void EndFinder::chooseContext(const End &Chain, Life &Result) const {
  Result.Context = Storage.Where;
  if (Goal == Purpose::Transform)
    return;
  SmallPtrSet<mlir::Operation *, 4> Carrying;
  for (const Version *Each : make_first_range(Chain.History))
    Carrying.insert(Each->ArgumentOf);
  for (const Scope *Each : pathTo(Chain.Tip->Where)) {
    if (encloses(Each, Storage.Where))
      continue;
    if (Each->Parent != Result.Context ||
        (Each->Counter &&
         (Carrying.contains(Each->Op) || isSliced(*Chain.Tip->Through))))
      break;
    Result.Context = Each;
  }
}

void EndFinder::addBarrier(Life &Result, const Scope *Where, int64_t Tick) {
  Event &Barrier = From.MadeEvents.emplace_back();
  Barrier.Op = Barrier.Site = Storage.Op;
  Barrier.Where = Where;
  Barrier.Tick = Tick;
  Barrier.IsUncertain = true;
  Result.Events.push_back(&Barrier);
}

Life EndFinder::lifeOf(const End &Chain) {
  Life Result{&Storage};
  chooseContext(Chain, Result);
  SmallSetVector<const Version *, 4> Visible;
  for (const HandOn *Each : Own.HandOns) {
    if (Each->State != Chain.Tip)
      continue;
    Result.HandOns.push_back(Each);
    Result.JudgedIn.push_back(Each->Where);
  }
  if (Result.JudgedIn.empty())
    Result.JudgedIn.push_back(Chain.Tip->Where);

  SmallSetVector<const Scope *, 4> PrivateLoops;
  for (const auto &[State, When] : Chain.History) {
    if (State->StaysVisible)
      Visible.insert(State);
    for (const Event *Each : EventsOf.lookup(State)) {
      if (Each->Sees && !(When.is(1) && encloses(Result.Context, Each->Where)))
        Visible.insert(State);
      if (When.is(1)) {
        Result.Events.push_back(Each);
      } else if (Each->Makes) {
        Event &Guarded = From.MadeEvents.emplace_back(*Each);
        Guarded.Where = From.guard(Each->Where, When);
        Result.Events.push_back(&Guarded);
      }
      if (Each->Kind != AccessKind::Write)
        continue;
      for (const Scope *Loop = State->Where; !encloses(Loop, Result.Context);
           Loop = Loop->Parent)
        if (Loop->Counter && !is_contained(State->CarriedBy, Loop->Op))
          PrivateLoops.insert(Loop);
    }
  }
  for (const Scope *Loop : PrivateLoops) {
    Result.PrivateLoops.insert(Loop->Op);
    addBarrier(Result, Loop, Loop->Tick);
  }

  // A loop that carries one chain and also has a private one mixes the two.
  bool IsMixed = any_of(Chain.History, [&](const auto &Entry) {
    return Result.PrivateLoops.contains(Entry.first->ArgumentOf);
  });
  for (auto [Child, State] : Chain.Steps)
    if (Child && (IsMixed || Uses[State] > Uses[Child]))
      Visible.insert(State);
  for (const Version *State : Visible)
    if (State != Storage.Initial)
      addBarrier(Result, State->Where, State->Tick);
  return Result;
}

std::vector<Life> EndFinder::run() {
  SmallPtrSet<const Version *, 2> HandedOn;
  for (const HandOn *Each : Own.HandOns)
    if (HandedOn.insert(Each->State).second)
      addEnd(Each->State);
  for (const Version *Tip : reverse(Storage.Versions))
    if (!Covered.contains(Tip) &&
        any_of(EventsOf.lookup(Tip),
               [](const Event *Each) { return Each->Sees; }))
      addEnd(Tip);
  // A result that is never used still shows what its chain has written.
  if (Ends.empty())
    for (const Version *Tip : reverse(Storage.Versions))
      if (!Uses.contains(Tip))
        addEnd(Tip);

  std::vector<Life> Lives;
  Lives.reserve(Ends.size());
  for (const End &Chain : Ends)
    Lives.push_back(lifeOf(Chain));
  return Lives;
}

std::vector<Life> endsOfTensor(Trace &From, const Root &Storage,
                               const Record &Own, Purpose Goal) {
  return EndFinder(From, Storage, Own, Goal).run();
}

} // namespace polycover::tracing
