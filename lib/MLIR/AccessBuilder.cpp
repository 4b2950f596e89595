//===- AccessBuilder.cpp - From events to accesses ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AccessBuilder.h"
#include "mlir/IR/Operation.h"
#include "polycover/Model/Accesses.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace polycover::tracing {

AccessBuilder::AccessBuilder(Workbench &Bench, const Life &Subject,
                             Presentation Presented, ArrayRef<Expr> Known)
    : Bench(Bench), Subject(Subject), Shown(std::move(Presented)),
      Linear(Bench, Subject.Context) {
  for (const Expr &Bound : Known)
    Linear.addKnown(Bound);
  for (Expr &Size : Shown.Shape) {
    Size = Linear.resolve(Linear.rename(Size), {});
    if (!Size.isConstant())
      Linear.addKnown(Size);
  }
  for (const Scope *Each : pathTo(Subject.Context))
    if (Each->Kind == ScopeKind::Arm)
      append_range(Given, boundsOf(Each->Taken));
  ReturningArm = findReturningArm();
  findRepeatedConditions();
}

/// Branches that test the same data, as in `if (c) ...; if (!c) ...`, can cover
/// an array together. For those the data becomes an opaque parameter.
void AccessBuilder::findRepeatedConditions() {
  constexpr size_t MaxArms = 16;
  SmallSetVector<const Scope *, 4> Arms;
  for (const Event *Each : Subject.Events)
    for (const Scope *Level = Each->Where; Level; Level = Level->Parent)
      if (Level->Kind == ScopeKind::Arm && Each->Kind == AccessKind::Write &&
          Arms.size() < MaxArms)
        Arms.insert(Level);
  for (const Scope *One : Arms)
    for (const Scope *Other : Arms)
      if (Domain Where; One->Tick != Other->Tick && !ReturningArm &&
                        One->Taken == negation(Other->Taken) &&
                        Linear.classify(Linear.rename(One->Taken), Where))
        Repeated.insert(One->Tick);
}

/// In `if (error) { free } else { fill }`, followed by a return of the array
/// only if there was no error, the second arm counts as if it always ran.
const Scope *AccessBuilder::findReturningArm() const {
  if (Subject.Storage->isTensor() || Subject.JudgedIn.size() != 1 ||
      !Subject.JudgedIn[0] || Subject.Storage->Kind != RootKind::Allocation)
    return nullptr;
  for (const Event *Each : Subject.Events) {
    const Scope *Arm = Each->Where;
    while (Arm && Arm->Parent != Subject.Context)
      Arm = Arm->Parent;
    if (!Arm || Arm->Kind != ScopeKind::Arm ||
        boundsOf(Arm->Taken) != Subject.JudgedIn[0]->Bounds)
      continue;
    bool IsReadElsewhere = any_of(Subject.Events, [&](const Event *Other) {
      return Other->Kind == AccessKind::Read && Other->Tick >= Arm->Tick &&
             !encloses(Arm, Other->Where);
    });
    return IsReadElsewhere ? nullptr : Arm;
  }
  return nullptr;
}

bool AccessBuilder::isGiven(const Expr &Bound) const {
  return is_contained(Given, Bound);
}

/// A branch whose condition turns out not to be affine is like one on data.
bool AccessBuilder::isArm(const Scope &Level) {
  if (Level.Kind == ScopeKind::Arm)
    return !Repeated.contains(Level.Tick) &&
           !all_of(boundsOf(Level.Taken),
                   [&](const Expr &Bound) { return isGiven(Bound); });
  if (Level.Kind != ScopeKind::Guard || !Level.Op ||
      !Level.Taken.has(HasProduct))
    return false;
  if (auto Found = HardGuards.find(Level.Tick); Found != HardGuards.end())
    return Found->second;
  Touch Around;
  enterScopes(Around, Level.Parent, Level.Parent);
  Expr Taken = Linear.resolve(Linear.rename(Level.Taken), Around.Where.Bounds);
  return HardGuards[Level.Tick] = !Linear.classify(Taken, Around.Where);
}

void AccessBuilder::addCounter(Touch &Result, const Atom *Counter,
                               std::optional<LoopKind> Order, int64_t Tick) {
  if (const Split *Parts = Linear.splitOf(Counter)) {
    Expr Inner = Linear.rename(Expr(*Parts->Inner));
    addCounter(Result, Parts->Outer, Order, Tick);
    addCounter(Result, Parts->Inner, Order, 0);
    Result.Where.Bounds.append({Inner, Parts->Divisor - 1 - Inner});
    return;
  }
  Result.Where.Dims.push_back(Counter);
  if (Order) {
    Result.Loops.push_back(*Order);
    Result.Position.push_back(positionOf(Tick));
  }
}

