//===- Linalg.cpp - Structured operations ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

/// Whether \p Op's body does more than compute.
static bool touchesMemory(linalg::LinalgOp Op) {
  return Op.getBlock()
      ->walk([](Operation *Inner) {
        return any_of(Inner->getOperandTypes(), isBuffer) ||
                       !isMemoryEffectFree(Inner)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

static Value withoutCasts(Value Number) {
  while (auto Cast = Number.getDefiningOp<CastOpInterface>()) {
    if (Cast->getNumOperands() != 1)
      break;
    Number = Cast->getOperand(0);
  }
  return Number;
}

/// C, A and B, if \p Sum is C + A * B.
static std::optional<std::array<Value, 3>> matchUpdate(Value Sum) {
  Operation *Add = Sum.getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp>(Add))
    return std::nullopt;
  for (unsigned Side : {0, 1})
    if (Operation *Multiply =
            withoutCasts(Add->getOperand(Side)).getDefiningOp();
        isa_and_present<arith::MulFOp, arith::MulIOp>(Multiply))
      return {{Add->getOperand(1 - Side), withoutCasts(Multiply->getOperand(0)),
               withoutCasts(Multiply->getOperand(1))}};
  return std::nullopt;
}

/// Notes a store that may be the update of a matrix product.
void Interpreter::noteUpdate(Value Stored, Value Target,
                             const Exprs &Subscripts) {
  auto Terms = matchUpdate(Stored);
  if (!Terms || OutermostCall)
    return;
  SmallVector<Update::Operand, 3> Loaded;
  for (Value Term : *Terms) {
    Operation *Load = Term.getDefiningOp();
    if (!isa_and_present<memref::LoadOp, affine::AffineLoadOp>(Load))
      return;
    Shaped Source = shaped(Load->getOperand(0));
    if (Source.size() != 1)
      return;
    Exprs Indices = numbers(Load->getOperands().drop_front());
    if (auto Affine = dyn_cast<affine::AffineLoadOp>(Load))
      Indices = evaluate(Affine.getAffineMap(), Indices);
    Loaded.push_back({Source[0].Through, Indices});
  }
  Shaped Choices = shaped(Target);
  if (Choices.size() == 1 && Loaded[0].Subscripts == Subscripts &&
      isSameView(Choices[0].Through, Loaded[0].Through))
    Out.Updates.push_back({Current, Here, Loaded[0], Loaded[1], Loaded[2]});
}

/// All operand dimensions that a loop runs along have its size.
Exprs Interpreter::loopSizesOf(linalg::LinalgOp Op, ArrayRef<Exprs> Shapes,
                               ArrayRef<AffineMap> Maps) {
  auto ForEachSize = [&](llvm::function_ref<void(Expr &, const Expr &)> Visit,
                         Exprs &Sizes) {
    for (auto [Shape, Map] : zip_equal(Shapes, Maps))
      for (auto [Size, Subscript] : zip(Shape, Map.getResults()))
        if (auto Loop = dyn_cast<AffineDimExpr>(Subscript))
          Visit(Sizes[Loop.getPosition()], Size);
  };
  auto Merit = [](const Expr &Size) {
    return Size.isLost() ? 0 : Size.has(HasUnknown) ? 1 : 2 + Size.isConstant();
  };
  Exprs Sizes(Op.getNumLoops(), Expr::lost());
  ForEachSize(
      [&](Expr &Best, const Expr &Size) {
        if (Merit(Size) > Merit(Best))
          Best = Size;
      },
      Sizes);
  ForEachSize([&](Expr &Best, const Expr &Size) { assumeEqual(Best, Size); },
              Sizes);
  return Sizes;
}

/// \p Inner with the bounds that an operand of \p Shape gives to the loops. The
/// sizes agree, and this keeps other buffers' sizes out of its accesses.
const Scope *Interpreter::withOwnSizes(const Scope *Inner,
                                       ArrayRef<Expr> Counters,
                                       ArrayRef<Expr> Shape, AffineMap Map) {
  if (Inner == Around)
    return Inner;
  const Scope *Parent = withOwnSizes(Inner->Parent, Counters, Shape, Map);
  Expr Counter(*Inner->Counter), Bound = Inner->Bounds[1];
  for (auto [Size, Subscript] : zip(Shape, Map.getResults()))
    if (auto Loop = dyn_cast<AffineDimExpr>(Subscript))
      if (Counters[Loop.getPosition()] == Counter &&
          !(Bound + Counter).isConstant())
        Bound = Size - 1 - Counter;
  if (Parent == Inner->Parent && Bound == Inner->Bounds[1])
    return Inner;
  Scope &Own = Out.AllScopes.emplace_back(*Inner);
  Own.Parent = Parent;
  Own.Bounds[1] = Bound;
  return &Own;
}

void Interpreter::visitPayload(linalg::LinalgOp Op, const Exprs &Counters) {
  SaveAndRestore<Exprs> Indices(LinalgIndices, Counters);
  for (BlockArgument Argument : Op.getBlock()->getArguments())
    bindData(Argument);
  for (OpOperand *Operand : Op.getOpOperandsMatchingBBargs())
    if (Op.isScalar(Operand))
      bind(Op.getMatchingBlockArgument(Operand), lookup(Operand->get()));
  for (const Binding &Yielded : visitBlock(*Op.getBlock()))
    loseTrack(Yielded.Choices);
  ++Tick;
}

/// Whether \p Op stores one value throughout \p Init.
static bool fills(linalg::LinalgOp Op, OpOperand &Init) {
  Value Stored = withoutCasts(Op.getMatchingYieldValue(&Init)->get());
  if (Stored.getParentBlock() != Op.getBlock())
    return true;
  auto Argument = dyn_cast<BlockArgument>(Stored);
  return Argument && Argument.getArgNumber() < Op.getNumDpsInputs() &&
         Op.isScalar(Op.getMatchingOpOperand(Argument));
}

void Interpreter::visitStructured(linalg::LinalgOp Op) {
  SmallVector<AffineMap> Maps = Op.getIndexingMapsArray();
  SmallVector<Exprs, 3> Shapes;
  for (Value Operand : Op->getOperands())
    Shapes.push_back(isBuffer(Operand.getType())
                         ? sizesOf(Operand)
                         : sizesFrom(Operand.getType(), ValueRange()));
  Exprs Counters;
  for (auto [Size, Kind] :
       zip_equal(loopSizesOf(Op, Shapes, Maps), Op.getIteratorTypesArray()))
    Counters.push_back(Size.is(1)
                           ? 0
                           : openRange({}, 0, Size, 1,
                                       Kind == utils::IteratorType::parallel
                                           ? LoopKind::Parallel
                                           : LoopKind::Sequential)
                                 .Iteration);

  bool HasPayload = touchesMemory(Op);
  auto Touch = [&](AccessKind Kind, OpOperand &Operand) {
    unsigned Number = Operand.getOperandNumber();
    Event New = makeEvent(Kind, evaluate(Maps[Number], Counters));
    if (!HasPayload)
      New.Where = withOwnSizes(Here, Counters, Shapes[Number], Maps[Number]);
    return New;
  };
  auto IsUsed = [&](OpOperand &Operand) {
    // `linalg.map` has no block argument for its output in older files.
    return Operand.getOperandNumber() < Op.getBlock()->getNumArguments() &&
           Op.payloadUsesValueFromOperand(&Operand);
  };

  MutableOperandRange Inits = Op.getDpsInitsMutable();
  SmallVector<SmallVector<Event, 2>, 1> Touches(Inits.size());
  for (OpOperand *Input : Op.getDpsInputOperands())
    if (isBuffer(Input->get().getType()) && IsUsed(*Input))
      read(shaped(Input->get()), Touch(AccessKind::Read, *Input));
  for (auto [Init, Events] : zip_equal(Inits, Touches))
    if (IsUsed(Init))
      Events.push_back(Touch(AccessKind::Read, Init));
  if (HasPayload)
    visitPayload(Op, Counters);
  for (auto [Init, Events] : zip_equal(Inits, Touches)) {
    Events.push_back(Touch(AccessKind::Write, Init));
    Events.back().IsFill = fills(Op, Init);
  }
  noteStructuredUpdate(Op, Counters, Maps);

  for (auto [Init, Events] : zip_equal(Inits, Touches)) {
    if (!isBuffer(Init.get().getType()))
      continue;
    Shaped After = update(shaped(Init.get()), Events);
    if (!isa<TensorType>(Init.get().getType()))
      continue;
    bind(Op.getTiedOpResult(&Init), After);
    // The old contents can reach something other than this result.
    if (IsUsed(Init) && (HasPayload || Inits.size() > 1) &&
        Op.getTiedOpResult(&Init).use_empty()) {
      Restore Outside(Here, Around);
      mayRead(After);
    }
  }
}

void Interpreter::noteStructuredUpdate(linalg::LinalgOp Op,
                                       ArrayRef<Expr> Counters,
                                       ArrayRef<AffineMap> Maps) {
  Block &Body = *Op.getBlock();
  if (OutermostCall || Op.getNumDpsInits() != 1 || Counters.size() < 3 ||
      Body.getNumArguments() != Op->getNumOperands())
    return;
  auto Terms = matchUpdate(Body.getTerminator()->getOperand(0));
  if (!Terms || (*Terms)[0] != Body.getArguments().back())
    return;
  SmallVector<Update::Operand, 3> Operands;
  for (Value Term : *Terms) {
    auto Argument = dyn_cast<BlockArgument>(Term);
    if (!Argument || Argument.getOwner() != &Body)
      return;
    Shaped Source = lookup(Op->getOperand(Argument.getArgNumber())).Choices;
    if (Source.size() != 1)
      return;
    Operands.push_back(
        {Source[0].Through, evaluate(Maps[Argument.getArgNumber()], Counters)});
  }
  Out.Updates.push_back({Op, Here, Operands[0], Operands[1], Operands[2]});
}

/// Reads the tiles without their padding.
void Interpreter::visitUnPack(linalg::UnPackOp Op) {
  Restore Lanes(Here);
  Exprs Outer = Out.addLanes(Here, sizesOf(Op.getDest())), Inner;
  for (auto [Dim, Tile] :
       zip_equal(Op.getInnerDimsPos(), numbers(Op.getMixedTiles()))) {
    Inner.push_back(floorMod(Outer[Dim], Tile));
    Outer[Dim] = floorDiv(Outer[Dim], Tile);
  }
  if (!Op.getOuterDimsPerm().empty())
    applyPermutationToVector(Outer, Op.getOuterDimsPerm());
  append_range(Outer, Inner);
  read(Op.getSource(), Outer);
}

bool Interpreter::visitLinalg(Operation *Op) {
  if (auto Structured = dyn_cast<linalg::LinalgOp>(Op)) {
    visitStructured(Structured);
    return true;
  }
  if (auto Index = dyn_cast<linalg::IndexOp>(Op)) {
    bind(Index, Index.getDim() < LinalgIndices.size()
                    ? LinalgIndices[Index.getDim()]
                    : Expr::lost());
    return true;
  }
  // These have no indexing maps, and write all of their second operand.
  if (!isa<linalg::PackOp, linalg::UnPackOp, linalg::SoftmaxOp>(Op))
    return false;
  Value Source = Op->getOperand(0), Target = Op->getOperand(1);
  if (auto UnPack = dyn_cast<linalg::UnPackOp>(Op))
    visitUnPack(UnPack);
  else
    readAll(Source);
  if (isa<linalg::SoftmaxOp>(Op))
    for (auto [Mine, Theirs] : zip(sizesOf(Target), sizesOf(Source)))
      assumeEqual(Mine, Theirs);
  Shaped After =
      update(shaped(Target), everywhere(AccessKind::Write, sizesOf(Target)));
  if (Op->getNumResults() == 1)
    bind(Op->getResult(0), After);
  return true;
}

} // namespace polycover::tracing
