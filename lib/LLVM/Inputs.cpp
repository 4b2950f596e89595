//===- Inputs.cpp - The values that a function's input can choose ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Inputs.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxExpressionDepth = 8;

namespace {
class InputTest {
public:
  InputTest(const PreparedFunction &F, ArrayRef<const Value *> Sizes,
            bool IsForSize)
      : F(F), Sizes(Sizes), IsForSize(IsForSize) {}

  bool isChosen(const Value &V, unsigned Depth) const;

private:
  bool isSize(const Value *V) const { return is_contained(Sizes, V); }
  bool isLibraryCall(const Value &V) const;
  bool isInput(const LoadInst &Load) const;
  bool isAnyNumber(const Value &V, unsigned Depth) const;
  bool isAnyResult(const CallBase &Call) const;

  const PreparedFunction &F;
  ArrayRef<const Value *> Sizes;
  /// Whether the question is about a size, and not about a condition.
  bool IsForSize;
};
} // namespace

/// Whether \p V is a call to a function with a contract that is not visible.
bool InputTest::isLibraryCall(const Value &V) const {
  const auto *Call = dyn_cast<CallBase>(&V);
  StringRef Name = Call ? libraryName(*Call) : "";
  LibFunc Known;
  return !Name.empty() &&
         (F.workspace().libraryInfo().getLibFunc(Name, Known) ||
          isInSystemHeader(*Call->getCalledFunction()));
}

/// Whether something other than a copy is made of the result of \p I.
static bool isLookedAt(const Instruction &I) {
  return !all_of(I.users(), IsaPred<StoreInst, ReturnInst>);
}

/// Whether \p Load reads memory that the function does not fill itself, at a
/// place for which no other symbol stands.
bool InputTest::isInput(const LoadInst &Load) const {
  const Value *Object = getUnderlyingObjectAggressive(Load.getPointerOperand());
  const auto *Global = dyn_cast<GlobalVariable>(Object);
  const auto *Fetched = dyn_cast<LoadInst>(Object);
  // A library has tables of its own, and ties the fields of its objects.
  if ((Global && Global->isConstant()) || isa<PHINode, SelectInst>(Object) ||
      (!allocationBy(*Object) && isLibraryCall(*Object)) ||
      (Fetched && isLibraryCall(*Fetched->getPointerOperand())) ||
      (!IsForSize && isInSystemHeader(Load)))
    return false;
  auto IsFilledOutside = [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && !isa<IntrinsicInst>(Call) && !isDeallocation(*Call) &&
           !F.workspace().definitionOf(*Call) &&
           (!IsForSize || !isLibraryCall(*Call) || passesInputOn(*Call));
  };
  if ((isa<AllocaInst>(Object) || allocationBy(*Object)) &&
      none_of(Object->users(), IsFilledOutside))
    return false;

  auto SlotOf = [&](const Value *Pointer) {
    int64_t Offset = 0;
    const Value *Base =
        GetPointerBaseWithConstantOffset(Pointer, Offset, Load.getDataLayout());
    return std::pair(Base, Offset);
  };
  auto Slot = SlotOf(Load.getPointerOperand());
  return none_of(instructions(F.function()), [&](const Instruction &I) {
    const Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || &I == &Load || F.dominators().dominates(&Load, &I) ||
        (isa<LoadInst>(I) && I.use_empty()))
      return false;
    auto Other = SlotOf(Pointer);
    return Other == Slot || (IsForSize && Other.first != Slot.first &&
                             getLoadStoreType(&I) == Load.getType() &&
                             getUnderlyingObjectAggressive(Pointer) == Object);
  });
}

/// Whether the floating-point \p V can be near any integer, and nothing else
/// looks at what makes it so.
bool InputTest::isAnyNumber(const Value &V, unsigned Depth) const {
  if (!V.getType()->isFloatingPointTy() || isa<Constant>(V) || !V.hasOneUse() ||
      Depth > MaxExpressionDepth)
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    return isInput(*Load);
  const auto *I = dyn_cast<Instruction>(&V);
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  bool KeepsRange = Call ? is_contained({Intrinsic::ceil, Intrinsic::floor,
                                         Intrinsic::round, Intrinsic::trunc,
                                         Intrinsic::rint, Intrinsic::fmuladd},
                                        Call->getIntrinsicID())
                         : isa<BinaryOperator, FPExtInst, FPTruncInst>(V) &&
                               I->getOpcode() != Instruction::FRem;
  return !I || (KeepsRange && any_of(I->operands(), [&](const Value *Operand) {
                  return isAnyNumber(*Operand, Depth + 1);
                }));
}