/// The loops around \p Time give the order. Any others are like lanes.
void AccessBuilder::enterScopes(Touch &Result, const Scope *Where,
                                const Scope *Time) {
  for (const Scope *Each : pathTo(Where)) {
    if (encloses(Each, Subject.Context))
      continue;
    bool IsTimed = Time == Where || encloses(Each, Time);
    if (Each->Counter) {
      std::optional<LoopKind> Order;
      if (Each->Kind == ScopeKind::Loop && IsTimed)
        Order = Subject.PrivateLoops.contains(Each->Op) ? LoopKind::Sequential
                                                        : Each->Order;
      addCounter(Result, Each->Counter, Order, Each->Tick);
    }
    bool IsArm = isArm(*Each);
    for (const Expr &Bound : Each->Kind == ScopeKind::Arm
                                 ? boundsOf(Each->Taken)
                                 : Exprs(ArrayRef(Each->Bounds)))
      if (!IsArm && !isGiven(Bound))
        Result.Where.Bounds.push_back(Linear.rename(Bound));
    if (IsArm && IsTimed)
      Result.Arms.push_back(Each);
    else if (IsArm || Each->IsUncertain)
      Result.Uncertain = Each;
  }
}

static bool hasProducts(ArrayRef<Expr> All) {
  return any_of(All, [](const Expr &Each) { return Each.has(HasProduct); });
}

void AccessBuilder::followViews(Touch &Result) {
  Exprs &Subscripts = Result.Subscripts, &Bounds = Result.Where.Bounds;
  auto Check = [&](const View &In) {
    for (auto [Dim, Index] : enumerate(Subscripts)) {
      Expr Size = Linear.rename(In.Sizes[Dim]);
      if (!isObviouslyNonNegative(Index, Bounds) ||
          !isObviouslyNonNegative(Size - 1 - Index, Bounds))
        Result.Checks.push_back({&In, unsigned(Dim), Index, Size});
    }
  };
  // What is inside a view that has all the elements of its parent is inside
  // the parent.
  bool IsInside = false;
  const View *Step = Result.Source->Through;
  for (; Step->Parent; Step = Step->Parent) {
    bool KeepsAll =
        Step->Kind == ViewKind::Reshape || Step->Kind == ViewKind::Transpose;
    // A flat size is a product, and the parent's sizes say the same.
    bool LeavesItToParent = Step->Kind == ViewKind::Reshape &&
                            Step->Sizes.size() < Step->Parent->Sizes.size() &&
                            hasProducts(Step->Sizes) && !Shown.IsReshaped;
    if (!IsInside && !LeavesItToParent)
      Check(*Step);
    IsInside = KeepsAll && (IsInside || !LeavesItToParent);
    for (int64_t Part : Step->Parts) {
      const Scope *Lane = nullptr;
      Subscripts.push_back(Bench.From.addLane(Lane, Part));
      enterScopes(Result, Lane, nullptr);
    }
    Subscripts = map_to_vector<4>(Step->Map, [&](const Expr &Each) {
      return fillSlots(Linear.rename(Each), Subscripts);
    });
  }
  if (!Shown.IsReshaped)
    return;
  if (!IsInside && Subscripts.size() > 1 && !hasProducts(Subscripts))
    Check(*Step);
  Exprs Sizes = map_to_vector<4>(
      Step->Sizes, [&](const Expr &Size) { return Linear.rename(Size); });
  Subscripts = delinearize(linearize(Subscripts, Sizes), Shown.Shape);
}

void AccessBuilder::finish(Touch &Result) {
  Domain &Where = Result.Where;
  Exprs &Bounds = Where.Bounds;
  if (any_of(Bounds, [](const Expr &Each) {
        return Each.has(HasProduct | HasUnknown);
      }))
    for (size_t Index : seq(Bounds.size())) {
      Expr Bound = std::exchange(Bounds[Index], 0);
      Bound = Linear.resolve(Bound, Bounds);
      Bounds[Index] = Linear.resolveBound(Bound, Bounds);
    }
  for (Expr &Subscript : Result.Subscripts)
    Subscript = Linear.resolve(Subscript, Bounds);
  erase_if(Result.Checks, [&](Touch::Check &Each) {
    if (!Each.Index.has(HasProduct | HasUnknown) &&
        !Each.Size.has(HasProduct | HasUnknown))
      return false;
    Each.Index = Linear.resolve(Each.Index, Bounds);
    Each.Size = Linear.resolve(Each.Size, Bounds);
    if (Linear.holds(Each.Index, Bounds) &&
        Linear.holds(Each.Size - 1 - Each.Index, Bounds))
      return true;
    Linear.resolveRange(Each.Index, Each.Size, Bounds);
    return false;
  });

  Result.Counters = Where.Dims.size();
  classify(Result);
}

