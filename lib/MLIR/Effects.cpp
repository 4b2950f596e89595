//===- Effects.cpp - Calls, and operations that are not known -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

static constexpr size_t MaxCallDepth = 32;

void Interpreter::escape(const Shaped &Buffer, AccessKind Most) {
  for (const Choice &Each : Buffer)
    if (Each.State)
      mayRead({Each});
    else if (const Root *Storage = Each.Through->Storage)
      Out.Escapes.push_back({Storage, Here, Tick, Current, Most});
}

void Interpreter::loseTrack(const Shaped &Buffer) {
  Restore Inside(Around, Here);
  escape(Buffer, AccessKind::Write);
  for (const Choice &Each : Buffer)
    if (Each.State)
      mayRead(mayWrite({Each}));
}

void Interpreter::touchEscaped(AccessKind Kind) {
  Out.Strays.push_back(makeEvent(Kind, {}));
}

void Interpreter::handOn(const Shaped &Buffer, Exit How) {
  for (const Choice &Each : Buffer)
    if (Each.Through->Storage)
      Out.HandOns.push_back({Each.Through, Each.State,
                             Out.guard(Here, Each.When), Current,
                             How == Exit::Return});
}

bool Interpreter::inlineCall(CallOpInterface Op, FunctionOpInterface Callee) {
  if (!Callee || Callee.isExternal() || is_contained(CallStack, Callee) ||
      CallStack.size() > MaxCallDepth || isTired() ||
      !equal(Op.getArgOperands().getTypes(),
             Callee.getFunctionBody().getArgumentTypes()) ||
      !equal(Op->getResultTypes(), Callee.getResultTypes()) ||
      // An asynchronous function goes on after it has returned.
      Op->getName().getDialectNamespace() == "async")
    return false;

  size_t OldRoots = Out.Roots.size();
  Bindings Results;
  {
    SaveAndRestore<Operation *> Site(OutermostCall,
                                     OutermostCall ? OutermostCall : Current);
    CallStack.push_back(Callee);
    Results =
        visitRegion(structuredBody(Callee), lookupAll(Op.getArgOperands()));
    CallStack.pop_back();
  }
  bindAll(Op->getResults(), Results);
  if (OutermostCall)
    return true;

  // What the callee allocates and returns is the caller's array from here on.
  for (auto [Result, Known] : zip(Op->getResults(), Results))
    for (const Choice &Each : Known.Choices)
      if (Root *Storage = Each.Through->Storage;
          is_contained(drop_begin(Out.Roots, OldRoots), Storage) &&
          Storage->Kind == RootKind::Allocation && !Storage->IsReported) {
        Storage->IsReported = true;
        Storage->Alias = Result;
      }
  return true;
}

static bool isMarkedReadOnly(DictionaryAttr Attributes) {
  if (!Attributes)
    return false;
  auto Access = Attributes.getAs<StringAttr>("bufferization.access");
  return Attributes.contains("llvm.readonly") || (Access && Access == "read");
}

void Interpreter::visitCall(CallOpInterface Op) {
  FunctionOpInterface Callee;
  if (auto Name = dyn_cast_if_present<SymbolRefAttr>(Op.getCallableForCallee());
      Name && Module.FollowsCalls)
    Callee = Module.Symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
        CallStack.back(), Name);
  if (inlineCall(Op, Callee))
    return;

  SmallVector<Value> OnlyRead;
  for (auto [Number, Argument] : enumerate(Op.getArgOperands())) {
    if (!isBuffer(Argument.getType()))
      continue;
    ArrayAttr AtCall = Op.getArgAttrsAttr();
    if (Goal == Purpose::Check &&
        ((Callee && Number < Callee.getNumArguments() &&
          isMarkedReadOnly(Callee.getArgAttrDict(Number))) ||
         (AtCall && Number < AtCall.size() &&
          isMarkedReadOnly(dyn_cast<DictionaryAttr>(AtCall[Number]))))) {
      OnlyRead.push_back(Argument);
      escape(shaped(Argument), AccessKind::Read);
      if (!Callee || Callee.isExternal())
        handOn(shaped(Argument), Exit::Other);
    } else {
      passOn(Op, Argument);
    }
  }
  MayHaveExited = true;
  touchEscaped(AccessKind::Read);
  touchEscaped(AccessKind::Write);
  ++Tick;
  // A result may be another name for what was only read.
  if (any_of(Op->getResultTypes(), IsaPred<BaseMemRefType>))
    for (Value Argument : OnlyRead)
      escape(shaped(Argument), AccessKind::Write);
  for (Value Result : Op->getResults())
    bindData(Result);
}

/// Gives \p Buffer to \p Op, which is not followed. A tensor is a value, but
/// its chain may go on in a result of the same type or in a region.
void Interpreter::passOn(Operation *Op, Value Buffer) {
  if (is_contained(Op->getResultTypes(), Buffer.getType()) ||
      Op->getNumRegions() > 0)
    loseTrack(shaped(Buffer));
  else
    escape(shaped(Buffer), AccessKind::Write);
}

void Interpreter::visitUnknownAlias(Value Source, Value Result) {
  loseTrack(shaped(Source));
  mayRead(shaped(Source));
  bindUnknown(Result);
}

