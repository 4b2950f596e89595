//===- Rewriter.cpp - Carries out a fill's plan in LLVM IR ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewriter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;
using namespace polycover;

/// The byte that \p Fill stores throughout, or null.
static Value *byteOf(Instruction &Fill) {
  if (auto *Set = dyn_cast<MemSetInst>(&Fill))
    return Set->getValue();
  if (auto *Store = dyn_cast<StoreInst>(&Fill))
    return isBytewiseValue(Store->getValueOperand(), Fill.getDataLayout());
  return ConstantInt::get(Type::getInt8Ty(Fill.getContext()), 0);
}

bool polycover::canRepeat(Instruction &Fill, uint64_t ElementSize) {
  if (Value *Byte = byteOf(Fill))
    return isa<Constant, Argument>(Byte);
  // Stores that tile whole elements are then aligned with them.
  Value *Stored = cast<StoreInst>(Fill).getValueOperand();
  return isa<Constant>(Stored) && Fill.getDataLayout().getTypeStoreSize(
                                      Stored->getType()) == ElementSize;
}

namespace {
class Rewriter {
public:
  Rewriter(const FillEdit &Edit, const StringMap<ParameterOrigin> &Parameters)
      : Edit(Edit), Fill(*Edit.Fill), Root(Edit.Root), Parameters(Parameters),
        Builder(Edit.At), Layout(Fill.getDataLayout()) {
    Builder.SetCurrentDebugLocation(Fill.getDebugLoc());
  }

  void rewriteWrite();
  void rewriteCalloc(CallInst &Calloc);

private:
  unsigned bitsFor(const Expression &E) const;
  Value *emit(const Expression &E, IntegerType *Wide);
  Value *emit(const Expression &E);
  Value *emitIndex(const Expression &E);
  Value *floorDivide(Value *Dividend, int64_t Divisor);
  Value *emitStays();
  Value *emitMalloc(CallInst &Calloc);
  Value *emitAllocation(CallInst &Calloc);
  void moveTo(BasicBlock::iterator Place);
  void enterIf(Value *Condition);
  void fillBoxes();
  void fillBox(const FillBox &Box);

  const FillEdit &Edit;
  Instruction &Fill;
  Value *Root;
  const StringMap<ParameterOrigin> &Parameters;
  IRBuilder<> Builder;
  const DataLayout &Layout;
};
} // namespace

/// A width in which neither \p E nor any part of it can overflow.
unsigned Rewriter::bitsFor(const Expression &E) const {
  if (E.Op == Expression::Constant)
    return APInt(64, E.Value, /*isSigned=*/true).getSignificantBits();
  if (E.Op == Expression::Parameter) {
    ParameterOrigin Origin = Parameters.at(E.Name);
    return Origin.Integer->getType()->getIntegerBitWidth() + !Origin.IsSigned;
  }
  unsigned Widest = 0, Sum = 0;
  for (const Expression &Operand : E.Operands) {
    unsigned Bits = bitsFor(Operand);
    Widest = std::max(Widest, Bits);
    Sum += Bits;
  }
  bool Carries = is_contained(
      {Expression::Add, Expression::Subtract, Expression::Remainder}, E.Op);
  return E.Op == Expression::Multiply ? Sum : Widest + Carries;
}

Value *Rewriter::floorDivide(Value *Dividend, int64_t Divisor) {
  if (isPowerOf2_64(Divisor))
    return Builder.CreateAShr(Dividend, Log2_64(Divisor));
  Value *By = ConstantInt::get(Dividend->getType(), Divisor);
  Value *Quotient = Builder.CreateSDiv(Dividend, By);
  Value *RoundedUp = Builder.CreateIsNeg(Builder.CreateSRem(Dividend, By));
  return Builder.CreateSub(Quotient,
                           Builder.CreateZExt(RoundedUp, Dividend->getType()));
}

