//===- ArrayImporter.cpp - One array of a function to the model -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// First the sizes at which the array exists are found. Knowing them, its
// accesses are evaluated, which gives simple terms. Last, the symbols that are
// no parameters are quantified away.
//
//===----------------------------------------------------------------------===//

#include "ArrayImporter.h"
#include "Collector.h"
#include "Elements.h"
#include "Failures.h"
#include "HandOn.h"
#include "Inputs.h"
#include "Naming.h"
#include "Triage.h"
#include "polycover/Support/Budget.h"

using namespace llvm;
using namespace polycover;

namespace {
class ArrayImporter {
public:
  ArrayImporter(const FunctionImport &Shared, const Root &Array,
                const ArrayUses &Uses, Complexity &Tangle);

  void run(ImportedArray &Result);

private:
  bool isRewriting() const { return Shared.Aim == Purpose::Rewrite; }
  void measure();
  void findValidRuns();

  void focus();
  std::vector<Layout> layouts();
  void addInitialContents(Collector &Accesses);
  void evaluate();
  void evaluateUntilConfirmed();
  bool evaluateInStrides(const Evaluator::StrideList &Strides);
  void findParameters();
  void addOpaque(polycover::Array &Model, Naming &Names, AtomId Size);
  void describeRuns(polycover::Array &Model, Naming &Names);
  void describeAccesses(ImportedArray &Result, Naming &Names);
  void describeOrigins(ImportedArray &Result, Naming &Names);

  const FunctionImport &Shared;
  const Root &Array;
  const Storage &Declared;
  const ArrayUses &Uses;
  Terms Atoms;
  Evaluator Eval;

  /// The block in which the array comes to be.
  Evaluator::Block Birth = nullptr;
  /// The sizes that the user gives, or none.
  SmallVector<Polynomial, 4> GivenSizes;
  bool IsOpen = false;
  std::optional<Measure> Size;
  RunSets Runs;
  /// { Point[] }: where the array is made, whatever its size.
  isl::set Made, Exceptions;
  /// The valid and the doubtful runs before any access was evaluated.
  std::pair<isl::set, isl::set> Focused;

  Layout Shape;
  std::vector<Effect> Effects;
  SmallVector<Collector::Stray> Strays;
  HandOn Leaving;
  /// What the allocation itself writes, and the uses of the storage it moves.
  Touch Initial;
  ArrayUses Moved;
};
} // namespace

ArrayImporter::ArrayImporter(const FunctionImport &Shared, const Root &Array,
                             const ArrayUses &Uses, Complexity &Tangle)
    : Shared(Shared), Array(Array), Declared(Array.Declared), Uses(Uses),
      Atoms(Shared.Ctx, Shared.Graph.deepestNest()),
      Eval(Shared.F, Shared.Graph, Tangle, Atoms, Shared.Sizes, *Array.Pointer,
           Shared.Aim) {}

/// The first `memset` outside loops, whose length suggests a shape.
static const Touch *findBulkFill(const ArrayUses &Uses, const Flow &Graph) {
  const Touch *First = nullptr;
  for (const Touch &Each : Uses.Touches)
    if (Each.IsFill && Each.Bytes && !Each.Bytes->Factors.empty() &&
        !Graph.loopOf(Each.At->getParent()) &&
        (!First || Graph.positionOf(*Each.At) < Graph.positionOf(*First->At)))
      First = &Each;
  return First;
}

void ArrayImporter::measure() {
  Size.emplace(Eval);
  GivenSizes.clear();
  if (!Declared.Bytes || Declared.Kind == StorageKind::Argument)
    for (const isl::pw_aff &Given : Shared.Sizes.extentOf(Declared.Name))
      GivenSizes.push_back(Eval.fromUser(Given));
  if (!GivenSizes.empty()) {
    if (GivenSizes.size() == 1)
      for (const Product &Inner : Declared.InnerSizes)
        GivenSizes.push_back(static_cast<int64_t>(Inner.Scale));
    return Size->take(GivenSizes, std::max<uint64_t>(Declared.ElementSize, 1));
  }
  if (Declared.Bytes)
    return Size->take(*Declared.Bytes, Birth);
  IsOpen = true;
  if (const Touch *Fill = findBulkFill(Uses, Shared.Graph))
    Size->take(*Fill->Bytes, Fill->At->getParent());
  if (Size->bytes().Sizes.size() < 2)
    Size.emplace(Eval);
}

