//===- Tensors.cpp - Operations on tensor values --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

Version &Interpreter::makeVersion(const Choice &From, const Scope *Where) {
  Version &New = Out.AllVersions.emplace_back();
  New.Parent = From.State;
  New.Depth = From.State ? From.State->Depth + 1 : 0;
  New.Age = Out.AllVersions.size();
  New.Through = From.Through;
  New.Where = Where;
  New.Tick = ++Tick;
  From.Through->Storage->Versions.push_back(&New);
  return New;
}

static bool goesThrough(const View *Inner, const View &Outer) {
  for (; Inner; Inner = Inner->Parent)
    if (isSameView(Inner, &Outer))
      return true;
  return false;
}

/// \p Target with the writes to \p Piece, if that was taken from \p Place in it
/// and has been written only there.
std::optional<Choice> Interpreter::putBack(const Choice &Piece,
                                           const Choice &Target,
                                           const View &Place) {
  if (Piece.When != Target.When || !isSameView(Piece.Through, &Place))
    return std::nullopt;
  if (Piece.State == Target.State)
    return Target;
  const Version *Base = commonAncestor(Piece.State, Target.State);
  bool StaysInside = Piece.State != Base;
  int64_t FirstTick = Tick;
  forEachVersion(Piece.State, Base, [&](const Version &Each) {
    StaysInside &= goesThrough(Each.Through, Place);
    FirstTick = std::min(FirstTick, Each.Tick);
  });
  if (!StaysInside)
    return std::nullopt;

  bool HasMovedOn = Base != Target.State;
  Version &New = makeVersion(
      {1, Target.Through, HasMovedOn ? Target.State : Piece.State}, Here);
  // Nothing is written here, so it is as old as the later of its parts.
  const Version *Later =
      Piece.State->Tick > Target.State->Tick ? Piece.State : Target.State;
  if (Later->Where == Here)
    New.Tick = Later->Tick;
  if (HasMovedOn) {
    // The piece brings back what it was taken from. And its writes take effect
    // only now, so those of the target that came later do not hide them.
    New.Merges.push_back({Piece.State, Base});
    Base->StaysVisible = true;
    if (Target.State->Tick > FirstTick)
      forEachVersion(&New, Base, [&](const Version &Each) {
        Each.StaysVisible |= &Each != &New;
      });
  }
  return Choice{Target.When, Target.Through, &New};
}

Shaped Interpreter::insertSlice(Value Source, const Shaped &Target,
                                OffsetSizeAndStrideOpInterface Op) {
  Shaped Piece = shaped(Source), Places = slice(Target, Op, Source), Result;
  if (Piece.size() == Target.size())
    for (auto [Part, Whole, Place] : zip_equal(Piece, Target, Places))
      if (std::optional<Choice> Back = putBack(Part, Whole, *Place.Through))
        Result.push_back(*Back);
  if (Result.size() == Target.size())
    return Result;

  Result = copy(Source, Places);
  for (auto [After, Before] : zip_equal(Result, Target)) {
    After.Through = Before.Through;
    After.State = &makeVersion(After, Here);
  }
  return Result;
}

/// Whether all that happens to \p Tensor is to be overwritten.
static bool isOnlyOverwritten(Value Tensor) {
  return all_of(Tensor.getUses(), [](OpOperand &Use) {
    Operation *User = Use.getOwner();
    if (auto Structured = dyn_cast<linalg::LinalgOp>(User))
      return !Structured.payloadUsesValueFromOperand(&Use);
    return isa<tensor::DimOp>(User) ||
           (isa<vector::TransferWriteOp>(User) && Use.getOperandNumber() == 1);
  });
}

void Interpreter::visitPad(tensor::PadOp Op) {
  // Padding an operation also pads its output, which is not written yet.
  if (!Op->use_empty() && isOnlyOverwritten(Op))
    keepVisible(shaped(Op.getSource()));
  else
    readAll(Op.getSource());
  Exprs Sizes = sizesOf(Op.getSource());
  for (auto [Size, Low, High] : zip_equal(Sizes, numbers(Op.getMixedLowPad()),
                                          numbers(Op.getMixedHighPad())))
    Size = Size + Low + High;
  visitUnknownRegion(Op.getRegion());
  bindForeign(Op, Sizes);
}

/// What has been written to \p Tensor may be used, but it is not read here.
void Interpreter::keepVisible(const Shaped &Tensor) {
  for (const Choice &Each : Tensor)
    Each.State->StaysVisible = true;
  if (Goal == Purpose::Transform)
    mayRead(Tensor);
}

/// Binds a tensor that is fully written, and that has \p Sizes.
void Interpreter::bindForeign(Value Result, const Exprs &Sizes) {
  Exprs Typed =
      sizesFrom(Result.getType(), [&](unsigned Dim) { return Sizes[Dim]; });
  for (auto [Mine, Theirs] : zip(Typed, Sizes))
    assumeEqual(Mine, Theirs);
  bind(Result, makeForeign(Result, Typed));
}