/// Whether the string that \p Reader looks at is an input of which nothing else
/// is asked, as `text[0] != 0` would.
static bool isOnlyReader(const CallBase &Reader) {
  const Value *Text = getUnderlyingObjectAggressive(Reader.getArgOperand(0));
  auto Inspects = [&](const Instruction &I) {
    return &I != &Reader && I.mayReadOrWriteMemory() && isLookedAt(I) &&
           !(isa<CallBase>(I) && copiesString(cast<CallBase>(I))) &&
           any_of(I.operands(), [&](const Value *Operand) {
             return Operand->getType()->isPointerTy() &&
                    getUnderlyingObjectAggressive(Operand) == Text;
           });
  };
  return isa<Argument, LoadInst>(Text) &&
         none_of(instructions(*Reader.getFunction()), Inspects);
}

/// Whether \p Call, whose body is not visible, can return any size.
bool InputTest::isAnyResult(const CallBase &Call) const {
  if (measuresString(Call) || parsesNumber(Call))
    return isOnlyReader(Call);
  if (isLibraryCall(Call))
    return lowestResult(Call).has_value();
  return !Call.onlyReadsMemory() ||
         none_of(Call.getCalledOperand()->users(), [&](const User *U) {
           const auto *Other = dyn_cast<CallBase>(U);
           return Other && Other != &Call &&
                  Other->getFunction() == Call.getFunction();
         });
}

bool InputTest::isChosen(const Value &V, unsigned Depth) const {
  if (isa<ConstantData>(V))
    return !isa<UndefValue>(V);
  if (Depth > 0 && isSize(&V))
    return false;
  if (isa<Argument>(V))
    return Depth == 0 || !V.getType()->isIntegerTy();
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I || isa<PHINode, AllocaInst>(I) || allocationBy(V) ||
      Depth > MaxExpressionDepth)
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(I))
    return isInput(*Load);
  if (IsForSize && isa<FPToSIInst, FPToUIInst>(I))
    return isAnyNumber(*I->getOperand(0), 0);
  auto IsChosen = [&](const Value *Part) { return isChosen(*Part, Depth + 1); };
  const auto *Call = dyn_cast<CallBase>(I);
  // The distance between two addresses is a size like any other.
  bool IsDistance = isa<PtrToIntInst, GetElementPtrInst>(I) ||
                    I->getOpcode() == Instruction::Sub ||
                    (isa<PossiblyExactOperator>(I) && I->isExact());
  if (!Call)
    return (!IsForSize || IsDistance) && all_of(I->operands(), IsChosen);

  bool IsOpaque =
      !F.workspace().definitionOf(*Call) && !isa<IntrinsicInst>(Call);
  if (IsForSize)
    return IsOpaque && isAnyResult(*Call);
  // A function that is given only sizes may be there to check them.
  auto Variable = make_filter_range(
      Call->args(), [](const Value *Arg) { return !isa<Constant>(Arg); });
  if (!Variable.empty() &&
      all_of(Variable, [&](const Value *Arg) { return isSize(Arg); }))
    return false;
  if (IsOpaque &&
      !(isLibraryCall(*Call) && Call->onlyAccessesInaccessibleMemory()))
    return true;
  return !Variable.empty() && all_of(Call->args(), IsChosen);
}

bool polycover::isChosenByInput(const Value &V, const PreparedFunction &F,
                                ArrayRef<const Value *> Sizes) {
  return InputTest(F, Sizes, is_contained(Sizes, &V)).isChosen(V, 0);
}

SmallVector<const Argument *> polycover::argumentsOf(const Value &V) {
  SmallSetVector<const Value *, 16> Parts;
  Parts.insert(&V);
  SmallVector<const Argument *> Found;
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    if (const auto *I = dyn_cast<Instruction>(Parts[Next]);
        I && !isa<LoadInst>(I))
      Parts.insert_range(I->operand_values());
    else if (isa<Argument>(Parts[Next]) &&
             Parts[Next]->getType()->isIntegerTy())
      Found.push_back(cast<Argument>(Parts[Next]));
  return Found;
}
