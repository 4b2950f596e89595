//===- Collector.cpp - The effects of a function on one array -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Collector.h"
#include "Addresses.h"
#include "Masks.h"
#include "polycover/Support/Budget.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace polycover;

/// With more vague writes than this, their conditions are not evaluated.
static constexpr size_t FewVagueWrites = 4;
static constexpr unsigned MaxMergedFields = 8;

void Collector::addSpan(const Touch &Source, const Polynomial &Offset,
                        const Polynomial &Length, const isl::set &Condition) {
  const BasicBlock *Block = Source.At->getParent();
  isl::set Points = Eval.pointsOf(Block);
  if (!Condition.is_null())
    Points = Points.intersect(Condition);
  if (!Length.isZero())
    Spans.push_back(
        {&Source, Eval.flow().loopOf(Block), Points, Offset, Length});
}

void Collector::addLanes(const Touch &Source, const Polynomial &Offset,
                         const isl::set &Condition) {
  int64_t Width = Source.Bytes->Scale;
  const auto *Type = dyn_cast<FixedVectorType>(Source.Mask->getType());
  if (!Type)
    return Vague.push_back({&Source, mayTouch(*Source.At, Source.Kind)});
  SmallVector<isl::set, 16> On;
  for (unsigned Lane : seq(Type->getNumElements())) {
    On.push_back(
        whereLaneIsOn(Eval, *Source.Mask, Lane, Source.At->getParent()));
    if (!On.back().is_null())
      continue;
    Derived.push_back(Source);
    Derived.back().Doubt = describe(*Source.At) + " depends on its mask";
    return addSpan(Derived.back(), Offset, Width * Type->getNumElements(),
                   Condition);
  }
  for (auto [Lane, Points] : enumerate(On))
    if (!isEmpty(Points))
      addSpan(Source, Offset + Width * int64_t(Lane), Width,
              Condition.is_null() ? Points : Points.intersect(Condition));
}

/// Whether some bits of \p V may be those that were loaded from \p Address.
static bool mayKeepBits(const Value &V, const Value *Address,
                        unsigned Depth = 0) {
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    return Load->getPointerOperand() == Address;
  const auto *I = dyn_cast<Instruction>(&V);
  return I && (I->isBitwiseLogicOp() || isa<PHINode, SelectInst>(I)) &&
         Depth < MaxMergedFields &&
         any_of(
             I->operands(),
             [&](const Value *Operand) {
               return mayKeepBits(*Operand, Address, Depth + 1);
             });
}

bool Collector::isDecidedByData(const Touch &Source) const {
  Complexity &Tangle = Eval.complexity();
  return Tangle.inputsOf(*Source.Pointer, Source.At->getParent(), Birth)
             .HasData ||
         any_of(Source.Bytes->Factors, [&](const Value *Factor) {
           return Tangle.dependsOnData(*Factor);
         });
}

void Collector::addTouch(const Value &Start, const ArrayUses &Uses,
                         const Touch &Source) {
  const BasicBlock *Block = Source.At->getParent();
  if (!Source.Pointer || !Source.Bytes ||
      !isWithin(Eval.flow().loopOf(Block), Base))
    return Vague.push_back({&Source, mayTouch(*Source.At, Source.Kind)});

  // Only a read that is certain can show a fault.
  Complexity &Tangle = Eval.complexity();
  if (Source.Kind == AccessKind::Read && !isa<CallBase>(Source.At) &&
      Eval.flow().loopOf(Block) != Base &&
      Tangle.dependsOnData(*Source.Pointer))
    return Vague.push_back({&Source, ""});

  if (Tangle.skipsData() && isDecidedByData(Source))
    return Vague.push_back(
        {&Source, describe(*Source.At) + " depends on data in many ways"});

  for (const Target &To :
       targetsOf(Eval, Start, Uses, *Source.Pointer, Block)) {
    if (!To.Offset) {
      Vague.push_back(
          {&Source, describe(*Source.At) +
                        " goes through a pointer that does not "
                        "change by a fixed step, or may point elsewhere"});
      continue;
    }
    if (Source.Mask) {
      addLanes(Source, *To.Offset, To.Points);
      continue;
    }
    Polynomial Length = Integer(APInt(65, Source.Bytes->Scale));
    for (const Value *Factor : Source.Bytes->Factors) {
      // A product that is negative would take the access out of any array, and
      // a result that is negative reports an error.
      Polynomial Raw = Eval.valueAt(*Factor, Block).Value;
      Length = Length *
               (Factor == Source.At ||
                        (!Raw.isAffine() && Factor->getType()->isIntegerTy(64))
                    ? Raw
                    : Eval.numberAt(*Factor, Reading::Unsigned, Block).Value);
    }
    addSpan(Source, *To.Offset + int64_t(Source.Skipped), Length, To.Points);
  }
}

