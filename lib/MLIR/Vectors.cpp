//===- Vectors.cpp - Vector accesses and masks ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

Exprs Interpreter::shapeOf(VectorType Type) {
  Exprs Shape;
  for (auto [Size, IsScalable] : zip(Type.getShape(), Type.getScalableDims()))
    Shape.push_back(IsScalable ? vectorScale() * Size : Size);
  return Shape;
}

Expr Interpreter::vectorScale() {
  if (VectorScale.isLost())
    VectorScale = makeParameter({}, -1, {1, Span::Infinity});
  return VectorScale;
}

/// Whether \p Mask, and that of a `vector.mask` around the current operation,
/// are set in \p Lanes.
Expr Interpreter::maskAt(Value Mask, ArrayRef<Expr> Lanes) {
  auto Masking = dyn_cast<vector::MaskOp>(Current->getParentOp());
  Expr IsSet = 1;
  for (Value Each : {Mask, Masking ? Value(Masking.getMask()) : Value()}) {
    if (!Each)
      continue;
    Exprs Position(Lanes);
    Position.resize(cast<VectorType>(Each.getType()).getRank());
    IsSet = both(IsSet, isNonNegative(fillSlots(number(Each), Position) - 1));
  }
  return IsSet;
}

void Interpreter::finishAccess(Value Buffer, const Event &Touch) {
  Here = Around;
  if (Touch.Kind == AccessKind::Read) {
    read(shaped(Buffer), Touch);
    return bindData(Current->getResult(0));
  }
  Shaped After = update(shaped(Buffer), Touch);
  if (Current->getNumResults() == 1)
    bind(Current->getResult(0), After);
}

/// The vectorizer reads each output, whether it needs it or not.
static bool isLeftByVectorizer(VectorTransferOpInterface Read) {
  Operation *Parent = Read->getParentOp();
  return (isa<vector::MaskOp>(Parent) ? Parent : Read.getOperation())
             ->use_empty() &&
         any_of(Read.getBase().getUsers(), IsaPred<vector::TransferWriteOp>);
}

void Interpreter::visitTransfer(VectorTransferOpInterface Op) {
  bool Reads = isa<vector::TransferReadOp>(Op);
  if (Reads && isLeftByVectorizer(Op))
    return bindData(Op->getResult(0));

  Exprs Subscripts = numbers(Op.getIndices()), Sizes = sizesOf(Op.getBase());
  Exprs Shape = shapeOf(Op.getVectorType());
  // The mask is in the order of the buffer's dimensions.
  Exprs Lanes;
  Expr Fits = 1;
  for (auto [Dim, Subscript] : enumerate(Subscripts)) {
    std::optional<unsigned> Position = Op.getPermutationMap().getResultPosition(
        getAffineDimExpr(Dim, Op.getContext()));
    if (!Position)
      continue;
    Lanes.push_back(Out.addLane(Here, Shape[*Position]));
    Subscript = Subscript + Lanes.back();
    if (!Op.isDimInBounds(*Position))
      Fits = both(Fits, isLess(Subscript, Sizes[Dim]));
  }
  Here = Out.guard(Out.guard(Here, Fits), maskAt(Op.getMask(), Lanes));
  finishAccess(
      Op.getBase(),
      makeEvent(Reads ? AccessKind::Read : AccessKind::Write, Subscripts));
}

/// The lanes of \p Vector run along the last dimensions of \p Buffer.
void Interpreter::accessLanes(AccessKind Kind, Value Buffer, Exprs Start,
                              Value Vector, Value Mask) {
  Exprs Lanes;
  if (!isa<VectorType>(cast<ShapedType>(Buffer.getType()).getElementType()))
    Lanes = Out.addLanes(Here, shapeOf(cast<VectorType>(Vector.getType())));
  for (auto [Subscript, Lane] : zip(reverse(Start), reverse(Lanes)))
    Subscript = Subscript + Lane;
  Here = Out.guard(Here, maskAt(Mask, Lanes));
  finishAccess(Buffer, makeEvent(Kind, Start));
}