void ArrayImporter::findParameters() {
  Runs.Parameters.clear();
  auto Add = [&](const Polynomial &P, auto &Self) -> void {
    for (AtomId Id : Atoms.symbolsOf(P))
      if (!is_contained(Runs.Parameters, Id)) {
        Runs.Parameters.push_back(Id);
        Self(Polynomial::of(Atoms[Id].Factors), Self);
      }
  };
  for (const Polynomial &Each : Size->bytes().Sizes)
    Add(Each, Add);
  for (const Polynomial &Each : drop_begin(Shape.Sizes, Shape.IsOpen))
    Add(Atoms.linearize(Each, Runs.Base), Add);
}

void ArrayImporter::findValidRuns() {
  do {
    measure();
    findParameters();
    Made = Eval.pointsOf(Birth);
    Runs.Valid = Made.intersect(Size->valid());
    Runs.Doubtful = Atoms.nowhere();
    if (!isRewriting())
      excludeFailures(Eval, Runs, /*InLoops=*/false);
  } while (!Eval.confirmGuesses([](const Guess &) { return false; }));
  excludeEndlessRuns(Eval, Runs);
  if (!isRewriting())
    return;
  // One size that is negative or too large makes the allocation fail.
  const Factors &Bytes = Size->bytes();
  Exceptions = Made.subtract(Size->required());
  if (!IsOpen && Bytes.Sizes.size() == 1 && Bytes.total().isAffine() &&
      Size->required()
          .is_equal(Atoms.whereNonNegative(Bytes.total()))
          .is_true() &&
      Interval::ofSigned(64).contains(Atoms.rangeOf(Bytes.total())))
    Exceptions = Atoms.nowhere();
  if (Size->canWrap())
    for (const Polynomial &Each : Bytes.Sizes)
      Exceptions = Exceptions.unite(Atoms.whereNonNegative(
          Atoms.linearize(Each, Runs.Base) - Size->safeFactor()));
}

/// From here on, the evaluator knows the bounds of the valid sizes.
void ArrayImporter::focus() {
  Symbols Hidden = Runs.hiddenSymbols(Eval, Runs.Valid);
  if (!Hidden.empty())
    Runs.Valid = Runs.Valid.intersect(Runs.possibleValues(Eval, Hidden));
  for (AtomId Id : Runs.Parameters)
    if (Atoms[Id].Scope)
      Hidden.push_back(Id);
  isl::set Known = inAnyIteration(forSome(Runs.Valid, Hidden));
  if (!Shared.Sizes.assumed().is_null())
    Known = Known.intersect(Eval.fromUser(Shared.Sizes.assumed()));
  Known = coalesced(Known.intersect(Atoms.rangesOf(Terms::symbolsOf(Known))));
  if (isl_set_n_basic_set(Known.get()) > 1)
    Known = Known.simple_hull();
  const Loop *Outermost = Runs.Base ? Runs.Base->getOutermostLoop() : nullptr;
  Evaluator::Block Start = Outermost ? Outermost->getLoopPreheader() : Birth;
  Eval.focus(Start, Known);
  if (!Hidden.empty() && !Runs.Base)
    Eval.addGuards(Runs.Valid);
  measure();
  if (!Size->bytes().total().isAffine() && !Runs.Base)
    Eval.focus(Start, Known.intersect(Size->boundProducts()));
  if (Size->bytes().Sizes.size() <= 1 && Size->bytes().total().isAffine() &&
      !IsOpen && GivenSizes.size() <= 1 && Declared.InnerSizes.empty())
    Eval.expandShortLoops();
}