/// \p Body may run any number of times.
void Interpreter::visitUnknownBlock(Block &Body) {
  Restore Outside(Here);
  Scope &Loop = openLoop(LoopKind::Sequential, {0, Span::Infinity});
  Loop.Bounds = {Expr(*Loop.Counter)};
  Loop.IsUncertain = true;
  for (Value Argument : Body.getArguments())
    bindUnknown(Argument);
  for (const Binding &Yielded : visitBlock(Body))
    loseTrack(Yielded.Choices);
  if (Body.mightHaveTerminator() && Body.back().getNumRegions() > 0)
    visit(&Body.back());
}

void Interpreter::visitUnknownRegion(Region &Body) {
  if (Body.empty())
    return;
  size_t OldEvents = Out.Events.size();
  int64_t Start = Tick;
  // Later blocks can run before earlier ones.
  Restore Outside(Here);
  if (!Body.hasOneBlock())
    openLoop(LoopKind::Sequential, {0, Span::Infinity}).IsUncertain = true;
  for (Block *Each : getBlocksSortedByDominance(Body))
    visitUnknownBlock(*Each);
  // It may also run later, when something waits for it.
  if (none_of(Current->getResultTypes(), isBuffer) &&
      !Current->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
    for (const Event &Each : drop_begin(Out.Events, OldEvents))
      if (!Each.Through->Storage->isTensor())
        Out.Escapes.push_back({Each.Through->Storage, Outside.get(), Start,
                               Current, AccessKind::Read});
}

/// Asks MLIR what \p Op does to memory, apart from its regions.
void Interpreter::applyEffects(Operation *Op) {
  SmallVector<MemoryEffects::EffectInstance> Effects;
  auto Interface = dyn_cast<MemoryEffectOpInterface>(Op);
  if (Interface)
    Interface.getEffects(Effects);
  // The operation may keep a buffer, return it or pass it to a region.
  bool MayKeep = Op->getNumResults() > 0 || Op->getNumRegions() > 0;
  for (Value Operand : Op->getOperands())
    if (isa<BaseMemRefType>(Operand.getType()) &&
        (MayKeep || none_of(Effects, [&](const auto &Effect) {
           return Effect.getValue() == Operand;
         })))
      escape(shaped(Operand), AccessKind::Write);

  if (!Interface && !Op->hasTrait<OpTrait::HasRecursiveMemoryEffects>()) {
    MayHaveExited = true;
    touchEscaped(AccessKind::Read);
    touchEscaped(AccessKind::Write);
  }
  for (const MemoryEffects::EffectInstance &Effect : Effects) {
    bool Writes = isa<MemoryEffects::Write>(Effect.getEffect());
    if (!Writes && !isa<MemoryEffects::Read>(Effect.getEffect()))
      continue;
    Value On = Effect.getValue();
    if (On && isa<TensorType>(On.getType()))
      continue;
    if (!On || !isBuffer(On.getType()) || On.getDefiningOp() == Op ||
        !On.getParentRegion()->isAncestor(Op->getParentRegion()))
      touchEscaped(Writes ? AccessKind::Write : AccessKind::Read);
    else if (Writes)
      mayWrite(shaped(On));
    else
      mayRead(shaped(On));
  }
}

void Interpreter::visitUnknown(Operation *Op) {
  // Most are computations on floats.
  if (Op->getNumRegions() == 0 && none_of(Op->getOperandTypes(), isBuffer) &&
      isMemoryEffectFree(Op)) {
    for (Value Result : Op->getResults())
      bindUnknown(Result);
    return;
  }

  if (Op->getName().getStringRef() == "gpu.alloc") {
    // Its sizes are the first operands that are not tokens.
    auto Sizes = filter_to_vector(Op->getOperands(), [](Value Operand) {
      return Operand.getType().isIndex();
    });
    return allocate(Op->getResult(0),
                    sizesFrom(Op->getResult(0).getType(), ValueRange(Sizes)));
  }

  SmallVector<std::optional<Shaped>, 1> Results(Op->getNumResults());
  std::optional<Exprs> CommonSizes;
  auto Destinations = dyn_cast<DestinationStyleOpInterface>(Op);
  for (OpOperand &Operand : Op->getOpOperands()) {
    Value Tensor = Operand.get();
    if (!isa<TensorType>(Tensor.getType()))
      continue;
    if (Destinations && Destinations.isDpsInit(&Operand)) {
      mayRead(shaped(Tensor));
      Results[Destinations.getTiedOpResult(&Operand).getResultNumber()] =
          mayWrite(shaped(Tensor));
    } else if (Op->hasTrait<OpTrait::Elementwise>() &&
               isa<RankedTensorType>(Tensor.getType())) {
      readAll(Tensor);
      if (!CommonSizes)
        CommonSizes = sizesOf(Tensor);
      for (auto [Mine, Theirs] : zip(sizesOf(Tensor), *CommonSizes))
        assumeEqual(Mine, Theirs);
    } else {
      passOn(Op, Tensor);
    }
  }
  applyEffects(Op);
  // A symbol's body does not run where it is defined.
  if (!isa<FunctionOpInterface>(Op))
    for (Region &Body : Op->getRegions())
      visitUnknownRegion(Body);
  for (auto [Result, Known] : zip_equal(Op->getResults(), Results))
    if (Known)
      bind(Result, *Known);
    else if (CommonSizes && isa<RankedTensorType>(Result.getType()))
      bindForeign(Result, *CommonSizes);
    else
      bindUnknown(Result);
}

} // namespace polycover::tracing