void Collector::addTouches(const Value &Start, const ArrayUses &Uses) {
  for (const Touch &Source : Uses.Touches) {
    if (Eval.flow().isDoomed(Source.At->getParent()) ||
        Eval.function().isPhantom(*Source.At) || hasFailed(Atoms.ctx()))
      continue;
    // An optimizer merges the stores to several bit-fields.
    if (CountsBits && !Source.Bits && isa<StoreInst>(Source.At) &&
        mayKeepBits(*Source.At->getOperand(0), Source.Pointer)) {
      Derived.push_back(Source);
      Derived.back().Doubt =
          describe(*Source.At) + " may set only some bit-fields";
      addTouch(Start, Uses, Derived.back());
    } else {
      addTouch(Start, Uses, Source);
    }
  }
}

void Collector::markInherited() {
  erase_if(Spans,
           [](const Span &S) { return S.Source->Kind == AccessKind::Read; });
  InheritedSpans = Spans.size();
}

Effect Collector::effectOf(const Touch &Source) {
  const Flow &Graph = Eval.flow();
  const Loop *In = Graph.loopOf(Source.At->getParent());
  // What follows the last iteration counts as the end of each.
  bool IsOutside = !isWithin(In, Base);
  if (IsOutside)
    In = Base;
  std::shared_ptr<const Statement> &Known = Statements[Source.At];
  if (!Known) {
    auto Stmt = std::make_shared<Statement>(
        Statement{statementName(*Source.At), locationOf(*Source.At)});
    Stmt->Loops.resize(depthOf(In), LoopKind::Sequential);
    Stmt->Position.push_back(IsOutside ? INT32_MAX
                                       : Graph.positionOf(*Source.At));
    for (const Loop *L = In; L; L = L->getParentLoop())
      Stmt->Position.insert(Stmt->Position.begin(), Graph.positionOf(*L));
    Known = Stmt;
  }
  Access Model{Source.Kind,
               Source.Doubt.empty() ? Certainty::Must : Certainty::May, Known};
  Model.Doubt = Source.Doubt;
  // A single store of a constant is no fill to speak of.
  Model.IsFill = Source.IsFill && (In != Base || isa<CallBase>(Source.At));
  Model.IsAtomic = Source.At->isAtomic();
  Model.IsByOtherName = Source.IsByOtherName;
  return {std::move(Model), Source.At, In};
}

/// A possible access to any cell, at \p Points or else in any iteration.
Effect Collector::anywhere(const Touch &Source, isl::set Points,
                           unsigned Rank) {
  Effect Result = effectOf(Source);
  unsigned Depth = depthOf(Result.In);
  if (Points.is_null()) {
    Points = Atoms.everywhere();
    for (unsigned Dimension : seq(Depth))
      Points = Points.lower_bound_si(isl::dim::set, Dimension, 0);
  }
  Result.Model.Sure = Certainty::May;
  Result.Model.IsFill = false;
  Result.Cells = resized(resized(Points, Depth), Depth + Rank);
  return Result;
}

