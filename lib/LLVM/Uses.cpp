//===- Uses.cpp - Everything that a function does with an array -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Uses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace polycover;

Touch polycover::anywhere(const Instruction &I, AccessKind Kind) {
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