std::vector<Layout> ArrayImporter::layouts() {
  uint64_t ElementSize = std::max<uint64_t>(Declared.ElementSize, 1);
  if (!GivenSizes.empty())
    return {{GivenSizes, false, ElementSize}};
  SmallVector<uint64_t> Inner;
  for (const Product &Each : Declared.InnerSizes)
    if (Each.Factors.empty())
      Inner.push_back(Each.Scale);
    else
      Inner.clear();
  if (IsOpen && Size->bytes().Sizes.empty()) {
    Layout Rows{{Polynomial()}, true, ElementSize};
    for (uint64_t Each : Inner)
      Rows.Sizes.push_back(static_cast<int64_t>(Each));
    return {Rows};
  }
  std::vector<Layout> Candidates =
      possibleLayouts(Size->bytes(), ElementSize, Inner);
  for (Layout &Each : Candidates)
    Each.IsOpen = IsOpen;
  // A variable-length array such as `a[4][n]` keeps its dimensions.
  std::stable_partition(Candidates.begin(), Candidates.end(),
                        [&](const Layout &Each) {
                          return Each.Sizes.size() > Declared.InnerSizes.size();
                        });
  return Candidates;
}

void ArrayImporter::addInitialContents(Collector &Accesses) {
  std::optional<Allocation> Heap = allocationBy(*Array.Pointer);
  if (!Heap)
    return;
  const auto &Call = cast<CallBase>(*Array.Pointer);
  Initial = {&Call, AccessKind::Write};
  if (Heap->Contents == InitialContents::Moved) {
    const Value *Old = Call.getArgOperand(0);
    if (allocationBy(*Old) && !Runs.Base &&
        allocationBy(*Old)->Contents == InitialContents::Unwritten) {
      Root Before{Old, Declared};
      Moved = Shared.Finder.usesOf(*Old, Shared.F.function());
      Shared.Finder.addIndirectTouches(Moved, Before, Shared.F);
      erase_if(Moved.Touches, [&](const Touch &Each) {
        return Shared.F.dominators().dominates(&Call, Each.At);
      });
      Accesses.addTouches(*Old, Moved);
      Accesses.markInherited();
    } else {
      Initial.Doubt = describe(Call) + " keeps what was there before";
      Moved.Touches = {Initial};
      Accesses.addTouches(Call, Moved);
    }
  }
  if (Declared.IsZeroed) {
    Initial.IsFill = true;
    Accesses.addSpan(Initial, 0, Size->bytes().total());
  }
}

void ArrayImporter::evaluate() {
  measure();
  Collector Accesses(Eval, Array, Birth);
  if (Declared.PaddingBits && !Declared.IsFlexibleStruct && !isRewriting())
    Accesses.countBits();
  addInitialContents(Accesses);
  Accesses.addTouches(*Array.Pointer, Uses);
  std::tie(Shape, Effects) = Accesses.finish(layouts());
  Strays.assign(Accesses.strays().begin(), Accesses.strays().end());
  findParameters();
  if (isRewriting())
    return;
  if (Declared.IsFresh)
    Leaving = findHandOn(Eval, Shared.Finder, Array, Uses, Runs.Base);
  Runs.Kept = Leaving.Kept;
  excludeFailures(Eval, Runs, /*InLoops=*/true);
  excludeDivisionsByZero(Eval, Runs);
  doubtStrayValues(Eval, Runs);
}

void ArrayImporter::evaluateUntilConfirmed() {
  do {
    std::tie(Runs.Valid, Runs.Doubtful) = Focused;
    evaluate();
    excludeEndlessRuns(Eval, Runs);
  } while (!Eval.confirmGuesses(
      [&](const Guess &Claim) { return Size->proves(Claim); }));
}

bool ArrayImporter::evaluateInStrides(const Evaluator::StrideList &Strides) {
  std::vector<Effect> Rough = Effects;
  isl::set ValidBefore = Runs.Valid;
  Eval.countInStrides(Strides);
  evaluateUntilConfirmed();

  // Where a stride is not positive, only what was known before holds.
  isl::set Failing = Eval.whereStridesFail();
  Runs.Valid = coalesced(Runs.Valid.unite(ValidBefore.intersect(Failing)));
  if (isl::set Endless = Eval.whereStridesNeverEnd();
      Runs.hiddenSymbols(Eval, Endless).empty()) {
    Runs.Valid = coalesced(Runs.Valid.subtract(Endless));
    Failing = Failing.subtract(Endless);
  }
  if (!isEmpty(Failing.intersect(Runs.Valid))) {
    if (!Runs.Kept.is_null())
      Runs.Kept = coalesced(Runs.Kept.unite(Failing));
    replaceWhere(
        Effects, Failing, Rough, Shape.cellRank(),
        " depends on a step that may be zero or negative; --assume can "
        "rule that out");
  }
  return Eval.confirmGuesses([&](const Guess &Claim) {
    return Size->proves(Claim);
  }) && Eval.hasRegularStrides();
}