Value *Rewriter::emit(const Expression &E, IntegerType *Wide) {
  SmallVector<Value *, 3> Of;
  for (const Expression &Operand : E.Operands)
    Of.push_back(emit(Operand, Wide));
  switch (E.Op) {
  case Expression::Constant:
    return ConstantInt::getSigned(Wide, E.Value);
  case Expression::Parameter: {
    // The program may never have used it, so it can be poison.
    ParameterOrigin Origin = Parameters.at(E.Name);
    return Builder.CreateIntCast(Builder.CreateFreeze(Origin.Integer), Wide,
                                 Origin.IsSigned);
  }
  case Expression::Add:
    return Builder.CreateNSWAdd(Of[0], Of[1]);
  case Expression::Subtract:
    return Builder.CreateNSWSub(Of[0], Of[1]);
  case Expression::Multiply:
    return Builder.CreateNSWMul(Of[0], Of[1]);
  case Expression::FloorDivide:
    return floorDivide(Of[0], E.Operands[1].Value);
  case Expression::Remainder:
    return Builder.CreateSub(
        Of[0],
        Builder.CreateMul(floorDivide(Of[0], E.Operands[1].Value), Of[1]));
  case Expression::Min:
    return Builder.CreateBinaryIntrinsic(Intrinsic::smin, Of[0], Of[1]);
  case Expression::Max:
    return Builder.CreateBinaryIntrinsic(Intrinsic::smax, Of[0], Of[1]);
  case Expression::Equal:
    return Builder.CreateICmpEQ(Of[0], Of[1]);
  case Expression::LessOrEqual:
    return Builder.CreateICmpSLE(Of[0], Of[1]);
  case Expression::And:
    return Builder.CreateAnd(Of[0], Of[1]);
  case Expression::Or:
    return Builder.CreateOr(Of[0], Of[1]);
  case Expression::Select:
    return Builder.CreateSelect(Of[0], Of[1], Of[2]);
  }
  llvm_unreachable("not a kind of expression");
}

Value *Rewriter::emit(const Expression &E) {
  return emit(E, Builder.getIntNTy(alignTo(bitsFor(E), 64)));
}

Value *Rewriter::emitIndex(const Expression &E) {
  return Builder.CreateTrunc(emit(E), Layout.getIndexType(Root->getType()));
}

void Rewriter::moveTo(BasicBlock::iterator Place) {
  Builder.SetInsertPoint(Place);
  Builder.SetCurrentDebugLocation(Fill.getDebugLoc());
}

void Rewriter::enterIf(Value *Condition) {
  moveTo(SplitBlockAndInsertIfThen(Condition, Builder.GetInsertPoint(),
                                   /*Unreachable=*/false)
             ->getIterator());
}

void Rewriter::fillBox(const FillBox &Box) {
  if (Box.When)
    enterIf(emit(*Box.When));
  SmallVector<Value *> Begins, Counts, InnerSizes;
  for (auto [Begin, End] : zip(Box.Begin, Box.End)) {
    Begins.push_back(emitIndex(Begin));
    Counts.push_back(emitIndex({Expression::Subtract, 0, "", {End, Begin}}));
  }
  for (const Expression &Size : Edit.InnerSizes)
    InnerSizes.push_back(emitIndex(Size));

  Value *Byte = byteOf(Fill);
  Value *Element = nullptr;
  for (auto [Dim, Begin] : enumerate(Begins)) {
    Value *Index = Begin;
    // One memset takes the place of the innermost loop.
    if (!Byte || Dim + 1 < Begins.size()) {
      auto [Body, Counter] = SplitBlockAndInsertSimpleForLoop(
          Counts[Dim], Builder.GetInsertPoint());
      moveTo(Body->getIterator());
      Index = Builder.CreateAdd(Begin, Counter);
    }
    Element = Dim == 0
                  ? Index
                  : Builder.CreateAdd(
                        Builder.CreateMul(Element, InnerSizes[Dim - 1]), Index);
  }
  Value *Size = ConstantInt::get(Element->getType(), Edit.ElementSize);
  Value *Start = Builder.CreatePtrAdd(Root, Builder.CreateMul(Element, Size));
  if (Byte)
    Builder.CreateMemSet(Start, Byte, Builder.CreateMul(Counts.back(), Size),
                         Align(1));
  else
    Builder.CreateAlignedStore(cast<StoreInst>(Fill).getValueOperand(), Start,
                               Align(1));
}

