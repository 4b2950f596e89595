//===- Triage.cpp - What can be told without evaluating anything ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Triage.h"
#include "Callers.h"
#include "Inliner.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

/// How many calls may lie between a variable and the allocation that it gets.
static constexpr unsigned MaxAllocatorDepth = 4;

const BasicBlock *polycover::birthOf(const Root &Array, const ArrayUses &Uses,
                                     const PreparedFunction &F) {
  SmallVector<const Instruction *> Starts;
  if (isa<AllocaInst>(Array.Pointer))
    for (const User *U : Array.Pointer->users())
      if (match(U, m_Intrinsic<Intrinsic::lifetime_start>()))
        Starts.push_back(cast<Instruction>(U));
  if (Starts.size() == 1 && all_of(Uses.Touches, [&](const Touch &Each) {
        return !Uses.Pointers.contains(Each.Pointer) ||
               F.dominators().dominates(Starts[0], Each.At);
      }))
    return Starts[0]->getParent();
  const auto *Made = dyn_cast<Instruction>(Array.Pointer);
  return Made ? Made->getParent() : &F.function().getEntryBlock();
}

bool polycover::hasExtent(const FunctionImport &Shared, const Root &Array) {
  const std::string &Name = Array.Declared.Name;
  return Array.Declared.Bytes || !Shared.Sizes.extentOf(Name).empty() ||
         !Shared.Sizes.regionOf(Name).is_null();
}

bool polycover::needsCells(const FunctionImport &Shared, const Root &Array,
                           const ArrayUses &Uses) {
  if (hasExtent(Shared, Array))
    return true;
  // Without an extent, all that can be found is a fill that is overwritten.
  auto IsWrite = [](const Touch &Each) {
    return Each.Kind == AccessKind::Write && Each.Pointer;
  };
  constexpr uint64_t LargestNumber = 16;
  return Shared.Options.Enabled.DeadWrites &&
         Array.Declared.ElementSize <= LargestNumber &&
         count_if(Uses.Touches, IsWrite) > 1 &&
         any_of(Uses.Touches, [&](const Touch &Each) {
           return Each.IsFill && (isa<CallBase>(Each.At) ||
                                  Shared.Graph.loopOf(Each.At->getParent()));
         });
}

/// The bytes that \p Each touches, if they are constant.
static std::optional<ByteRange> constantBytes(const Touch &Each,
                                              const Root &Array) {
  int64_t Offset = 0;
  if (!Each.Pointer || !Each.Bytes || !Each.Bytes->Factors.empty() ||
      Each.Mask ||
      GetPointerBaseWithConstantOffset(
          Each.Pointer, Offset, Each.At->getDataLayout()) != Array.Pointer ||
      Offset < 0)
    return std::nullopt;
  return ByteRange{uint64_t(Offset),
                   SaturatingAdd<uint64_t>(Offset, Each.Bytes->Scale)};
}

bool polycover::mayShowFault(const FunctionImport &Shared, const Root &Array,
                             const ArrayUses &Uses) {
  const Storage &Declared = Array.Declared;
  const BasicBlock *Birth = birthOf(Array, Uses, Shared.F);
  std::optional<uint64_t> Size;
  if (Declared.Bytes && Declared.Bytes->Factors.empty())
    Size = Declared.Bytes->Scale;

  // Writes that may reach all of the array leave nothing that is surely missed.
  SmallVector<const Instruction *> Blankets;
  for (const Touch &Each : Uses.Touches) {
    std::optional<ByteRange> Bytes = constantBytes(Each, Array);
    if (Each.Kind == AccessKind::Write &&
        (!Each.Pointer || !Each.Bytes ||
         (Bytes && Bytes->Begin == 0 && Bytes->End == Size)))
      Blankets.push_back(Each.At);
  }
  auto IsCoveredAt = [&](const Instruction *At) {
    return !Declared.IsFresh || Declared.IsZeroed ||
           any_of(ArrayRef(Blankets).take_front(8),
                  [&](const Instruction *Write) {
                    return At && Shared.F.dominators().dominates(Write, At);
                  });
  };
  auto IsGap = [&](const Use *U) {
    return !IsCoveredAt(cast<Instruction>(U->getUser()));
  };
  if (any_of(concat<const Use *const>(Uses.Returns, Uses.Shows), IsGap) ||
      (Declared.Kind == StorageKind::Heap && any_of(Uses.Stores, IsGap)) ||
      (isa<Argument>(Array.Pointer) && Declared.IsFresh))
    return true;

  // A compile has no time to find out what the callers pass.
  bool IsUpToCallers =
      Shared.OnlyFaults && Size && hasKnownCallers(Shared.F.original());
  return any_of(Uses.Touches, [&](const Touch &Each) {
    if (!Each.Pointer || !Each.Bytes ||
        (!Each.Doubt.empty() && !isa<LoadInst>(Each.At)) ||
        Shared.Graph.isDoomed(Each.At->getParent()))
      return false;
    std::optional<ByteRange> Bytes = constantBytes(Each, Array);
    if (Bytes && Size && Bytes->End <= *Size &&
        (Each.Kind == AccessKind::Write || IsCoveredAt(Each.At)))
      return false;
    Complexity::Inputs Deciding =
        Shared.Tangle.inputsOf(*Each.Pointer, Each.At->getParent(), Birth);
    return !Deciding.HasData && !(IsUpToCallers && Deciding.HasArguments);
  });
}