/// A witness cannot choose what \p Size is computed from either, since the run
/// that it then gets may not count.
void ArrayImporter::addOpaque(polycover::Array &Model, Naming &Names,
                              AtomId Size) {
  Model.OpaqueParameters.push_back(Names.nameOf(Size));
  if (const Value *Origin = Atoms[Size].Origin)
    for (const Argument *Arg : argumentsOf(*Origin))
      if (std::optional<AtomId> Id = Eval.symbolOf(*Arg);
          Id && Eval.userNameOf(*Id).empty())
        Model.OpaqueParameters.push_back(Names.nameOf(*Id));
}

void ArrayImporter::describeRuns(polycover::Array &Model, Naming &Names) {
  Witnesses Evidence(Eval, Runs);
  isl::set Possible = Evidence.possibly(Runs.Valid);
  isl::set Certain = Evidence.certainly(
      isEmpty(Runs.Doubtful) ? Runs.Valid : Runs.Valid.subtract(Runs.Doubtful));
  if (!Runs.Kept.is_null()) {
    isl::set Kept = Runs.Kept.intersect(Runs.Valid);
    isl::set Judged = Evidence.possibly(Kept);
    Model.JudgedSizes = Names.toSizes(Judged);
    if (!Runs.hiddenSymbols(Eval, Runs.Kept).empty())
      Certain = Certain.subtract(Judged.subtract(Evidence.certainly(Kept)));
  }
  for (AtomId Id : Runs.Parameters)
    if (Evidence.hasExactPoints(Id))
      Certain = Certain.intersect(Evidence.whereExact(Id));
    else if (!Evidence.isFree(Id))
      addOpaque(Model, Names, Id);
  if (Certain.get() != Possible.get() && !Possible.is_subset(Certain).is_true())
    Model.CertainSizes = Names.toSizes(Certain);

  // A function that only allocates hands on memory, for its caller to fill.
  bool IsRawMemory =
      Effects.empty() && Declared.Kind == StorageKind::Heap &&
      Uses.Shows.empty() &&
      (Declared.ElementSize == 0 || !mayFillArrays(Shared.F, Shared.Graph));
  bool IsPaddingUnclear =
      Declared.MayHidePadding && (Model.IsRawBytes || !Declared.ElementType);
  for (const Delivery &Given : Leaving.Deliveries) {
    isl::set Elements =
        Names.toModel(elementsHandedOn(Given, Eval, Shape, Runs, Evidence));
    if (IsRawMemory || IsPaddingUnclear || !isInhabited(Elements))
      continue;
    if (Model.HandedOn.is_null() && Given.At)
      Model.HandedOnAt = locationOf(*Given.At);
    Model.HandedOn =
        Model.HandedOn.is_null() ? Elements : Model.HandedOn.unite(Elements);
  }

  // All parameters are known now, and so the types that limit them.
  for (AtomId Id : Runs.Parameters)
    Names.nameOf(Id);
  Symbols Used = Terms::symbolsOf(Possible);
  append_range(Used, make_first_range(Names.names()));
  append_range(Used, Eval.mentionedByUser());
  Model.ValidSizes =
      coalesced(Names.toSizes(Possible.intersect(Atoms.rangesOf(Used))));
}