void AccessBuilder::classify(Touch &Result) {
  Domain &Where = Result.Where;
  Where.Parameters.clear();
  Exprs All = Where.Bounds;
  append_range(All, Result.Subscripts);
  for (const Touch::Check &Each : Result.Checks)
    All.append({Each.Index, Each.Size});
  Result.IsExact = Linear.classify(All, Where);
  // What a lost bound stood for still keeps the access from being certain.
  if (any_of(Where.Bounds, std::mem_fn(&Expr::isLost))) {
    erase_if(Where.Bounds, std::mem_fn(&Expr::isLost));
    Where.Bounds.push_back(Bench.From.Atoms.makeLaneData());
    Where.Dims.push_back(Where.Bounds.back().asAtom());
  }
}

Touch AccessBuilder::enter(const Scope *Where, Exprs Values) {
  Touch Result;
  enterScopes(Result, Where, Where);
  for (Expr &Each : Values)
    Each = Linear.rename(Each);
  Result.Subscripts = std::move(Values);
  finish(Result);
  return Result;
}

Touch AccessBuilder::follow(const Event &Source) {
  Touch Result;
  Result.Source = &Source;
  auto [Time, Tick] = timeOf(Source);
  enterScopes(Result, Source.Where, Time);
  Result.Position.push_back(positionOf(Tick));
  bool IsPlaced = Source.Through &&
                  Source.Subscripts.size() == Source.Through->Sizes.size();
  if (IsPlaced) {
    for (const Expr &Subscript : Source.Subscripts)
      Result.Subscripts.push_back(Linear.rename(Subscript));
    followViews(Result);
  }
  finish(Result);
  if (Result.Subscripts.size() != Shown.Shape.size()) {
    Result.Subscripts.assign(Shown.Shape.size(), Expr::lost());
    Result.IsExact &= Source.IsUncertain;
  }
  return Result;
}

void AccessBuilder::addParameters(const AtomList &More) {
  for (const Atom *Each : More)
    if (!is_contained(Parameters, Each))
      Parameters.push_back(Each);
}

bool AccessBuilder::staysInside(const Touch &Each) const {
  return Each.Checks.empty() &&
         all_of(zip_equal(Each.Subscripts, Shown.Shape), [&](auto Pair) {
           auto [Index, Size] = Pair;
           return isObviouslyNonNegative(Index, Each.Where.Bounds) &&
                  isObviouslyNonNegative(Size - 1 - Index, Each.Where.Bounds);
         });
}

void AccessBuilder::followAll() {
  // Of an array that is only read, only the bounds are checked.
  bool IsOnlyRead = Subject.Storage->Kind != RootKind::Allocation &&
                    all_of(Subject.Events, [](const Event *Each) {
                      return Each->Kind == AccessKind::Read;
                    });
  do {
    Touches.clear();
    HardGuards.clear();
    for (const Event *Each : Subject.Events) {
      if (hasFailed(Bench.Isl.ctx()))
        return;
      Touch Next = follow(*Each);
      if (!IsOnlyRead || (!Each->IsUncertain && !staysInside(Next)))
        Touches.push_back(std::move(Next));
    }
  } while (Linear.splitBlockingCounter());
}

AtomList AccessBuilder::parameters() {
  Domain All;
  Linear.classify(Shown.Shape, All);
  SmallSetVector<const Atom *, 8> Found(from_range, All.Parameters);
  for (const Touch &Each : Touches)
    Found.insert_range(Each.Where.Parameters);
  Found.insert_range(Parameters);
  return Found.takeVector();
}

std::string AccessBuilder::doubtOf(const Touch &Each) {
  const Event &Source = *Each.Source;
  std::string Doubt = describe(Source.Op) + " may " +
                      (Source.Kind == AccessKind::Write ? "write" : "read") +
                      " it";
  if (Source.Leak && Source.Leak != Source.Op)
    return Doubt + ", since it is not followed past " + describe(Source.Leak);
  if (Source.IsUncertain)
    return Doubt;
  if (Each.Uncertain)
    return Doubt + ", depending on how " + describe(Each.Uncertain->Op) +
           " runs";
  for (const Atom *Of : drop_begin(Each.Where.Dims, Each.Counters)) {
    const void *Origin = nullptr;
    forEachAtom(Expr(*Of), [&](const Atom &Inner) {
      if (Inner.Kind == AtomKind::Unknown && Inner.Origin)
        Origin = Inner.Origin;
    });
    if (Origin)
      return Doubt + ", depending on the value of '" +
             Bench.Names.of(mlir::Value::getFromOpaquePointer(Origin)) + "'";
  }
  return Doubt + ", with subscripts or bounds that are not affine";
}

