//===- Interpreter.cpp - Values, and the walk over a function -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

/// Regions and calls inside each other; this bounds the recursion.
static constexpr unsigned MaxNesting = 200;

bool isBuffer(Type Type) { return isa<BaseMemRefType, TensorType>(Type); }

unsigned widthOf(Type Type) {
  if (auto Vector = dyn_cast<VectorType>(Type))
    Type = Vector.getElementType();
  if (auto Integer = dyn_cast<IntegerType>(Type))
    return Integer.getWidth() <= 64 ? Integer.getWidth() : 0;
  return Type.isIndex() ? 64 : 0;
}

static Span valuesOf(Type Type) {
  unsigned Width = widthOf(Type);
  return Width == 1 ? Span{0, 1} : Span::ofWidth(Width);
}

/// An `i1` is kept as a condition.
static Expr asValueOf(Type Type, const Expr &Leaf) {
  return widthOf(Type) == 1 ? isNonNegative(Leaf - 1) : Leaf;
}

void Interpreter::run(FunctionOpInterface Function) {
  Current = Function;
  CallStack.push_back(Function);
  for (unsigned Number : seq(Function.getFunctionBody().getNumArguments()))
    bindArgument(Function, Number);
  Region &Body = structuredBody(Function);
  Bindings Results =
      visitRegion(Body, lookupAll(Function.getFunctionBody().getArguments()));
  if (!Results.empty())
    Current = &Body.front().back();
  for (const Binding &Result : Results)
    handOn(Result.Choices, Exit::Return);

  // A later iteration of a loop need not be reached.
  if (Goal == Purpose::Transform && MayHaveExited)
    erase_if(Out.Facts, [](const Fact &Each) { return Each.Where; });
}

void Interpreter::bindArgument(FunctionOpInterface Function, unsigned Number) {
  Value Argument = Function.getFunctionBody().getArgument(Number);
  Type Type = Argument.getType();
  if (widthOf(Type) && !isa<VectorType>(Type))
    return bind(Argument,
                asValueOf(Type, makeParameter(Argument, -1, valuesOf(Type))));
  if (!isBuffer(Type))
    return bindData(Argument);
  Root &New =
      makeRoot(isa<TensorType>(Type) ? RootKind::Foreign : RootKind::Argument,
               Argument, sizesFrom(Type, [&](unsigned Dim) {
                 return makeParameter(Argument, Dim, {0, Span::Infinity});
               }));
  New.IsDistinct = Number < Function.getNumArguments() &&
                   Function.getArgAttr(Number, "llvm.noalias");
  bind(Argument, wholeOf(New));
}

Expr Interpreter::makeParameter(Value Named, int Dimension, Span Values) {
  Atom &New = Out.Atoms.makeLeaf(AtomKind::Parameter, Values);
  New.Origin = Named.getAsOpaquePointer();
  New.Dimension = Dimension;
  New.Name = Named ? Names.makeParameterName(Named, Dimension)
                   : Names.makeParameterName("vscale");
  Out.Parameters.push_back(&New);
  isl::val Fixed = UserSays.fixedValue(New.Name);
  if (Fixed.is_null() || isl_val_cmp_si(Fixed.get(), Values.Low) < 0 ||
      isl_val_cmp_si(Fixed.get(), Values.High) > 0 ||
      Expr(Fixed.get_num_si()).isLost())
    return Expr(New);
  Out.Fixed.emplace_back(&New, Fixed.get_num_si());
  return Fixed.get_num_si();
}

Atom &Interpreter::makeUnknown(Value Named, Span Values) {
  Atom &New = Out.Atoms.makeLeaf(AtomKind::Unknown, Values);
  New.Origin = Named.getAsOpaquePointer();
  for (const Scope *Each = Here; Each && !New.Loop; Each = Each->Parent)
    New.Loop = Each->Counter;
  if (isa<VectorType>(Named.getType()))
    New.Contents |= HasLaneData;
  return New;
}

Expr Interpreter::number(Value Integer) {
  auto Found = Numbers.find(Integer);
  return Found == Numbers.end() ? Expr::lost() : Found->second;
}

Exprs Interpreter::numbers(ValueRange Integers) {
  return map_to_vector<4>(Integers, [&](Value Each) { return number(Each); });
}

Exprs Interpreter::numbers(ArrayRef<OpFoldResult> Integers) {
  return map_to_vector<4>(Integers, [&](OpFoldResult Each) -> Expr {
    if (auto Constant = dyn_cast<Attribute>(Each))
      return cast<IntegerAttr>(Constant).getValue().getSExtValue();
    return number(cast<Value>(Each));
  });
}

Shaped Interpreter::shaped(Value Buffer) {
  auto Found = Buffers.find(Buffer);
  if (Found != Buffers.end())
    return Found->second;
  Out.Obstacle = describe(Current) + " uses a buffer before its definition";
  return {};
}

Binding Interpreter::lookup(Value Any) {
  if (isBuffer(Any.getType()))
    return {0, shaped(Any)};
  return {widthOf(Any.getType()) ? number(Any) : 0, {}};
}

Bindings Interpreter::lookupAll(ValueRange All) {
  return map_to_vector<2>(All, [&](Value Each) { return lookup(Each); });
}

void Interpreter::bind(Value Integer, const Expr &Number) {
  if (Number.isLost())
    bindUnknown(Integer);
  else
    Numbers[Integer] = Number;
}

void Interpreter::bind(Value Buffer, Shaped Choices) {
  if (Watched && Names.originalOf(Buffer) == Watched && !OutermostCall)
    Seen.emplace(Choices, Here);
  Buffers[Buffer] = std::move(Choices);
}