void ArrayImporter::describeAccesses(ImportedArray &Result, Naming &Names) {
  polycover::Array &Model = Result.Model;
  for (auto [Index, Each] : enumerate(Shape.Sizes))
    Model.Shape.push_back(Index == 0 && Shape.IsOpen
                              ? isl::pw_aff()
                              : Names.toSize(Atoms.linearize(Each, Runs.Base)));

  for (const Effect &E : Effects) {
    Access Next = Names.toModel(E);
    for (const Collector::Stray &Each : Strays)
      if (Each.At == E.At && Next.Sure == Certainty::Must &&
          E.In == Shared.Graph.loopOf(E.At->getParent()) && !isRewriting() &&
          all_of(Atoms.symbolsOf(Each.Index),
                 [&](AtomId Id) { return Runs.isParameter(Eval, Id); }))
        Next.Views.push_back({Declared.Name, Each.Dimension,
                              Names.toFunction(Each.Index, depthOf(E.In)),
                              Names.toFunction(Each.Size, depthOf(E.In))});
    Model.Accesses.push_back(std::move(Next));
    Result.Instructions.push_back(E.At);
  }
  describeElements(Model, Declared, Shape, Shared.Aim, Shared.Ctx);
}

void ArrayImporter::describeOrigins(ImportedArray &Result, Naming &Names) {
  Result.ElementSize = Shape.ElementSize;
  Result.Exceptions = Names.toSizes(Witnesses(Eval, Runs).possibly(Exceptions));
  for (const auto &[Id, Name] : Names.names()) {
    const Atom &Symbol = Atoms[Id];
    const Value *Source =
        Symbol.Origin && !Symbol.Scope && Symbol.Causes.empty()
            ? Shared.F.originalOf(*Symbol.Origin)
            : nullptr;
    if (Source && Source->getType()->isIntegerTy() &&
        (isa<Argument>(Source) ||
         !Shared.Graph.loopOf(cast<Instruction>(Symbol.Origin)->getParent())))
      Result.Parameters[Name] = {const_cast<Value *>(Source),
                                 Eval.rangeOfType(*Symbol.Origin).Low < 0};
  }
}

void ArrayImporter::run(ImportedArray &Result) {
  Birth = birthOf(Array, Uses, Shared.F);
  Runs.Base = Shared.Graph.loopOf(Birth);
  if (Shared.Graph.isDoomed(Birth)) {
    Result.Model.Obstacle = "it exists only in runs that abort";
    return;
  }
  findValidRuns();
  if (isEmpty(Made)) {
    Result.IsNeverMade = true;
    Result.Model.Obstacle = "no run gets to its allocation";
    return;
  }
  focus();
  Focused = {Runs.Valid, Runs.Doubtful};
  evaluateUntilConfirmed();
  if (hasFailed(Shared.Ctx))
    return;
  Evaluator::StrideList Strides =
      Eval.possibleStrides(ArrayRef(Shape.Sizes).drop_front(), Runs.Base);
  Result.HasStrides = !Strides.empty();
  if (Shared.Counted == Steps::Strides && !evaluateInStrides(Strides)) {
    Result.Model.Obstacle = "a loop with a step of run-time size is irregular";
    return;
  }
  Runs.Valid = Runs.Valid.intersect(Size->valid());
  // A loop whose step is not positive may never end.
  for (auto [L, Step] : Strides)
    if (Eval.mayWaitFor(*L, Step))
      Runs.Doubtful = Runs.Doubtful.unite(
          Atoms.whereNonNegative(Polynomial() - Polynomial::atom(Step)));
  Runs.Doubtful = inAnyIteration(Runs.Doubtful);
  Runs.Doubtful = Runs.Doubtful.unite(Size->whereMayWrap());

  quantifySymbols(Effects, Eval, Runs);
  Naming Names(Eval, Runs.Base);
  for (const Argument &Arg : Shared.F.function().args())
    for (AtomId Id : Runs.Parameters)
      if (Atoms[Id].Origin == &Arg)
        Names.nameOf(Id);
  describeAccesses(Result, Names);
  describeRuns(Result.Model, Names);
  Result.IsApproximate = any_of(Effects, [](const Effect &E) {
    return E.Model.isWrite() && E.Model.Sure == Certainty::May;
  });
  if (isRewriting())
    describeOrigins(Result, Names);
}

void polycover::evaluateArray(const FunctionImport &Shared, const Root &Array,
                              const ArrayUses &Uses, Complexity &Tangle,
                              ImportedArray &Result) {
  ArrayImporter(Shared, Array, Uses, Tangle).run(Result);
}