void Interpreter::visitConcat(tensor::ConcatOp Op) {
  Exprs Sizes;
  for (Value Input : Op.getInputs()) {
    readAll(Input);
    Exprs Part = sizesOf(Input);
    for (auto [Dim, Size] : enumerate(Sizes))
      if (Dim == Op.getDim())
        Size = Size + Part[Dim];
      else
        assumeEqual(Size, Part[Dim]);
    if (Sizes.empty())
      Sizes = Part;
  }
  bindForeign(Op, Sizes);
}

void Interpreter::visitGenerate(tensor::GenerateOp Op) {
  Exprs Sizes = sizesFrom(Op.getType(), Op.getDynamicExtents());
  for (auto [Argument, Size] : zip_equal(Op.getBody().getArguments(), Sizes))
    openRange(Argument, 0, Size, 1, LoopKind::Sequential);
  for (const Binding &Yielded : visitBlock(Op.getBody().front()))
    loseTrack(Yielded.Choices);
  Here = Around;
  bindForeign(Op, Sizes);
}

/// A sparse tensor starts as zeros.
static bool isSparse(Type Tensor) {
  Attribute Encoding = cast<RankedTensorType>(Tensor).getEncoding();
  return Encoding && Encoding.getDialect().getNamespace() == "sparse_tensor";
}

bool Interpreter::visitTensor(Operation *Op) {
  bool Known = true;
  llvm::TypeSwitch<Operation *>(Op)
      .Case<tensor::EmptyOp, tensor::SplatOp>([&](auto New) {
        Exprs Sizes = sizesFrom(New.getType(), New.getDynamicSizes());
        if (isa<tensor::SplatOp>(Op) || isSparse(New.getType()))
          return bindForeign(New, Sizes);
        allocate(New, Sizes);
      })
      .Case([&](tensor::InsertSliceOp Insert) {
        bind(Insert,
             insertSlice(Insert.getSource(), shaped(Insert.getDest()), Insert));
      })
      .Case([&](tensor::ExtractOp Extract) {
        visitLoad(Extract.getTensor(), numbers(Extract.getIndices()), Extract);
      })
      .Case([&](tensor::InsertOp Insert) {
        loseTrack(lookup(Insert.getScalar()).Choices);
        bind(Insert,
             write(shaped(Insert.getDest()), numbers(Insert.getIndices())));
      })
      .Case([&](tensor::PadOp Pad) { visitPad(Pad); })
      .Case([&](tensor::ConcatOp Concat) { visitConcat(Concat); })
      .Case([&](tensor::GenerateOp Generate) { visitGenerate(Generate); })
      .Case([&](bufferization::AllocTensorOp Alloc) {
        if (Value Source = Alloc.getCopy())
          return bind(Alloc, shaped(Source));
        Exprs Sizes = sizesFrom(Alloc.getType(), Alloc.getDynamicSizes());
        if (isSparse(Alloc.getType()))
          return bindForeign(Alloc, Sizes);
        allocate(Alloc, Sizes);
      })
      .Case([&](bufferization::MaterializeInDestinationOp Move) {
        Shaped Source = shaped(Move.getSource()), Dest = shaped(Move.getDest());
        std::optional<Choice> Back;
        if (Source.size() == 1 && Dest.size() == 1 && Dest[0].State)
          Back = putBack(Source[0], Dest[0], *Dest[0].Through);
        Shaped After = Back ? Shaped{*Back} : copy(Move.getSource(), Dest);
        if (Op->getNumResults() == 1)
          bind(Op->getResult(0), After);
      })
      .Case([&](bufferization::ToTensorOp Convert) {
        if (!isa<RankedTensorType>(Convert.getType()) ||
            !isa<MemRefType>(Convert.getBuffer().getType()))
          return visitUnknown(Op);
        Shaped Source = shaped(Convert.getBuffer());
        mayRead(Source);
        escape(Source, AccessKind::Read);
        if (Convert.getWritable())
          mayWrite(Source);
        bindForeign(Convert, sizesOf(Convert.getBuffer()));
      })
      .Case([&](bufferization::ToBufferOp Convert) {
        if (!isa<RankedTensorType>(Convert.getTensor().getType()) ||
            !isa<MemRefType>(Convert.getType()))
          return visitUnknown(Op);
        Shaped Source = shaped(Convert.getTensor());
        if (Convert.getReadOnly())
          mayRead(Source);
        else
          loseTrack(Source);
        bindForeign(Convert, sizesOf(Convert.getTensor()));
      })
      .Default([&](auto) { Known = false; });
  return Known;
}

} // namespace polycover::tracing
