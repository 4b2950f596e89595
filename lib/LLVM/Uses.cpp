//===- Uses.cpp - Everything that a function does with an array -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Uses.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace polycover;

static Touch anywhere(const Instruction &I, AccessKind Kind) {
  return {&I, Kind, nullptr, std::nullopt, mayTouch(I, Kind)};
}

bool ArrayUses::isWritten() const {
  return any_of(Touches,
                [](const Touch &T) { return T.Kind == AccessKind::Write; });
}

UseFinder::Summary UseFinder::summaryOf(const Function &F, unsigned Argument) {
  // The worst is assumed of a function that is reached again on the way.
  auto [Known, IsNew] = Summaries.try_emplace({&F, Argument});
  if (!IsNew || Argument >= F.arg_size())
    return Known->second;
  Function &Body = Space.bodyOf(F);
  ArrayUses Uses = usesOf(*Body.getArg(Argument), Body);
  Summary Result{!Uses.Touches.empty(), Uses.isWritten(), !Uses.Returns.empty(),
                 std::nullopt};
  for (const Escape &Way : Uses.Escapes)
    Result.Escapes = std::max(Result.Escapes.value_or(Way.Allows), Way.Allows);
  Result.Reads |= Result.Escapes.has_value();
  Result.Writes |= Result.Escapes == AccessKind::Write;
  return Summaries[{&F, Argument}] = Result;
}

bool UseFinder::visitCall(const Use &U, ArrayUses &Uses) {
  const auto &Call = *cast<CallBase>(U.getUser());
  if (!Call.isArgOperand(&U))
    return false;
  unsigned Place = Call.getArgOperandNo(&U);
  if (getArgumentAliasingToReturnedPointer(&Call, false) == U.get() &&
      isa<IntrinsicInst>(Call))
    return true;

  Summary Does;
  if (Call.isByValArgument(Place)) {
    Does = {true, false, false, std::nullopt};
  } else if (const Function *Callee = Space.definitionOf(Call)) {
    Does = summaryOf(*Callee, Place);
  } else {
    bool OnlyReads =
        Call.onlyReadsMemory() || Call.onlyReadsMemory(Place) ||
        (Level == Trust::Declarations && isDeclaredConst(Call, Place));
    Does.Reads =
        !Call.doesNotAccessMemory() && !Call.doesNotAccessMemory(Place);
    Does.Writes = !OnlyReads;
    if (Call.doesNotCapture(Place) || Call.onlyReadsMemory() ||
        isa<IntrinsicInst>(Call))
      Does.Escapes.reset();
    else if (OnlyReads && Level == Trust::Declarations)
      Does.Escapes = AccessKind::Read;
    // Whatever else it returns is one of the pointers to which it escapes.
    Does.Returns = !Does.Escapes && !Call.doesNotCapture(Place);
    LibFunc Known;
    if (OnlyReads && Does.Reads && !isa<IntrinsicInst>(Call) &&
        !Space.libraryInfo().getLibFunc(Call, Known))
      Uses.Shows.push_back(&U);
  }
  if (Does.Reads)
    Uses.Touches.push_back(anywhere(Call, AccessKind::Read));
  if (Does.Writes)
    Uses.Touches.push_back(anywhere(Call, AccessKind::Write));
  if (Does.Escapes)
    Uses.Escapes.push_back({&Call, *Does.Escapes});
  return Does.Returns && !Call.getType()->isVoidTy() &&
         (isa<IntrinsicInst>(Call) ? Call.getType()->isPtrOrPtrVectorTy()
                                   : !Call.getType()->isFPOrFPVectorTy());
}

/// Whether \p U, an address as an integer, is only measured against another or
/// tested for its alignment.
static bool yieldsNoAddress(const Use &U) {
  const auto *Op = dyn_cast<BinaryOperator>(U.getUser());
  if (!Op)
    return false;
  const auto *Mask = dyn_cast<ConstantInt>(Op->getOperand(1));
  return Op->getOpcode() == Instruction::URem ||
         (Op->getOpcode() == Instruction::And && Mask && !Mask->isNegative() &&
          Mask->getValue().getActiveBits() <= 16) ||
         (Op->getOpcode() == Instruction::Sub &&
          (U.getOperandNo() == 1 || isa<PtrToIntOperator>(Op->getOperand(1))));
}

bool UseFinder::visit(const Use &U, ArrayUses &Uses) {
  const auto &I = *cast<Instruction>(U.getUser());
  if (isa<ReturnInst>(I)) {
    Uses.Returns.push_back(&U);
    return false;
  }
  if (isa<ICmpInst, SwitchInst, BranchInst>(I) || yieldsNoAddress(U))
    return false;
  if (!I.mayReadOrWriteMemory() && !isa<CallBase>(I))
    return true;

  bool IsPointer = U->getType()->isPointerTy();
  std::optional<SmallVector<Touch, 2>> Known = knownTouches(I);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && !Known)
    return visitCall(U, Uses);
  bool IsStored = isa<StoreInst>(I) ? U.getOperandNo() == 0
                  : Call ? isa<IntrinsicInst>(I) && U->getType()->isVectorTy()
                         : U.getOperandNo() != 0 || !Known;
  if (IsStored) {
    Uses.Escapes.push_back({&I, AccessKind::Write});
    if (isa<StoreInst>(I))
      Uses.Stores.push_back(&U);
    return false;
  }
  // A pointer that is passed twice is visited twice.
  if (Call && any_of(make_range(I.op_begin(), &U),
                     [&](const Use &Other) { return Other.get() == U.get(); }))
    return false;
  for (Touch &Each : *Known)
    if (Each.Pointer == U.get())
      Uses.Touches.push_back(std::move(Each));
  if (!Call || !IsPointer || U.getOperandNo() != 0)
    return false;
  if (isDeallocation(*Call))
    Uses.Frees.push_back(&U);
  return I.getType()->isPointerTy() && !Call->returnDoesNotAlias() &&
         !allocationBy(I);
}

