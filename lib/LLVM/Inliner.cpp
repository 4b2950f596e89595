//===- Inliner.cpp - Following the calls that matter ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Inliner.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace polycover;

/// Limits on inlining, in instructions: for callees that get an array, that get
/// an object that may hold one, and that may only compute a size or allocate.
static constexpr size_t RoomForArrays = 4000, RoomForWrappers = 1000,
                        RoomForHelpers = 400;
static constexpr size_t MaxHelperSize = 100, MaxSimpleBlocks = 48;

/// Marks a call that later rounds must not inline.
static constexpr const char *RecursiveCall = "polycover-recursive";

bool polycover::isSimple(const Function &F) {
  return !hasNItemsOrMore(F, MaxSimpleBlocks + 1);
}

static bool holdsPointers(Type *Ty) {
  return Ty->isPointerTy() || any_of(Ty->subtypes(), holdsPointers);
}

bool Inliner::isArray(const Value *Object) const {
  return Arrays.contains(Object) || allocationBy(*Object);
}

Inliner::Gift Inliner::giftOf(const CallBase &Call, const Function &Callee) {
  if (any_of(Arrays, [&](const Value *Array) {
        const auto *G = dyn_cast<GlobalVariable>(Array);
        return G && Space.reaches(Callee, Space.originalOf(*G));
      }))
    return Gift::Array;
  Gift Most = Gift::Nothing;
  for (const Value *Arg : Call.args()) {
    SmallVector<const Value *> Objects;
    if (Arg->getType()->isPointerTy())
      getUnderlyingObjects(Arg, Objects);
    for (const Value *Object : Objects) {
      if (isArray(Object))
        return Gift::Array;
      const auto *Given = dyn_cast<Argument>(Object);
      if (isa<AllocaInst>(Object) || (Given && Given->hasStructRetAttr()))
        Most = Gift::Wrapper;
    }
  }
  return Most;
}

/// Whether the body of \p Callee is likely to say something about an array or
/// its size, rather than about the state of a parser or the like.
bool Inliner::canTell(const Function &Callee, Gift Given) {
  if (Given == Gift::Array || (Given == Gift::Wrapper && MayBeHeld))
    return true;
  Behaviour Does = Space.behaviourOf(Callee);
  if (Does.Allocates || (Does.MayAbort && Given == Gift::Nothing))
    return true;
  MemoryEffects Effects = Space.effectsOf(Callee);
  bool IsAccessor = hasSingleElement(Callee);
  return Effects.onlyReadsMemory() ||
         ((Given == Gift::Wrapper || MayBeHeld || IsAccessor) &&
          Effects.onlyAccessesArgPointees());
}

/// How large the inlined code may grow for the sake of \p Call.
size_t Inliner::roomFor(const CallBase &Call, const Function &Callee) {
  bool IsQuick = How.Followed == Callees::Simple;
  if (IsQuick && (InlinedInstructions >= RoomForWrappers || !isSimple(Callee)))
    return 0;
  Gift Given = giftOf(Call, Callee);
  if (IsQuick && !canTell(Callee, Given))
    return 0;
  MayBeHeld |= Given == Gift::Array;
  if (Given != Gift::Nothing)
    return Given == Gift::Array && !IsQuick ? RoomForArrays : RoomForWrappers;
  if (Space.sizeOf(Callee) > MaxHelperSize)
    return 0;
  bool CanGiveSizes =
      !Call.getType()->isVoidTy() && !Call.getType()->isFPOrFPVectorTy();
  return CanGiveSizes ||
                 any_of(Call.getFunctionType()->params(), holdsPointers) ||
                 Space.behaviourOf(Callee).MayAbort
             ? RoomForHelpers
             : 0;
}

bool Inliner::inlineNext() {
  struct Site {
    WeakVH Call;
    /// The function that holds the call, and the site that brought that in.
    const Function *Caller;
    std::optional<size_t> Parent;
  };
  std::vector<Site> Sites;
  for (Instruction &I : instructions(Copy))
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
      Sites.push_back({&I, &Original, std::nullopt});
    else if (isa<StoreInst>(I) && !MayBeHeld &&
             I.getOperand(0)->getType()->isPointerTy())
      MayBeHeld = isArray(getUnderlyingObject(I.getOperand(0)));

  bool Changed = false;
  for (size_t Next = 0; Next < Sites.size(); ++Next) {
    auto *Call = cast_or_null<CallBase>(Sites[Next].Call);
    const Function *Callee = Call ? Space.definitionOf(*Call) : nullptr;
    if (!Callee || Callee == How.NotFollowed || Callee->isVarArg() ||
        Call->doesNotReturn() || Call->hasFnAttr(RecursiveCall))
      continue;
    bool IsRecursive = false;
    for (std::optional<size_t> At = Next; At; At = Sites[*At].Parent)
      IsRecursive |= Sites[*At].Caller == Callee;
    if (IsRecursive) {
      Call->addFnAttr(Attribute::get(Call->getContext(), RecursiveCall));
      continue;
    }
    size_t Room = roomFor(*Call, *Callee);
    if (InlinedInstructions >= Room ||
        InlinedInstructions + Space.sizeOf(*Callee) > Room)
      continue;
    Function *Declaration = Call->getCalledFunction();
    Call->setCalledFunction(&Space.bodyOf(*Callee));
    InlineFunctionInfo Info;
    if (!InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                        /*InsertLifetime=*/false)
             .isSuccess()) {
      Call->setCalledFunction(Declaration);
      continue;
    }
    Changed = true;
    InlinedInstructions += Space.sizeOf(*Callee);
    for (CallBase *Inner : Info.InlinedCallSites)
      Sites.push_back({Inner, Callee, Next});
  }
  return Changed;
}
