//===- Lives.cpp - The events that make up each array ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lives.h"

using namespace llvm;

namespace polycover::tracing {

LifeFinder::LifeFinder(Trace &From, Purpose Goal) : From(From), Goal(Goal) {
  for (const Event &Each : From.Events)
    Records[Each.Through->Storage].Events.push_back(&Each);
  for (const Escape &Each : From.Escapes)
    Records[Each.Storage].Escapes.push_back(&Each);
  for (const HandOn &Each : From.HandOns)
    Records[Each.Through->Storage].HandOns.push_back(&Each);
}

Event *LifeFinder::blur(const Event &Source, mlir::Operation *Leak) {
  Event &Copy = From.MadeEvents.emplace_back(Source);
  Copy.Through = nullptr;
  Copy.Subscripts.clear();
  Copy.Leak = Leak;
  Copy.IsUncertain = true;
  Copy.IsFill = Copy.IsAtomic = false;
  // Only the loops around the operation itself give it a time.
  for (const Scope *Each = Source.Where; Each; Each = Each->Parent)
    if (Each->Kind == ScopeKind::Lane)
      Copy.Where = Each->Parent;
  return &Copy;
}

/// The first tick from which on the root may have escaped: a loop brings later
/// escapes to earlier operations.
static int64_t firstTickOf(const Escape &Leak) {
  int64_t Tick = Leak.Tick;
  for (const Scope *Each = Leak.Where;
       Each && !encloses(Each, Leak.Storage->Where); Each = Each->Parent)
    if (Each->Kind == ScopeKind::Loop)
      Tick = Each->Tick;
  return Tick;
}

static bool isShared(const Root &Storage) {
  return (Storage.Kind == RootKind::Argument ||
          Storage.Kind == RootKind::Global) &&
         !Storage.IsDistinct && !Storage.IsConstant;
}

Life LifeFinder::lifeOfMemRef(const Root &Storage, const Record &Own) {
  Life Result{&Storage, Storage.Where, Own.Events, Own.HandOns};
  for (const HandOn *Each : Own.HandOns)
    if (Each->IsReturn)
      Result.JudgedIn.push_back(Each->Where);

  // The first escape that allows reads, and the first that allows writes.
  const Escape *First[2] = {};
  for (const Escape *Each : Own.Escapes)
    for (AccessKind Kind : {AccessKind::Read, AccessKind::Write})
      if (const Escape *&Known = First[Kind == AccessKind::Write];
          Kind <= Each->Most &&
          (!Known || firstTickOf(*Each) < firstTickOf(*Known)))
        Known = Each;
  bool IsWritten = any_of(Own.Events, [](const Event *Each) {
    return Each->Kind == AccessKind::Write;
  });
  if (!Own.Escapes.empty() || (IsWritten && isShared(Storage)))
    for (const Event &Each : From.Strays) {
      bool Writes = Each.Kind == AccessKind::Write;
      if (Writes && Storage.IsConstant)
        continue;
      if (const Escape *Leak = First[Writes];
          Leak && Each.Tick >= firstTickOf(*Leak))
        Result.Events.push_back(blur(Each, Leak->Op));
      else if (IsWritten && isShared(Storage) &&
               (!Writes || Storage.Kind == RootKind::Global))
        Result.Events.push_back(blur(Each, nullptr));
    }

  // Arguments may overlap each other, and globals.
  if (IsWritten && isShared(Storage))
    for (const Root *Other : From.Roots)
      if (Other != &Storage && isShared(*Other) &&
          (Other->Kind != RootKind::Global || Storage.Kind != RootKind::Global))
        if (auto Found = Records.find(Other); Found != Records.end())
          for (const Event *Each : Found->second.Events)
            if (Each->Kind == AccessKind::Read) {
              Event *Read = blur(*Each, nullptr);
              Read->IsByOtherName = true;
              Result.Events.push_back(Read);
            }
  return Result;
}

std::vector<Life> LifeFinder::livesOf(const Root &Storage) {
  const Record &Own = Records[&Storage];
  std::vector<Life> Lives;
  if (Storage.isTensor())
    Lives = endsOfTensor(From, Storage, Own, Goal);
  else
    Lives.push_back(lifeOfMemRef(Storage, Own));
  auto Before = [](const Event *A, const Event *B) {
    return std::pair(timeOf(*A).second, A->Kind) <
           std::pair(timeOf(*B).second, B->Kind);
  };
  for (Life &Each : Lives) {
    if (!is_sorted(Each.Events, Before))
      llvm::stable_sort(Each.Events, Before);
    Each.IsForgotten =
        Each.HandOns.empty() && Own.Escapes.empty() &&
        (Storage.isTensor() || Storage.Kind == RootKind::Allocation);
  }
  return Lives;
}

} // namespace polycover::tracing