ArrayUses UseFinder::usesOf(const Value &Root, const Function &F) {
  ArrayUses Uses;
  Uses.Pointers.insert(&Root);
  SmallVector<const Value *> Work{&Root};
  while (!Work.empty())
    for (const Use &U : Work.pop_back_val()->uses()) {
      const auto *I = dyn_cast<Instruction>(U.getUser());
      bool Derives = I ? I->getFunction() == &F && visit(U, Uses)
                       : !isa<GlobalValue>(U.getUser());
      if (Derives && Uses.Pointers.insert(U.getUser()).second)
        Work.push_back(U.getUser());
    }
  return Uses;
}

/// What \p I may do to memory. A touch without a pointer can be anywhere.
SmallVector<Touch, 2> UseFinder::possibleTouches(const Instruction &I) {
  if (auto Known = knownTouches(I))
    return std::move(*Known);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return {};
  const Function *Callee = Space.definitionOf(*Call);
  MemoryEffects Effects = Call->getMemoryEffects();
  if (Callee && !Space.behaviourOf(*Callee).TouchesOtherMemory)
    Effects &= MemoryEffects::argMemOnly();
  SmallVector<Touch, 2> Touches;
  auto Add = [&](ModRefInfo Does, const Value *Pointer) {
    if (isRefSet(Does))
      Touches.push_back({&I, AccessKind::Read, Pointer});
    if (isModSet(Does))
      Touches.push_back({&I, AccessKind::Write, Pointer});
  };
  Add(Effects.getModRef(IRMemLocation::Other), nullptr);
  for (const Value *Arg : Call->args())
    if (Arg->getType()->isPtrOrPtrVectorTy())
      Add(Effects.getModRef(IRMemLocation::ArgMem),
          Arg->getType()->isPointerTy() ? Arg : nullptr);
  return Touches;
}

namespace {
/// The instructions that can run after one of some given ones.
class Aftermath {
public:
  void add(const Instruction &I) {
    const Instruction *&First = Starts[I.getParent()];
    if (!First || I.comesBefore(First))
      First = &I;
    SmallVector<const BasicBlock *> Work{I.getParent()};
    while (!Work.empty())
      for (const BasicBlock *Next : successors(Work.pop_back_val()))
        if (Blocks.insert(Next).second)
          Work.push_back(Next);
  }

  bool contains(const Instruction &I) const {
    const Instruction *First = Starts.lookup(I.getParent());
    return Blocks.contains(I.getParent()) || (First && First->comesBefore(&I));
  }

private:
  DenseMap<const BasicBlock *, const Instruction *> Starts;
  DenseSet<const BasicBlock *> Blocks;
};

/// Where a pointer can come from, besides the array and other known objects.
struct Sources {
  bool Memory = false, Argument = false, Global = false;
};
} // namespace

static Sources sourcesOf(const Value *Pointer, const Value &Root) {
  if (!Pointer)
    return {true, true, true};
  Sources Result;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  for (const Value *Object : Objects) {
    if (Object == &Root || isa<ConstantData>(Object) || allocationBy(*Object))
      continue;
    if (const auto *G = dyn_cast<GlobalVariable>(Object))
      Result.Global |= !G->isConstant();
    else if (!isIdentifiedObject(Object))
      (isa<Argument>(Object) ? Result.Argument : Result.Memory) = true;
  }
  return Result;
}

void UseFinder::addIndirectTouches(ArrayUses &Uses, const Root &Array,
                                   const PreparedFunction &F) {
  const auto *Global = dyn_cast<GlobalVariable>(Array.Pointer);
  const auto *Arg = dyn_cast<Argument>(Array.Pointer);
  if (Global && Global->isConstant())
    return;
  bool HasOtherNames = Global || (Arg && !isIdentifiedObject(Arg));
  if (!HasOtherNames && Uses.Escapes.empty())
    return;
  Aftermath Readable, Writable;
  for (const Escape &Way : Uses.Escapes) {
    Readable.add(*Way.At);
    if (Way.Allows == AccessKind::Write)
      Writable.add(*Way.At);
  }

  bool IsWritten = Uses.isWritten();
  auto CanName = [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Space.definitionOf(*Call) : nullptr;
    return IsWritten ||
           (Callee && Space.reaches(*Callee, Space.originalOf(*Global)));
  };
  for (const Instruction &I : instructions(F.function())) {
    if (!I.mayReadOrWriteMemory() || F.isPhantom(I) ||
        !(Readable.contains(I) || Global || (HasOtherNames && IsWritten)))
      continue;
    bool Reads = false, ReadsByName = false, Writes = false;
    for (const Touch &Each : possibleTouches(I)) {
      Sources From = sourcesOf(Each.Pointer, *Array.Pointer);
      if (Each.Kind == AccessKind::Write)
        Writes |= (From.Memory && Writable.contains(I)) ||
                  (Global && !Each.Pointer && CanName(I));
      else if (From.Memory)
        Reads = true;
      else
        ReadsByName |= HasOtherNames && (From.Argument || (Arg && From.Global));
    }
    if (Reads || ReadsByName) {
      Uses.Touches.push_back(anywhere(I, AccessKind::Read));
      Uses.Touches.back().IsByOtherName = !Reads;
    }
    if (Writes) {
      Uses.Touches.push_back(anywhere(I, AccessKind::Write));
      if (Writable.contains(I))
        Uses.Touches.back().Doubt += ", since its address was given away at " +
                                     describe(*Uses.Escapes.front().At);
    }
  }
}
