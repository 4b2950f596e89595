//===- DeadFill.cpp - Removes or shrinks fills in MLIR --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// planFill decides. All plans for a function are made before the first of them
// is carried out.
//
//===----------------------------------------------------------------------===//

#include "polycover/MLIR/DeadFill.h"
#include "Function.h"
#include "mlir/IR/Dominance.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace mlir;
using namespace polycover;
using namespace polycover::tracing;

namespace {
/// Where the value of a parameter comes from.
struct Source {
  Value From;
  /// If not negative, it is this size of From.
  int Dimension;
};

struct Decision {
  FillPlan Plan;
  std::string Array;
  /// The memref that the boxes are in.
  Value Storage;
  llvm::StringMap<Source> Sources;
  /// The number of buffers that it may be on.
  unsigned Roots = 0;
};

class Planner {
public:
  Planner(Operation *Function, ModuleFacts &Module, uint64_t Operations)
      : Function(Function), Operations(Operations), Isl(Ctx),
        Import(Module, Isl, NoSizes, Purpose::Transform) {}

  void decide(llvm::MapVector<Operation *, Decision> &Fills);

private:
  struct Model {
    Life Subject;
    Array Arr;
    AtomList Parameters;
    bool IsReshaped = false;
  };
  Model makeModel(UnitBuilder &Builder, Life Subject);
  FillSite siteOf(const Event &Fill, const Model &In, Decision &Result);
  void decide(const Event &Fill, std::vector<Model> &Ends, Decision &Result);

  Operation *Function;
  uint64_t Operations;
  IslContext Ctx;
  IslBuilder Isl;
  UserSizes NoSizes;
  FunctionImport Import;
  DominanceInfo Dominance;
};

class Emitter {
public:
  Emitter(linalg::FillOp Fill, const Decision &Decided)
      : Fill(Fill), Decided(Decided), Builder(Fill.getLoc(), Fill) {}

  void run();

private:
  Value emit(const Expression &Tree);
  Value emitParameter(const Source &Parameter);
  /// Each takes the tensor so far, or null for a memref, and gives the next.
  Value fillBox(const FillBox &Box, Value Tensor);
  Value onlyIf(const std::optional<Expression> &Condition, Value Tensor,
               llvm::function_ref<Value()> Body);

  linalg::FillOp Fill;
  const Decision &Decided;
  ImplicitLocOpBuilder Builder;
};
} // namespace

Planner::Model Planner::makeModel(UnitBuilder &Builder, Life Subject) {
  Model New{std::move(Subject)};
  New.Arr =
      Builder.makeArray(New.Subject, [&](AccessBuilder &Accesses, Array &Arr) {
        New.Parameters = Accesses.parameters();
        New.IsReshaped = Accesses.isReshaped();
        if (!New.Subject.IsForgotten)
          return;
        // What is left at the end is as good as overwritten.
        auto End = std::make_shared<Statement>();
        End->Position = {Span::Infinity};
        Arr.Accesses.push_back(
            {AccessKind::Write, Certainty::Must, End,
             Isl.relation({}, Exprs(Arr.Shape.size(), Expr::lost()))});
      });
  return New;
}

FillSite Planner::siteOf(const Event &Fill, const Model &In, Decision &Result) {
  Operation *Op = Import.Runner.originalOf(Fill.Op);
  auto AtFill = [&](Value Named) {
    Named = Named ? Import.Names.originalOf(Named) : Named;
    return Named &&
                   Function->isAncestor(
                       Named.getParentRegion()->getParentOp()) &&
                   Dominance.properlyDominates(Named, Op)
               ? Named
               : Value();
  };
  FillSite Site;
  for (const Atom *Each : In.Parameters) {
    Value From = AtFill(Value::getFromOpaquePointer(Each->Origin));
    if (!From || Each->Kind != AtomKind::Parameter)
      continue;
    Result.Sources[Each->Name] = {From, Each->Dimension};
    Site.Available.push_back(Each->Name);
  }

  const Root &Storage = *In.Subject.Storage;
  Type Element = getElementTypeOrSelf(Op->getOperand(1));
  Site.ElementBytes = Element.isIntOrFloat()
                          ? divideCeil(Element.getIntOrFloatBitWidth(), 8)
                          : 8;
  // Boxes are in the root's subscripts, and are filled once.
  Result.Storage = AtFill(Storage.Name);
  Site.CanShrink =
      !In.IsReshaped &&
      (Storage.isTensor()
           ? !Fill.Through->Parent
           : Result.Storage && isa<MemRefType>(Result.Storage.getType()) &&
                 cast<MemRefType>(Result.Storage.getType()).isStrided());
  for (const View *Each = Fill.Through; Each; Each = Each->Parent)
    Site.CanShrink &= Each->Kind != ViewKind::Wider;
  for (const Scope *Each = Fill.Where; !encloses(Each, In.Subject.Context);
       Each = Each->Parent)
    Site.CanShrink &= !Each->Counter || Each->Op == Fill.Op;
  return Site;
}