/// The vectorizer lets an offset run on into later rows.
void Interpreter::accessScattered(AccessKind Kind, Value Buffer, Exprs Start,
                                  Value Offsets, Value Mask) {
  Exprs Lanes =
      Out.addLanes(Here, shapeOf(cast<VectorType>(Offsets.getType())));
  Exprs Sizes = sizesOf(Buffer);
  if (!Start.empty())
    for (auto [Subscript, Step] :
         zip(Start, delinearize(std::exchange(Start.back(), 0) +
                                    fillSlots(number(Offsets), Lanes),
                                Sizes)))
      Subscript = Subscript + Step;
  Here = Out.guard(Here, maskAt(Mask, Lanes));
  finishAccess(Buffer, makeEvent(Kind, Start));
}

/// As many elements as \p Mask has bits set.
void Interpreter::accessCompressed(AccessKind Kind, Value Buffer, Exprs Start,
                                   Value Mask) {
  Exprs Shape = shapeOf(cast<VectorType>(Mask.getType()));
  Expr Count = Expr::lost();
  if (Shape.size() == 1 && Shape[0].span().High <= 64) {
    Count = 0;
    for (int64_t Lane : seq(Shape[0].constant()))
      Count = Count + fillSlots(number(Mask), {Lane});
  }
  if (auto Prefix = Mask.getDefiningOp<vector::CreateMaskOp>())
    if (Shape.size() == 1)
      Count = number(Prefix.getOperand(0));
  Expr Lane = Out.addLane(Here, productOf(Shape));
  if (!Start.empty())
    Start.back() = Start.back() + Lane;
  Here = Out.guard(Here, isLess(Lane, Count));
  finishAccess(Buffer, makeEvent(Kind, Start));
}

/// Integer vectors, which serve as masks and offsets.
bool Interpreter::visitVectorValue(Operation *Op) {
  if (Op->getNumResults() != 1 || !widthOf(Op->getResult(0).getType()))
    return false;
  Value Result = Op->getResult(0);
  auto Type = dyn_cast<VectorType>(Result.getType());
  Exprs Slots = Out.Atoms.slots(Type ? Type.getRank() : 0);
  auto Below = [&](ArrayRef<Expr> Ends) {
    Expr Mask = 1;
    for (auto [Dim, End] : enumerate(Ends))
      Mask = both(Mask, isLess(Slots.empty() ? 0 : Slots[Dim], End));
    return Mask;
  };
  auto At = [&](Value Vector, ArrayRef<Expr> Position) {
    return fillSlots(number(Vector), Position);
  };
  std::optional<Expr> Lanes =
      llvm::TypeSwitch<Operation *, std::optional<Expr>>(Op)
          .Case([&](vector::CreateMaskOp) {
            return Below(numbers(Op->getOperands()));
          })
          .Case([&](vector::ConstantMaskOp Mask) {
            Exprs Ends(Mask.getMaskDimSizes());
            for (auto [End, IsScalable] : zip(Ends, Type.getScalableDims()))
              End = IsScalable ? End * vectorScale() : End;
            return Below(Ends);
          })
          .Case([&](vector::StepOp) { return Slots[0]; })
          .Case([&](vector::VectorScaleOp) { return vectorScale(); })
          .Case([&](vector::BroadcastOp Broadcast) {
            auto From = dyn_cast<VectorType>(Broadcast.getSourceType());
            Exprs Position(
                ArrayRef<Expr>(Slots).take_back(From ? From.getRank() : 0));
            for (auto [Dim, Each] : enumerate(Position))
              if (shapeOf(From)[Dim].is(1))
                Each = 0;
            return At(Broadcast.getSource(), Position);
          })
          .Case([&](vector::TransposeOp Transpose) {
            return At(Transpose.getVector(),
                      applyPermutation(
                          ArrayRef(Slots),
                          invertPermutationVector(Transpose.getPermutation())));
          })
          .Case([&](vector::ShapeCastOp Cast) {
            return At(Cast.getSource(),
                      delinearize(linearize(Slots, shapeOf(Type)),
                                  shapeOf(Cast.getSourceVectorType())));
          })
          .Case([&](vector::ExtractOp Extract) {
            Exprs Position = numbers(Extract.getMixedPosition());
            append_range(Position, Slots);
            Position.resize(Extract.getSourceVectorType().getRank());
            // Data in one lane is no different from other data.
            Expr Lane = At(Extract.getSource(), Position);
            return !Type && Lane.has(HasLaneData) ? Expr::lost() : Lane;
          })
          .Case([&](vector::ExtractStridedSliceOp Slice) {
            Exprs Position = Slots;
            for (auto [Each, Offset] : zip(Position, Slice.getOffsets()))
              Each = Each + cast<IntegerAttr>(Offset).getInt();
            return At(Slice.getSource(), Position);
          })
          .Case([&](vector::InsertOp Insert) {
            Exprs Position = numbers(Insert.getMixedPosition());
            Expr Hits = 1;
            for (auto [Slot, Each] : zip(Slots, Position))
              Hits = both(Hits, isEqual(Slot, Each));
            return select(Hits,
                          At(Insert.getValueToStore(),
                             ArrayRef(Slots).drop_front(Position.size())),
                          number(Insert.getDest()));
          })
          .Case([&](vector::FromElementsOp) {
            Exprs Elements = numbers(Op->getOperands());
            Expr Position = linearize(Slots, shapeOf(Type));
            Expr Lane = Elements.back();
            for (int64_t Index : reverse(seq(Elements.size() - 1)))
              Lane = select(isLess(Index, Position), Lane, Elements[Index]);
            return Lane;
          })
          .Default(std::nullopt);
  if (Lanes)
    bind(Result, *Lanes);
  return Lanes.has_value();
}