/// `a[i][j]` must keep `j` within its row, even if the array goes on.
void Collector::findStrays(const Span &S, const Layout &Shape) {
  const DataLayout &Data = S.Source->At->getDataLayout();
  const auto *Step = dyn_cast_or_null<GEPOperator>(S.Source->Pointer);
  if (Base || !isa<LoadInst, StoreInst>(S.Source->At) ||
      !S.Source->Doubt.empty())
    return;
  uint64_t Stride = Shape.ElementSize;
  size_t Declared =
      std::min(Array.Declared.InnerSizes.size(), Shape.Sizes.size() - 1);
  for (size_t Level = Shape.Sizes.size() - 1; Step && Declared-- > 0; --Level) {
    auto *Row = dyn_cast<ArrayType>(Step->getSourceElementType());
    const auto *First = Step->getNumIndices() == 2
                            ? dyn_cast<ConstantInt>(Step->getOperand(1))
                            : nullptr;
    if (!Row || !First || !First->isZero() || !Step->isInBounds() ||
        Data.getTypeAllocSize(Row->getElementType()) != Stride ||
        Shape.Sizes[Level] != static_cast<int64_t>(Row->getNumElements()) ||
        S.Length != static_cast<int64_t>(Shape.ElementSize))
      return;
    Polynomial Index =
        Eval.valueAt(*Step->getOperand(2), S.Source->At->getParent()).Value;
    Interval Range{Integer(0), *Shape.Sizes[Level].asConstant() - 1};
    if (Index.isAffine() && !Range.contains(Atoms.rangeOf(Index)) &&
        isInhabited(Atoms.whereOutside(Index, Range).intersect(S.Points)))
      Strays.push_back(
          {S.Source->At, unsigned(Level), Index, Shape.Sizes[Level]});
    Stride *= Row->getNumElements();
    Step = dyn_cast<GEPOperator>(Step->getPointerOperand());
  }
}

/// \p S with its offset and length in bits.
static Span inBits(Span S) {
  S.Offset = S.Offset * 8;
  S.Length = S.Length * 8;
  if (std::optional<BitRange> Bits = S.Source->Bits;
      Bits && S.Source->Doubt.empty()) {
    S.Offset = S.Offset + int64_t(Bits->Begin % 8);
    S.Length = int64_t(Bits->End - Bits->Begin);
  }
  return S;
}

std::pair<Layout, std::vector<Placed>>
Collector::place(std::vector<Layout> Candidates) {
  auto IsPart = [](const Span &S) { return S.Source->Bits.has_value(); };
  if (!CountsBits || InheritedSpans || none_of(Spans, IsPart) ||
      Candidates.front().ElementSize != Array.Declared.ElementSize)
    return placeAll(Eval, std::move(Candidates), Spans, Base);

  // The neighbours of a bit-field are now known to stay as they are.
  erase_if(Spans, [&](const Span &S) {
    return IsPart(S) && !S.Source->Doubt.empty() &&
           S.Source->Bits->Begin < S.Source->Bits->End;
  });
  for (Layout &Each : Candidates)
    Each.ElementSize *= 8;
  auto Result = placeAll(Eval, std::move(Candidates),
                         map_to_vector<0>(Spans, inBits), Base);
  Result.first.ElementSize /= 8;
  Result.first.HasBits = Result.first.HasBytes;
  return Result;
}

std::pair<Layout, std::vector<Effect>>
Collector::finish(std::vector<Layout> Candidates) {
  auto [Shape, Places] = place(std::move(Candidates));
  unsigned Rank = Shape.cellRank();
  std::vector<Effect> Effects;
  for (auto [Index, Place] : enumerate(Places)) {
    const Span &S = Spans[Index];
    Effect Next = effectOf(*S.Source);
    Next.Cells = Place.Cells;
    Next.Constants = Place.Constants;
    if (Index < InheritedSpans) {
      // What `realloc` cuts off is no fault, and nothing else is found twice.
      Next.Model.Sure = std::max(Next.Model.Sure, Certainty::UnlessAbandoned);
      Next.Model.IsFill = false;
    } else {
      findStrays(S, Shape);
    }
    if (isl_set_plain_is_empty(Next.Cells.get()) != isl_bool_true)
      Effects.push_back(std::move(Next));
    if (Place.Lost.is_null())
      continue;
    Effects.push_back(anywhere(*S.Source, Place.Lost, Rank));
    Effects.back().Model.Doubt =
        describe(*S.Source->At) +
        " has an index that is no affine row and column of it; --assume can "
        "fix the sizes";
  }

  size_t VagueWrites = count_if(Vague, [](const auto &Each) {
    return Each.first->Kind == AccessKind::Write;
  });
  for (const auto &[Source, Doubt] : Vague) {
    const BasicBlock *Block = Source->At->getParent();
    bool IsWorthPoints = Source->Kind == AccessKind::Write &&
                         VagueWrites <= FewVagueWrites &&
                         !Eval.complexity().skipsData() &&
                         isWithin(Eval.flow().loopOf(Block), Base);
    Effects.push_back(anywhere(
        *Source, IsWorthPoints ? Eval.pointsOf(Block) : isl::set(), Rank));
    if (Source->Doubt.empty())
      Effects.back().Model.Doubt = Doubt;
  }

  return {Shape, std::move(Effects)};
}