/// A fill that several ends of a tensor's chain share can only be removed.
void Planner::decide(const Event &Fill, std::vector<Model> &Ends,
                     Decision &Result) {
  SmallVector<std::pair<Model *, Access *>> Found;
  for (Model &Each : Ends) {
    if (!Each.Arr.Obstacle.empty()) {
      Result.Plan.Reason = Each.Arr.Obstacle;
      return;
    }
    for (Access &Acc : Each.Arr.Accesses)
      if (Acc.IsFill && Acc.Stmt->Position.back() == positionOf(Fill.Tick))
        Found.emplace_back(&Each, &Acc);
  }
  Result.Plan.Reason = "its result is not used";
  for (auto [In, Acc] : Found) {
    // The write that stands for both arms of a branch seems to overwrite it.
    if (Acc->Sure != Certainty::Must) {
      Result.Plan = {FillPlan::Keep, "it is not certain to run"};
      return;
    }
    FillSite Site = siteOf(Fill, *In, Result);
    Site.CanGuard = Found.size() == 1;
    Site.CanShrink &= Found.size() == 1;
    Result.Plan =
        planFill(In->Arr, Acc - In->Arr.Accesses.data(), Site, Operations);
    if (Result.Plan.Action == FillPlan::Keep)
      return;
  }
  for (Access *Acc : make_second_range(Found))
    Acc->Sure = Certainty::May;
}

void Planner::decide(llvm::MapVector<Operation *, Decision> &Fills) {
  UnitBuilder &Builder = Import.run(Function, Operations);
  auto DecisionFor = [&](const Event &Each) -> Decision * {
    auto *Found = Fills.find(Import.Runner.originalOf(Each.Op));
    return Found == Fills.end() || Each.Site != Each.Op ||
                   Each.Kind != AccessKind::Write
               ? nullptr
               : &Found->second;
  };
  for (const Event &Each : Import.Events.Strays)
    if (Decision *Result = DecisionFor(Each))
      ++Result->Roots;
  llvm::MapVector<const Root *, SmallVector<const Event *>> ByRoot;
  for (const Event &Each : Import.Events.Events)
    if (Decision *Result = DecisionFor(Each)) {
      ++Result->Roots;
      ByRoot[Each.Through->Storage].push_back(&Each);
    }

  for (auto &[Storage, Events] : ByRoot) {
    std::vector<Model> Ends;
    for (Life &Each : Builder.livesOf(*Storage))
      Ends.push_back(makeModel(Builder, std::move(Each)));
    for (const Event *Each : Events) {
      Decision &Result = *DecisionFor(*Each);
      if (Result.Roots > 1)
        continue;
      Result.Array = Ends.front().Arr.Name;
      decide(*Each, Ends, Result);
    }
  }
}

Value Emitter::emitParameter(const Source &Parameter) {
  Value From = Parameter.From;
  Type Index = Builder.getIndexType();
  if (Parameter.Dimension >= 0)
    return linalg::createOrFoldDimOp(Builder, Fill.getLoc(), From,
                                     Parameter.Dimension);
  if (From.getType().isInteger(1))
    return arith::IndexCastUIOp::create(Builder, Index, From);
  return From.getType().isIndex()
             ? From
             : arith::IndexCastOp::create(Builder, Index, From);
}

Value Emitter::emit(const Expression &Tree) {
  SmallVector<Value, 3> In = map_to_vector<3>(
      Tree.Operands, [&](const Expression &Each) { return emit(Each); });
  switch (Tree.Op) {
  case Expression::Constant:
    return arith::ConstantIndexOp::create(Builder, Tree.Value);
  case Expression::Parameter:
    return emitParameter(Decided.Sources.at(Tree.Name));
  case Expression::Add:
    return Builder.createOrFold<arith::AddIOp>(In[0], In[1]);
  case Expression::Subtract:
    return Builder.createOrFold<arith::SubIOp>(In[0], In[1]);
  case Expression::Multiply:
    return Builder.createOrFold<arith::MulIOp>(In[0], In[1]);
  case Expression::FloorDivide:
    return Builder.createOrFold<arith::FloorDivSIOp>(In[0], In[1]);
  case Expression::Remainder: {
    Value Quotient = Builder.createOrFold<arith::FloorDivSIOp>(In[0], In[1]);
    return Builder.createOrFold<arith::SubIOp>(
        In[0], Builder.createOrFold<arith::MulIOp>(Quotient, In[1]));
  }
  case Expression::Min:
    return Builder.createOrFold<arith::MinSIOp>(In[0], In[1]);
  case Expression::Max:
    return Builder.createOrFold<arith::MaxSIOp>(In[0], In[1]);
  case Expression::Equal:
  case Expression::LessOrEqual:
    return Builder.createOrFold<arith::CmpIOp>(Tree.Op == Expression::Equal
                                                   ? arith::CmpIPredicate::eq
                                                   : arith::CmpIPredicate::sle,
                                               In[0], In[1]);
  case Expression::And:
    return Builder.createOrFold<arith::AndIOp>(In[0], In[1]);
  case Expression::Or:
    return Builder.createOrFold<arith::OrIOp>(In[0], In[1]);
  case Expression::Select:
    return Builder.createOrFold<arith::SelectOp>(In[0], In[1], In[2]);
  }
  llvm_unreachable("all kinds of expression are handled");
}