bool Interpreter::visitVector(Operation *Op) {
  if (!isa_and_present<vector::VectorDialect>(Op->getDialect()))
    return false;
  constexpr AccessKind Read = AccessKind::Read, Write = AccessKind::Write;
  bool Known = true;
  llvm::TypeSwitch<Operation *>(Op)
      .Case<vector::TransferReadOp, vector::TransferWriteOp>(
          [&](auto Transfer) { visitTransfer(Transfer); })
      .Case([&](vector::MaskOp Mask) {
        Bindings Results = visitBlock(*Mask.getMaskBlock());
        for (auto [Result, Known] : zip(Op->getResults(), Results))
          if (isBuffer(Result.getType()))
            bind(Result, Known);
          else
            bindData(Result);
      })
      .Case([&](vector::LoadOp Load) {
        accessLanes(Read, Load.getBase(), numbers(Load.getIndices()), Load, {});
      })
      .Case([&](vector::StoreOp Store) {
        accessLanes(Write, Store.getBase(), numbers(Store.getIndices()),
                    Store.getValueToStore(), {});
      })
      .Case([&](vector::MaskedLoadOp Load) {
        accessLanes(Read, Load.getBase(), numbers(Load.getIndices()), Load,
                    Load.getMask());
      })
      .Case([&](vector::MaskedStoreOp Store) {
        accessLanes(Write, Store.getBase(), numbers(Store.getIndices()),
                    Store.getValueToStore(), Store.getMask());
      })
      .Case<vector::GatherOp, vector::ScatterOp>([&](auto Each) {
        accessScattered(isa<vector::GatherOp>(Op) ? Read : Write,
                        Each.getBase(), numbers(Each.getOffsets()),
                        Each.getIndices(), Each.getMask());
      })
      .Case<vector::ExpandLoadOp, vector::CompressStoreOp>([&](auto Each) {
        accessCompressed(isa<vector::ExpandLoadOp>(Op) ? Read : Write,
                         Each.getBase(), numbers(Each.getIndices()),
                         Each.getMask());
      })
      .Default([&](auto) { Known = visitVectorValue(Op); });
  return Known;
}

} // namespace polycover::tracing