void Rewriter::fillBoxes() {
  Instruction *After = &*Builder.GetInsertPoint();
  for (const FillBox &Box : Edit.Plan.Boxes) {
    fillBox(Box);
    moveTo(After->getIterator());
  }
}

/// When the fill has to run as it is; null if never.
Value *Rewriter::emitStays() {
  Value *Stays = nullptr;
  for (const auto &Cause : {Edit.Plan.Condition, Edit.Unless})
    if (Cause)
      Stays = Stays ? Builder.CreateOr(Stays, emit(*Cause)) : emit(*Cause);
  return Stays;
}

void Rewriter::rewriteWrite() {
  Value *Stays = emitStays();
  if (Stays && !Edit.Plan.Boxes.empty())
    enterIf(Builder.CreateNot(Stays));
  fillBoxes();
  if (!Stays) {
    Fill.eraseFromParent();
    return;
  }
  moveTo(Fill.getIterator());
  enterIf(Stays);
  Fill.moveBefore(Builder.GetInsertPoint());
}

Value *Rewriter::emitMalloc(CallInst &Calloc) {
  // Where the size overflows, `calloc` fails, and so does the largest `malloc`.
  Value *Product = Builder.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow,
                                                 Calloc.getArgOperand(0),
                                                 Calloc.getArgOperand(1));
  Value *Bytes = Builder.CreateExtractValue(Product, 0);
  Value *Overflows = Builder.CreateExtractValue(Product, 1);
  Bytes = Builder.CreateSelect(
      Overflows, Constant::getAllOnesValue(Bytes->getType()), Bytes);
  TargetLibraryInfoImpl Library(Calloc.getModule()->getTargetTriple());
  TargetLibraryInfo Calls(Library);
  return llvm::emitMalloc(Bytes, Builder, Layout, &Calls);
}

/// Allocates in place of \p Calloc, and zeroes only the boxes.
Value *Rewriter::emitAllocation(CallInst &Calloc) {
  Root = emitMalloc(Calloc);
  if (!Edit.Plan.Boxes.empty()) {
    enterIf(Builder.CreateIsNotNull(Root));
    fillBoxes();
  }
  return Root;
}

void Rewriter::rewriteCalloc(CallInst &Calloc) {
  Value *Stays = emitStays();
  if (!Stays) {
    Calloc.replaceAllUsesWith(emitAllocation(Calloc));
    Root->takeName(&Calloc);
    Calloc.eraseFromParent();
    return;
  }
  // Fresh pages come zeroed, so `calloc` beats `malloc` and `memset`.
  Instruction *Then = nullptr, *Else = nullptr;
  SplitBlockAndInsertIfThenElse(Stays, Calloc.getIterator(), &Then, &Else);
  moveTo(Else->getIterator());
  Value *Malloc = emitAllocation(Calloc);
  moveTo(Calloc.getIterator());
  PHINode *Either = Builder.CreatePHI(Calloc.getType(), 2);
  Calloc.replaceAllUsesWith(Either);
  Calloc.moveBefore(Then->getIterator());
  Either->addIncoming(&Calloc, Then->getParent());
  Either->addIncoming(Malloc, Else->getParent());
  Either->takeName(&Calloc);
}

void polycover::rewrite(const FillEdit &Edit,
                        const StringMap<ParameterOrigin> &Parameters) {
  Rewriter Writer(Edit, Parameters);
  if (isa<StoreInst, MemSetInst>(Edit.Fill))
    Writer.rewriteWrite();
  else
    Writer.rewriteCalloc(cast<CallInst>(*Edit.Fill));
}