Promise polycover::promiseOf(const FunctionImport &Shared, const Root &Array,
                             const ArrayUses &Uses) {
  const BasicBlock *Birth = birthOf(Array, Uses, Shared.F);
  bool IsFilled = false, IsRegular = true;
  for (const Touch &Each : Uses.Touches) {
    if (Each.Kind != AccessKind::Write ||
        Shared.Graph.isDoomed(Each.At->getParent()))
      continue;
    IsFilled |= Shared.Graph.loopOf(Each.At->getParent()) ||
                (Each.Bytes && !Each.Bytes->Factors.empty());
    IsRegular &=
        Each.Pointer &&
        !Shared.Tangle.inputsOf(*Each.Pointer, Each.At->getParent(), Birth)
             .HasData;
  }
  const std::optional<Product> &Bytes = Array.Declared.Bytes;
  bool IsSizedByData =
      Bytes && any_of(Bytes->Factors, [&](const Value *Factor) {
        return Shared.Tangle.dependsOnData(*Factor);
      });
  if (!Shared.Tangle.isAmple() && (!IsRegular || IsSizedByData))
    return Promise::None;
  return IsFilled && IsRegular && !IsSizedByData &&
                 !(Bytes && Bytes->Factors.empty())
             ? Promise::Kernel
             : Promise::Some;
}

std::string polycover::hopelessBecause(const FunctionImport &Shared,
                                       const Root &Array,
                                       const ArrayUses &Uses) {
  // A small function may still be partial where the vague writes do not run.
  if (Shared.Tangle.isAmple() || Array.Declared.IsZeroed ||
      !Array.Declared.Bytes)
    return "";
  std::string Doubt;
  for (const Touch &Each : Uses.Touches) {
    if (Each.Kind != AccessKind::Write)
      continue;
    if (Each.Doubt.empty())
      return "";
    if (Doubt.empty() && !Each.Pointer)
      Doubt = Each.Doubt;
  }
  return Doubt.empty() || mayShowFault(Shared, Array, Uses) ? "" : Doubt;
}

static bool holdsArray(Type *Ty) {
  if (const auto *Struct = dyn_cast<StructType>(Ty))
    return Struct->getNumElements() == 1 &&
           holdsArray(Struct->getElementType(0));
  return Ty->isArrayTy();
}

static bool allocates(const Instruction &I, unsigned Depth,
                      SmallPtrSetImpl<const Function *> &Seen) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Callee->isIntrinsic())
    return false;
  if (Callee->isDeclaration())
    return allocationBy(I) || isCallTo(*Call, "posix_memalign");
  bool CanPassMemoryOut =
      Call->getType()->isPointerTy() || Call->getType()->isAggregateType() ||
      Call->hasStructRetAttr() || any_of(Call->args(), IsaPred<AllocaInst>);
  return CanPassMemoryOut && Depth < MaxAllocatorDepth && isSimple(*Callee) &&
         Seen.insert(Callee).second &&
         any_of(
             instructions(*Callee),
             [&](const Instruction &Inner) {
               return allocates(Inner, Depth + 1, Seen);
             });
}

bool polycover::mayHaveExtents(const Function &F, Workspace &Space) {
  for (const Argument &Arg : F.args()) {
    if (Space.declarators().elementsOf(Arg))
      return true;
    Type *Pointee = Arg.getPointeeInMemoryValueType();
    if (Pointee
            ? holdsArray(Pointee)
            : Arg.getDereferenceableBytes() && describeStorage(Arg)->IsArray &&
                  describeStorage(Arg)->Bytes)
      return true;
  }
  SmallPtrSet<const Function *, 16> Seen;
  return any_of(instructions(F), [&](const Instruction &I) {
    if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
      return Alloca->isArrayAllocation() ||
             holdsArray(Alloca->getAllocatedType());
    return allocates(I, 0, Seen) ||
           any_of(I.operands(), [](const Value *Operand) {
             const auto *G =
                 isa<GlobalVariable, ConstantExpr>(Operand)
                     ? dyn_cast<GlobalVariable>(getUnderlyingObject(Operand))
                     : nullptr;
             return G && holdsArray(G->getValueType()) &&
                    !(G->hasPrivateLinkage() && G->isConstant());
           });
  });
}