Access AccessBuilder::makeAccess(const Touch &Each) {
  const Event &Source = *Each.Source;
  Access Result;
  Result.Kind = Source.Kind;
  Result.IsFill = Source.IsFill;
  Result.IsAtomic = Source.IsAtomic;
  Result.IsByOtherName = Source.IsByOtherName;
  // An operation's reads and writes share a statement. Reads of a tensor share
  // the time of its definition.
  if (!LastStatement || Source.Sees ||
      LastStatement->Position != Each.Position || LastOp != Source.Op)
    LastStatement = std::make_shared<Statement>(
        Statement{Source.Op->getName().getStringRef().str(),
                  locationOf(Source.Op->getLoc()), Each.Loops, Each.Position});
  LastOp = Source.Op;
  Result.Stmt = LastStatement;
  if (Each.isCertain()) {
    Result.Cells = Bench.Isl.relation(Each.Where, Each.Subscripts);
    for (const Touch::Check &Check : Each.Checks)
      Result.Views.push_back({Bench.Names.of(Check.In->Name), Check.Dimension,
                              Bench.Isl.value(Each.Where, Check.Index),
                              Bench.Isl.value(Each.Where, Check.Size)});
    return Result;
  }
  Result.Sure = Certainty::May;
  if (Result.isWrite() || Source.Through)
    Result.Doubt = doubtOf(Each);
  Domain Inside = Each.Where;
  for (const Touch::Check &Check : Each.Checks)
    for (const Expr &Bound : {Check.Index, Check.Size - 1 - Check.Index})
      if (!Bound.isLost())
        Inside.Bounds.push_back(Bound);
  Result.Cells = Bench.Isl.relation(Inside, Each.Subscripts);
  return Result;
}

isl::set AccessBuilder::elementsOf(const View &Through, const Scope *Where,
                                   mlir::Operation *Op) {
  const View *Outer = &Through;
  while (Outer->Kind == ViewKind::Reshape || Outer->Kind == ViewKind::Transpose)
    Outer = Outer->Parent;
  if (!Outer->Parent && encloses(Where, Subject.Context))
    return Bench.Isl.anyElement(Shown.Shape.size());
  Event All;
  All.Op = Op;
  All.Where = Where;
  All.Through = &Through;
  All.Subscripts = Bench.From.addLanes(All.Where, Through.Sizes);
  Touch Each = follow(All);
  if (!Each.isCertain() || !Each.Arms.empty())
    return {};
  addParameters(Each.Where.Parameters);
  return cellsWithinViews(makeAccess(Each)).range();
}

/// The accesses of \p All, which are in the same \p Depth outer arms.
std::vector<Access> AccessBuilder::joinBranches(ArrayRef<Touch> All,
                                                size_t Depth) {
  std::vector<Access> Result;
  auto TakeArm = [&](const Scope *Arm) {
    auto Inside = All.take_while([&](const Touch &Each) {
      return Each.Arms.size() > Depth && Each.Arms[Depth] == Arm;
    });
    All = All.drop_front(Inside.size());
    return joinBranches(Inside, Depth + 1);
  };
  while (!All.empty() && !hasFailed(Bench.Isl.ctx())) {
    if (All.front().Arms.size() == Depth) {
      Result.push_back(makeAccess(All.consume_front()));
      continue;
    }
    const Scope *Arm = All.front().Arms[Depth];
    const Touch *First = All.begin();
    std::vector<std::vector<Access>> Arms = {TakeArm(Arm), {}};
    std::string Doubt = "whether " + describe(First->Source->Op) +
                        " runs depends on the condition of " +
                        describe(Arm->Op);
    if (Arm == ReturningArm) {
      for (Access &Acc : Arms[0])
        if (Acc.Sure == Certainty::Must)
          Acc.Sure =
              Acc.isWrite() ? Certainty::UnlessAbandoned : Certainty::May;
      append_range(Result, Arms[0]);
      continue;
    }
    if (!All.empty() && All.front().Arms.size() > Depth)
      if (const Scope *Other = All.front().Arms[Depth];
          Other->Tick == Arm->Tick && Other != ReturningArm)
        Arms[1] = TakeArm(Other);

    // The join comes after the last access in the arms.
    Touch Around;
    enterScopes(Around, Arm->Parent, Arm->Parent);
    const Touch &Last = *std::prev(All.begin());
    Statement Join{First->Source->Op->getName().getStringRef().str(),
                   locationOf(Arm->Op->getLoc()), Around.Loops,
                   Around.Position};
    Join.Position.append(
        {Last.Position[Around.Loops.size()] + 1, -int64_t(Depth)});
    append_range(Result, joinArms(std::move(Arms), Join, Doubt));
  }
  return Result;
}

std::vector<Access> AccessBuilder::makeAccesses() {
  return joinBranches(Touches, 0);
}

} // namespace polycover::tracing