Value Emitter::fillBox(const FillBox &Box, Value Tensor) {
  SmallVector<OpFoldResult> Offsets, Sizes;
  for (auto [Begin, End] : zip_equal(Box.Begin, Box.End)) {
    Value First = emit(Begin);
    Offsets.push_back(getAsOpFoldResult(First));
    Sizes.push_back(getAsOpFoldResult(
        Builder.createOrFold<arith::SubIOp>(emit(End), First)));
  }
  SmallVector<OpFoldResult> Strides(Sizes.size(), Builder.getIndexAttr(1));
  if (!Tensor) {
    Value Part = memref::SubViewOp::create(Builder, Decided.Storage, Offsets,
                                           Sizes, Strides);
    linalg::FillOp::create(Builder, Fill.getInputs(), Part);
    return {};
  }
  Value Part =
      tensor::ExtractSliceOp::create(Builder, Tensor, Offsets, Sizes, Strides);
  Part = linalg::FillOp::create(Builder, Fill.getInputs(), Part).getResult(0);
  return tensor::InsertSliceOp::create(Builder, Part, Tensor, Offsets, Sizes,
                                       Strides);
}

Value Emitter::onlyIf(const std::optional<Expression> &Condition, Value Tensor,
                      llvm::function_ref<Value()> Body) {
  if (!Condition)
    return Body();
  auto If = scf::IfOp::create(Builder, Fill->getResultTypes(), emit(*Condition),
                              /*withElseRegion=*/bool(Tensor));
  OpBuilder::InsertionGuard Outside(Builder);
  Builder.setInsertionPointToStart(If.thenBlock());
  Value Filled = Body();
  if (!Tensor)
    return {};
  scf::YieldOp::create(Builder, Filled);
  Builder.setInsertionPointToStart(If.elseBlock());
  scf::YieldOp::create(Builder, Tensor);
  return If.getResult(0);
}

void Emitter::run() {
  const FillPlan &Plan = Decided.Plan;
  Value Tensor = Fill->getNumResults() ? Fill.getOutputs().front() : Value();
  if (Plan.Action == FillPlan::Guard)
    Tensor = onlyIf(Plan.Condition, Tensor, [&] {
      Operation *Copy = Builder.clone(*Fill);
      return Tensor ? Copy->getResult(0) : Value();
    });
  if (Plan.Action == FillPlan::Shrink)
    for (const FillBox &Box : Plan.Boxes)
      Tensor = onlyIf(Box.When, Tensor, [&] { return fillBox(Box, Tensor); });
  if (Tensor)
    Fill->getResult(0).replaceAllUsesWith(Tensor);
  Fill.erase();
}

void polycover::addFillDialects(DialectRegistry &Registry) {
  addImporterDialects(Registry);
  Registry.insert<memref::MemRefDialect, tensor::TensorDialect>();
}

std::vector<FillOutcome> polycover::rewriteFills(Operation *Function,
                                                 ModuleFacts &Module,
                                                 uint64_t Operations) {
  llvm::MapVector<Operation *, Decision> Fills;
  Function->walk([&](linalg::FillOp Fill) {
    Fills[Fill].Plan.Reason = "it is not known which buffer it fills";
  });
  if (!Fills.empty())
    Planner(Function, Module, Operations).decide(Fills);

  std::vector<FillOutcome> Outcomes;
  for (auto &[Fill, Decided] : Fills) {
    Outcomes.push_back({Fill->getLoc(), Decided.Array, Decided.Plan});
    if (Decided.Plan.Action != FillPlan::Keep)
      Emitter(cast<linalg::FillOp>(Fill), Decided).run();
  }
  return Outcomes;
}