void Interpreter::bind(Value Any, const Binding &Known) {
  if (isBuffer(Any.getType()))
    bind(Any, Known.Choices);
  else if (widthOf(Any.getType()))
    bind(Any, Known.Number);
}

void Interpreter::bindAll(ValueRange All, const Bindings &Known) {
  for (auto [Index, Each] : enumerate(All))
    if (All.size() == Known.size())
      bind(Each, Known[Index]);
    else
      bindUnknown(Each);
}

/// The integers that \p Result is computed from, also by way of other types.
Exprs Interpreter::inputsOf(Value Result) {
  constexpr size_t MaxVisited = 16;
  Exprs Inputs;
  SmallVector<Value> Pending = {Result};
  for (size_t Next = 0; Next < std::min(Pending.size(), MaxVisited); ++Next)
    if (Operation *Op = Pending[Next].getDefiningOp())
      for (Value Operand : Op->getOperands()) {
        if (isBuffer(Operand.getType()))
          break;
        if (widthOf(Operand.getType()))
          Inputs.push_back(number(Operand));
        else
          Pending.push_back(Operand);
      }
  return Inputs;
}

static bool comparesData(Operation *Compare) {
  Value Left = Compare->getOperand(0), Right = Compare->getOperand(1);
  auto IsLoaded = [](Value Float) {
    return isa_and_present<memref::LoadOp, affine::AffineLoadOp,
                           tensor::ExtractOp>(Float.getDefiningOp());
  };
  return Left != Right && (IsLoaded(Left) || IsLoaded(Right));
}

void Interpreter::bindUnknown(Value Any) {
  Type Type = Any.getType();
  if (isBuffer(Type))
    return bind(Any, makeForeign(Any, unknownSizes(Any)));
  if (!widthOf(Type))
    return;
  Atom &New = makeUnknown(Any, valuesOf(Type));
  forEachAtom(inputsOf(Any), [&](const Atom &Of) {
    if (Of.Kind == AtomKind::Parameter)
      New.Operands.emplace_back(Of);
  });
  // A comparison of floats that come from memory.
  New.IsData = isa_and_present<arith::CmpFOp>(Any.getDefiningOp()) &&
               comparesData(Any.getDefiningOp());
  Numbers[Any] = asValueOf(Type, Expr(New));
}

void Interpreter::bindData(Value Any) {
  Type Type = Any.getType();
  if (!widthOf(Type))
    return bindUnknown(Any);
  Atom &New = makeUnknown(Any, valuesOf(Type));
  New.IsData = true;
  Numbers[Any] = asValueOf(Type, Expr(New));
}

void Interpreter::assume(const Expr &Condition) {
  if (Condition.is(1) || (Goal == Purpose::Transform && MayHaveExited))
    return;
  Exprs Known = boundsIn(Here), Bounds = boundsOf(Condition);
  erase_if(Bounds, [&](const Expr &Bound) {
    const Atom *Leaf = (Bound - Bound.constant()).asAtom();
    if (!Here && Leaf && Leaf->isLeaf() &&
        -Bound.constant() <= Leaf->Values.High)
      Leaf->Values.Low = std::max(Leaf->Values.Low, -Bound.constant());
    return isObviouslyNonNegative(Bound, Known);
  });
  if (!Bounds.empty())
    Out.Facts.push_back({Here, std::move(Bounds), Current});
}

void Interpreter::assumeEqual(const Expr &A, const Expr &B) {
  if (A != B)
    assume(isEqual(A, B));
}

void Interpreter::visit(Operation *Op) {
  SaveAndRestore<Operation *> Visiting(Current, Op);
  Restore Outer(Around, Here), Inner(Here);
  ++Tick;
  ++Steps;
  ExtraSteps += OutermostCall != nullptr;
  if (visitArithmetic(Op) || visitView(Op) || visitMemory(Op) ||
      visitLoop(Op) || visitBranch(Op) || visitTensor(Op) || visitVector(Op) ||
      visitLayout(Op) || visitLinalg(Op))
    return;
  if (auto Call = dyn_cast<CallOpInterface>(Op))
    return visitCall(Call);
  visitUnknown(Op);
}

Bindings Interpreter::visitBlock(Block &Body) {
  SaveAndRestore<unsigned> Deeper(Nesting, Nesting + 1);
  if (Nesting > MaxNesting)
    Out.Obstacle = "regions and calls are nested more than " +
                   std::to_string(MaxNesting) + " deep";
  for (Operation &Op : Body) {
    if (&Op == &Body.back() && Op.hasTrait<OpTrait::IsTerminator>())
      return lookupAll(Op.getOperands());
    if (Nesting > MaxNesting)
      for (Value Result : Op.getResults())
        bindUnknown(Result);
    else
      visit(&Op);
  }
  return {};
}

/// Runs \p Body once. If its results are not known, there are none.
Bindings Interpreter::visitRegion(Region &Body, const Bindings &Arguments) {
  if (Body.empty())
    return {};
  bindAll(Body.getArguments(), Arguments);
  Bindings Results = visitBlock(Body.front());
  if (Body.hasOneBlock())
    return Results;
  for (const Binding &Result : Results)
    loseTrack(Result.Choices);
  // Later blocks can run before earlier ones.
  Restore Outside(Here);
  openLoop(LoopKind::Sequential, {0, Span::Infinity}).IsUncertain = true;
  MayHaveExited = true;
  llvm::SetVector<Block *> Blocks = getBlocksSortedByDominance(Body);
  for (Block *Each : drop_begin(Blocks))
    visitUnknownBlock(*Each);
  return {};
}

} // namespace polycover::tracing
