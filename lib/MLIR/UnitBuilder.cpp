//===- UnitBuilder.cpp - From a function to arrays ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UnitBuilder.h"
#include "mlir/IR/Operation.h"
#include "polycover/Model/Accesses.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include <numeric>

using namespace llvm;

namespace polycover::tracing {

/// The shape that a flat buffer of \p Size has for an access at \p Position:
/// `i * w + j` makes `[h, w]` of `h * w`. Empty if there is none.
static Exprs shapeFromStrides(const Expr &Position, const Expr &Size) {
  Exprs Strides;
  forEachAtom(Position, [&](const Atom &Of) {
    Expr Stride = polynomialQuotient(Position, Expr(Of));
    if (Of.Kind != AtomKind::Counter || Stride.terms().empty() ||
        Stride.has(HasCounter))
      return;
    // Of `2 * w`, the row length is w unless the size is a multiple of all.
    int64_t Common = Stride.constant();
    for (Expr::Term Each : Stride.terms())
      Common = std::gcd(Common, Each.Factor);
    Common = Stride.terms().back().Factor < 0 ? -Common : Common;
    if (Common < 0 || polynomialQuotient(Size, Stride) * Stride != Size)
      Stride = floorDiv(Stride, Common);
    Strides.push_back(Stride);
  });
  auto Divides = [](const Expr &Part, const Expr &Whole) {
    return polynomialQuotient(Whole, Part) * Part == Whole;
  };
  Exprs Shape;
  for (Expr Row = 1; !Strides.empty();) {
    Expr Least = Strides.front();
    for (const Expr &Each : Strides)
      Least = Divides(Each, Least) ? Each : Least;
    if (!Divides(Least, Size))
      return {};
    Shape.insert(Shape.begin(), floorDiv(Least, Row));
    Row = Least;
    erase_if(Strides, [&](const Expr &Each) {
      return !Divides(Row, Each) || floorDiv(Each, Row).isConstant();
    });
    if (Strides.empty())
      Shape.insert(Shape.begin(), floorDiv(Size, Row));
  }
  return Shape;
}

/// Other shapes for a root that has products in its accesses, best first.
std::vector<Presentation>
UnitBuilder::otherPresentations(const Life &Subject,
                                const AccessBuilder &Plain) {
  constexpr size_t MaxGuesses = 3;
  const Exprs &Sizes = Plain.shape();
  if (Sizes.size() != 1)
    return {{{productOf(Sizes)}, true}};

  std::vector<Presentation> Others;
  auto Add = [&](const Exprs &Shape) {
    // A transformation cannot assume that no factor is negative.
    auto IsSafe = [&](const Expr &Size) {
      return Goal == Purpose::Check || Size.span().Low >= 0;
    };
    if (Shape.size() > 1 && all_of(Shape, IsSafe) &&
        none_of(Others,
                [&](const Presentation &Old) { return Old.Shape == Shape; }))
      Others.push_back({Shape, true});
  };
  for (const Touch &Each : Plain.touches())
    if (Others.size() < MaxGuesses && Each.Subscripts[0].has(HasProduct))
      Add(shapeFromStrides(Each.Subscripts[0], Sizes[0]));
  const Expr &Size = Subject.Storage->Whole->Sizes[0];
  Exprs Factors(Bench.From.factorsOf(Size));
  // Otherwise an `expand_shape` has required it, if the run got that far.
  if (productOf(Factors) == Size || Goal == Purpose::Check) {
    Add(Factors);
    std::reverse(Factors.begin(), Factors.end());
    Add(Factors);
  }
  return Others;
}

/// Compares by the products that make accesses uncertain, then by those that
/// are opaque, then by those that take a case for each iteration.
static std::tuple<size_t, size_t, size_t> costOf(AccessBuilder &Builder) {
  auto IsProduct = [](const Atom *Of) { return Of->Contents & HasProduct; };
  auto HasCases = [](const Expr &Subscript) {
    return Subscript.has(HasProduct);
  };
  size_t Uncertain = 0, ByCases = 0;
  for (const Touch &Each : Builder.touches()) {
    Uncertain += any_of(Each.Where.Dims, IsProduct);
    ByCases += any_of(Each.Subscripts, HasCases);
  }
  return {Uncertain, count_if(Builder.parameters(), IsProduct), ByCases};
}

std::unique_ptr<AccessBuilder>
UnitBuilder::choosePresentation(const Life &Subject) {
  SmallVector<std::unique_ptr<AccessBuilder>, 1> Tried;
  auto IsPerfect = [](AccessBuilder &Builder) {
    return costOf(Builder) == decltype(costOf(Builder))();
  };
  auto Try = [&](Presentation Shown) {
    Tried.push_back(std::make_unique<AccessBuilder>(
        Bench, Subject, std::move(Shown), Sizes.known()));
    Tried.back()->followAll();
    return IsPerfect(*Tried.back());
  };
  const Root &Storage = *Subject.Storage;
  if (Try({Storage.HasRank ? Storage.Whole->Sizes : Exprs{Expr::lost()}}) ||
      any_of(otherPresentations(Subject, *Tried.front()), Try))
    return std::move(Tried.back());
  for (auto &Each : Tried)
    Each->foldTiles();
  return std::move(*min_element(
      Tried, [](auto &A, auto &B) { return costOf(*A) < costOf(*B); }));
}

void UnitBuilder::addHandOns(const Life &Subject, AccessBuilder &Builder,
                             Array &Result) {
  for (const HandOn *Each : Subject.HandOns) {
    isl::set Elements =
        Builder.elementsOf(*Each->Through, Each->Where, Each->Op);
    if (Elements.is_null())
      continue;
    if (Result.HandedOn.is_null())
      Result.HandedOnAt = locationOf(Each->Op->getLoc());
    Result.HandedOn =
        Result.HandedOn.is_null() ? Elements : Result.HandedOn.unite(Elements);
  }
}

void UnitBuilder::addJudgedSizes(const Life &Subject, AccessBuilder &Builder,
                                 Array &Result) {
  if (any_of(Subject.JudgedIn, [&](const Scope *Each) {
        return encloses(Each, Subject.Context);
      }))
    return;
  for (const Scope *Each : Subject.JudgedIn) {
    Touch Reached = Builder.enter(Each, {});
    Domain Where{Reached.Where.Dims, {}, Reached.Where.Bounds};
    Builder.linearizer().classifyExactly(Reached.Where.Bounds, Where);
    Builder.addParameters(Where.Parameters);
    isl::set Judged = Bench.Isl.sizes(Where);
    Result.JudgedSizes = Result.JudgedSizes.is_null()
                             ? Judged
                             : Result.JudgedSizes.unite(Judged);
  }
}

void UnitBuilder::addPlacements(const Life &Subject, AccessBuilder &Builder,
                                Array &Result) {
  for (const PlacedView &Each : Bench.From.Placements) {
    if (Each.Placed->Storage != Subject.Storage ||
        floorMod(Each.Offset, Each.Alignment).is(0))
      continue;
    Touch Made = Builder.enter(Each.Where, {Each.Offset});
    if (!Made.IsExact || Made.Uncertain || !Made.Arms.empty())
      continue;
    Builder.addParameters(Made.Where.Parameters);
    Result.Placements.push_back(
        {Bench.Names.of(Each.Placed->Name), locationOf(Each.Op->getLoc()),
         Bench.Isl.value(Made.Where, Made.Subscripts[0])
             .intersect_domain(Bench.Isl.points(Made.Where)),
         Each.Alignment});
  }
}

/// Whether the layout may put two elements in the same place.
bool UnitBuilder::mayShareMemory(const Root &Storage, AccessBuilder &Builder) {
  if (Storage.Places.empty())
    return false;
  const Scope *Lanes = Storage.Where;
  Exprs Element = Bench.From.addLanes(Lanes, Storage.Whole->Sizes);
  Touch Placed = Builder.enter(
      Lanes, map_to_vector<4>(Storage.Places, [&](const Expr &Each) {
        return fillSlots(Each, Element);
      }));
  return !Placed.IsExact || !Bench.Isl.relation(Placed.Where, Placed.Subscripts)
                                 .get()
                                 .is_injective()
                                 .is_true();
}

/// Whether the array exists wherever the bounds of its context hold. Data can
/// lead to an allocation, but it does not make any access certain.
static bool isReached(const Life &Subject) {
  Exprs Taken;
  for (const Scope *Each : pathTo(Subject.Context)) {
    bool IsFree = Each->Kind == ScopeKind::Arm && !Each->Taken.isLost() &&
                  encloses(Each, Subject.Storage->Where);
    if (Each->IsUncertain || (Each->Kind == ScopeKind::Arm && !IsFree))
      return false;
    if (IsFree)
      Taken.push_back(Each->Taken);
  }
  // Conditions that share no value cannot rule each other out.
  SmallPtrSet<const Atom *, 4> Seen;
  bool AreFree = true;
  for (const Expr &Condition : Taken)
    forEachAtom(Condition, [&](const Atom &Of) {
      AreFree &= Of.Kind == AtomKind::Unknown
                     ? Of.IsData && Seen.insert(&Of).second
                     : Of.Kind == AtomKind::NonNegative;
    });
  return AreFree;
}

void UnitBuilder::fill(const Life &Subject, Array &Result, Extension Extend) {
  std::unique_ptr<AccessBuilder> Builder = choosePresentation(Subject);
  Linearizer &Linear = Builder->linearizer();
  for (const Expr &Size : Builder->shape()) {
    Domain Own;
    Result.Shape.push_back(Linear.classify(Size, Own)
                               ? Bench.Isl.size(Own.Parameters, Size)
                               : isl::pw_aff());
  }
  Result.Accesses = Builder->makeAccesses();
  if (any_of(Result.Accesses, std::mem_fn(&Access::isWrite)) &&
      mayShareMemory(*Subject.Storage, *Builder))
    Result.Obstacle = "its layout may put several elements in one place";
  addHandOns(Subject, *Builder, Result);
  addJudgedSizes(Subject, *Builder, Result);
  addPlacements(Subject, *Builder, Result);
  if (Extend)
    Extend(*Builder, Result);

  Domain Context{{}, Builder->parameters(), {}};
  for (const Expr &Bound : Linear.contextBounds())
    Context.Bounds.push_back(Linear.resolve(Bound, Context.Bounds));
  if (!Linear.classify(Exprs(Context.Bounds), Context) || !isReached(Subject))
    Result.CertainSizes =
        isl::set::empty(allSizes(Bench.Isl.ctx()).get_space());
  erase_if(Context.Bounds, std::mem_fn(&Expr::isLost));
  Sizes.apply(std::move(Context), Result);
}

std::string UnitBuilder::nameOf(const Root &Storage) {
  std::string &Name = Names[&Storage];
  if (Name.empty())
    Name = Storage.Kind == RootKind::Global
               ? Storage.Symbol.str()
               : Bench.Names.of(Storage.Alias ? Storage.Alias : Storage.Name);
  return Name;
}

Array UnitBuilder::makeArray(const Life &Subject, Extension Extend) {
  const Root &Storage = *Subject.Storage;
  Array Result;
  Result.Name = nameOf(Storage);
  Result.Loc =
      locationOf((Storage.Alias ? Storage.Alias : Storage.Name).getLoc());
  Result.IsFresh = Storage.Kind == RootKind::Allocation;
  Result.Obstacle = Bench.From.Obstacle;
  if (Result.Obstacle.empty()) {
    // Thousands of simple accesses are no reason to give up.
    constexpr uint64_t PerEvent = 1000;
    Budget Limit(Bench.Isl.ctx(), SaturatingMultiplyAdd<uint64_t>(
                                      std::min(PerEvent, Operations),
                                      Subject.Events.size(), Operations));
    fill(Subject, Result, Extend);
    if (Limit.failed())
      Result.Obstacle = Limit.spent()
                            ? "the budget was spent on modelling its accesses"
                            : "isl could not express its accesses";
  }
  if (Result.Obstacle.empty())
    return Result;
  Array Stopped{Result.Name, Result.Loc, Result.IsFresh};
  Stopped.ValidSizes = allSizes(Bench.Isl.ctx());
  Stopped.Obstacle = Result.Obstacle;
  return Stopped;
}

std::vector<Array> UnitBuilder::makeArrays() {
  std::vector<Array> Arrays;
  for (const Root *Storage : Bench.From.Roots) {
    if (!Storage->IsReported)
      continue;
    bool IsFirst = true;
    for (const Life &Each : livesOf(*Storage)) {
      Arrays.push_back(makeArray(Each));
      Arrays.back().IsAnotherEnd = !std::exchange(IsFirst, false);
    }
  }
  return Arrays;
}

std::vector<ProductCandidate> UnitBuilder::makeProducts() {
  std::vector<ProductCandidate> Products;
  for (const Update &Each : Bench.From.Updates) {
    const Update::Operand *Operands[] = {&Each.C, &Each.A, &Each.B};
    if (any_of(Operands, [](const Update::Operand *Operand) {
          return Operand->Subscripts.size() != 2;
        }))
      continue;
    Budget Limit(Bench.Isl.ctx(), Operations);
    // Whatever encloses a structured operation makes no difference to it.
    const Scope *Outside = nullptr;
    if (Each.Where && Each.Where->Op == Each.Op)
      for (Outside = Each.Where; Outside && Outside->Op == Each.Op;)
        Outside = Outside->Parent;
    Linearizer Linear(Bench, nullptr);
    Domain Where;
    for (const Scope *Level : pathTo(Each.Where)) {
      if (!Level->Counter || encloses(Level, Outside))
        continue;
      Expr Counter(*Level->Counter);
      Where.Dims.push_back(Level->Counter);
      // Its sizes matter only in that they can be 2 or more.
      if (Level->Op == Each.Op)
        Where.Bounds.append(
            {Counter, std::min<int64_t>(Counter.span().High, 2) - Counter});
      else
        append_range(Where.Bounds, Level->Bounds);
    }
    Exprs All = Where.Bounds;
    for (const Update::Operand *Operand : Operands)
      append_range(All, Operand->Subscripts);
    if (!Linear.classify(All, Where))
      continue;

    ProductCandidate New{Each.Op->getName().getStringRef().str(),
                         locationOf(Each.Op->getLoc()),
                         Bench.Isl.points(Where)};
    Where.Bounds.clear();
    for (const Update::Operand *Operand : Operands) {
      const View &Through = *Operand->Through;
      New.Operands.push_back({Through.Storage ? nameOf(*Through.Storage)
                                              : Bench.Names.of(Through.Name),
                              AccessKind::Read,
                              Bench.Isl.map(Where, Operand->Subscripts)});
    }
    New.Operands.push_back(New.Operands.front());
    New.Operands.back().Kind = AccessKind::Write;
    if (!Limit.failed())
      Products.push_back(std::move(New));
  }
  return Products;
}

} // namespace polycover::tracing
