//===- Effects.cpp - From conditions on symbols to must and may -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Effects.h"
#include "Library.h"
#include "polycover/Support/Budget.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace polycover;

/// No more writes than this are joined.
static constexpr size_t MaxJoined = 64;

SmallVector<const Value *> RunSets::sizeValues(const Evaluator &Eval) const {
  return map_to_vector(Parameters,
                       [&](AtomId Id) { return Eval.terms()[Id].Origin; });
}

bool RunSets::isParameter(const Evaluator &Eval, AtomId Symbol) const {
  const Value *Origin = Eval.terms()[Symbol].Origin;
  return is_contained(Parameters, Symbol) || !Eval.userNameOf(Symbol).empty() ||
         (isa_and_nonnull<Argument>(Origin) &&
          Origin->getType()->isIntegerTy());
}

Symbols RunSets::hiddenSymbols(const Evaluator &Eval,
                               const isl::set &Set) const {
  Symbols Hidden = Terms::symbolsOf(Set);
  erase_if(Hidden, [&](AtomId Id) { return isParameter(Eval, Id); });
  return Hidden;
}

isl::set RunSets::possibleValues(Evaluator &Eval, Symbols &Chosen) const {
  auto Stays = [&](AtomId Id) { return isParameter(Eval, Id); };
  isl::set Possible = Eval.terms().everywhere();
  for (const Loop *L = Base;; L = L->getParentLoop()) {
    Possible = Possible.intersect(Eval.possibleValues(Chosen, L, Stays));
    if (!L)
      return Possible;
  }
}

std::string polycover::doubtAbout(const Instruction &At, const Terms &Atoms,
                                  AtomId Symbol) {
  const Atom &Cause = Atoms[Symbol];
  if (!Cause.Causes.empty())
    return doubtAbout(At, Atoms, Cause.Causes.front());
  std::string Text = describe(At) + " depends on ";
  const auto *I = dyn_cast_or_null<Instruction>(Cause.Origin);
  if (Cause.Meaning)
    return Text + Cause.Meaning;
  if (!Cause.Factors.empty())
    return Text + "a product of variables";
  if (isa_and_nonnull<BasicBlock, BranchInst, SwitchInst>(Cause.Origin))
    return Text + "many conditions on data";
  if (Cause.Origin && Cause.Origin->getType()->isPointerTy() &&
      !isa<LoadInst, PHINode>(Cause.Origin))
    return Text + "the value of a pointer";
  if (!I)
    return Text + "a value that is not known";
  if (isa<CallBase>(I))
    return Text + "the outcome of " + describe(*I);
  if (isa<PHINode>(I))
    return Text + "a variable that does not change by a fixed step";
  Text += isa<LoadInst>(I)  ? "data that is read"
          : isa<CmpInst>(I) ? "a condition on data"
                            : "an expression that is not affine";
  if (unsigned Line = locationOf(*I).Line)
    Text += " at line " + std::to_string(Line);
  return Text;
}

namespace {
/// Removes the symbols of one loop, or the last ones.
class Quantifier {
public:
  Quantifier(Evaluator &Eval, const RunSets &Runs, const Loop *Level)
      : Eval(Eval), Runs(Runs), Level(Level), IsLast(Level == Runs.Base),
        Depth(depthOf(Level)) {}

  void run(std::vector<Effect> &Effects);

private:
  /// The values that some symbols can take, as sets of points.
  struct Choices {
    Symbols Chosen;
    isl::set Possible;
    /// Null unless the symbols decide whether the array is kept.
    isl::set Keeping;
  };

  bool stays(AtomId Id) const {
    return IsLast ? Runs.isParameter(Eval, Id)
                  : !Level->contains(Eval.terms()[Id].Scope);
  }
  Symbols localsOf(const isl::set &Set) const;
  const Choices &choicesFor(const Symbols &Locals);
  isl::set widen(const isl::set &Points, const isl::set &Like) const {
    return resized(resized(Points, Depth), numDims(Like));
  }
  bool isWithin(const isl::set &Part, const isl::set &Whole) const;
  isl::set perIteration(const Effect &E) const;
  isl::set perIteration(ArrayRef<Effect> Parts) const;
  int64_t placeOf(const Effect &E) const {
    return E.Model.Stmt->Position[Depth];
  }

  isl::set addCertain(const Effect &E, const Choices &Values,
                      const isl::set &Possible, const isl::set &Known);
  void split(Effect E, const Symbols &Locals);
  void join(ArrayRef<Effect> All);
  void joinStrides(const Evaluator::Stride &By);
  void addRead(const Effect &Like, int64_t Shift);
  void guardAbandonedReads(ArrayRef<Effect> All);

  Evaluator &Eval;
  const RunSets &Runs;
  const Loop *Level;
  bool IsLast;
  unsigned Depth;
  std::map<Symbols, Choices> KnownChoices;
  std::vector<Effect> Result;
  /// The writes that are not certain on their own, and the parts that are.
  std::vector<Effect> Uncertain, CertainParts;
};
} // namespace

Symbols Quantifier::localsOf(const isl::set &Set) const {
  Symbols Locals = Terms::symbolsOf(Set);
  erase_if(Locals, [&](AtomId Id) { return stays(Id); });
  return Locals;
}

const Quantifier::Choices &Quantifier::choicesFor(const Symbols &Locals) {
  auto [Entry, IsNew] = KnownChoices.try_emplace(Locals);
  Choices &Values = Entry->second;
  if (!IsNew)
    return Values;
  Values.Chosen = Locals;
  if (!IsLast) {
    Values.Possible = Eval.possibleValues(Values.Chosen, Level,
                                          [&](AtomId Id) { return stays(Id); });
    return Values;
  }
  Values.Possible = Runs.possibleValues(Eval, Values.Chosen);
  auto Joins = [&](const isl::set &Points) {
    Symbols Others = localsOf(Points);
    if (none_of(Others,
                [&](AtomId Id) { return is_contained(Values.Chosen, Id); }))
      return false;
    for (AtomId Id : Others)
      if (!is_contained(Values.Chosen, Id))
        Values.Chosen.push_back(Id);
    Values.Possible = Runs.possibleValues(Eval, Values.Chosen);
    return true;
  };
  bool Keeps = !Runs.Kept.is_null() && Joins(Runs.Kept);
  bool IsGuarded = Joins(Runs.Valid);
  if (Joins(Eval.context()))
    Values.Possible = Values.Possible.intersect(Eval.context());
  if (IsGuarded)
    Values.Possible = coalesced(Values.Possible.intersect(Runs.Valid));
  if (Keeps)
    Values.Keeping = coalesced(Values.Possible.intersect(Runs.Kept));
  return Values;
}

bool Quantifier::isWithin(const isl::set &Part, const isl::set &Whole) const {
  return Part.intersect_params(Eval.context().params())
      .is_subset(Whole)
      .is_true();
}

/// { [Iteration..., Cell...] }, for the iterations of this level.
isl::set Quantifier::perIteration(const Effect &E) const {
  return E.Cells.project_out(isl::dim::set, Depth, depthOf(E.In) - Depth);
}

isl::set Quantifier::perIteration(ArrayRef<Effect> Parts) const {
  std::vector<isl::set> Sets;
  for (const Effect &E : Parts)
    Sets.push_back(perIteration(E));
  isl::space Space = Sets.front().get_space();
  return unionOf(Space, std::move(Sets));
}

/// Adds the parts of \p E that are certain, but for \p Known, and returns them.
isl::set Quantifier::addCertain(const Effect &E, const Choices &Values,
                                const isl::set &Possible,
                                const isl::set &Known) {
  auto Add = [&](const isl::set &Cells, Certainty Sure) {
    isl::set New = Known.is_null() ? Cells : coalesced(Cells.subtract(Known));
    if (isEmpty(New.intersect_params(Eval.context().params())))
      return;
    Result.push_back(E);
    Result.back().Cells = New;
    Result.back().Model.Sure = std::max(Sure, E.Model.Sure);
  };
  isl::set Always =
      forAll(E.Cells, Values.Chosen, widen(Values.Possible, E.Cells));
  Add(Always, Certainty::Must);
  if (Values.Keeping.is_null() || !E.Model.isWrite() ||
      isWithin(Possible, Always))
    return Always;
  isl::set IfKept =
      forAll(E.Cells, Values.Chosen, widen(Values.Keeping, E.Cells));
  if (isWithin(IfKept, Always))
    return Always;
  Add(IfKept, Certainty::UnlessAbandoned);
  return coalesced(IfKept.unite(Always));
}

void Quantifier::split(Effect E, const Symbols &Locals) {
  E.Cells = withConstants(E.Cells, E.Constants);
  E.Constants.clear();
  E.Model.Views.clear();
  const Choices &Values = choicesFor(Locals);
  isl::set Possible = coalesced(forSome(
      E.Cells.intersect(widen(Values.Possible, E.Cells)), Values.Chosen));
  if (E.Model.Sure != Certainty::May) {
    // A read that depends on data in a loop is hardly ever certain.
    if (E.Model.isWrite() || IsLast) {
      isl::set Certain = addCertain(E, Values, Possible, {});
      if (isWithin(Possible, Certain))
        return;
      if (E.Model.isWrite() && E.Model.Sure == Certainty::Must) {
        Uncertain.push_back(E);
        CertainParts.push_back(E);
        CertainParts.back().Cells = Certain;
      }
    }
    E.Model.Sure = Certainty::May;
    E.Model.Doubt = doubtAbout(*E.At, Eval.terms(), Locals.front());
  }
  E.Cells = Possible;
  if (!E.IsSummary)
    Result.push_back(std::move(E));
}

/// Adds a possible read of the cells of \p Like, just before or after it.
void Quantifier::addRead(const Effect &Like, int64_t Shift) {
  auto Stmt = std::make_shared<Statement>(*Like.Model.Stmt);
  Stmt->Loops.resize(Depth);
  Stmt->Position.resize(Depth + 1);
  Stmt->Position.back() += Shift;
  Result.push_back({{AccessKind::Read, Certainty::May, Stmt},
                    Like.At,
                    Level,
                    perIteration(Like)});
}

void Quantifier::join(ArrayRef<Effect> All) {
  if (Uncertain.size() < 2 || Uncertain.size() > MaxJoined)
    return;
  auto [First, Last] =
      std::minmax_element(Uncertain.begin(), Uncertain.end(),
                          [&](const Effect &A, const Effect &B) {
                            return placeOf(A) < placeOf(B);
                          });
  auto Stmt = std::make_shared<Statement>(*Last->Model.Stmt);
  Stmt->Loops.resize(Depth);
  Stmt->Position.resize(Depth + 1);
  Stmt->Position.back() += 1;
  Effect Joined{{AccessKind::Write, Certainty::Must, Stmt},
                Last->At,
                Level,
                perIteration(Uncertain)};

  Symbols Locals = localsOf(Joined.Cells);
  const Choices &Values = choicesFor(Locals);
  size_t OldSize = Result.size();
  addCertain(Joined, Values, forSome(Joined.Cells, Locals),
             perIteration(CertainParts));
  if (Result.size() == OldSize)
    return;
  // The join is later than the stores that it stands for. These reads keep it
  // from making itself or a write in between seem dead.
  Joined.Cells = Result.back().Cells.unite(Result[OldSize].Cells);
  addRead(Joined, 1);
  if (any_of(All, [&, First = First, Last = Last](const Effect &E) {
        return E.Model.isWrite() && E.Model.Sure != Certainty::May &&
               placeOf(E) >= placeOf(*First) && placeOf(E) <= placeOf(*Last) &&
               none_of(Uncertain,
                       [&](const Effect &U) { return U.At == E.At; });
      }))
    addRead(Joined, 0);
}

/// Adds what the loop as a whole certainly writes, just after it.
void Quantifier::joinStrides(const Evaluator::Stride &By) {
  if (Uncertain.empty() || Uncertain.size() > MaxJoined)
    return;
  isl::set Written = coalesced(forSome(perIteration(Uncertain), By.IsReal));
  if (Symbols Locals = localsOf(Written); !Locals.empty()) {
    const Choices &Values = choicesFor(Locals);
    Written = forAll(Written, Values.Chosen, widen(Values.Possible, Written));
  }
  Written = Eval.writtenInSomeStride(*Level, Written);
  // The reads keep it from overlapping with the stores that it stands for.
  for (auto [Kind, Shift] : {std::pair(AccessKind::Read, 1),
                             {AccessKind::Write, 1},
                             {AccessKind::Read, 2}}) {
    auto Stmt = std::make_shared<Statement>(*Uncertain.back().Model.Stmt);
    Stmt->Loops.resize(Depth - 1);
    Stmt->Position.resize(Depth);
    Stmt->Position.back() += Shift;
    bool IsWrite = Kind == AccessKind::Write;
    Result.push_back(
        {{Kind, IsWrite ? Certainty::Must : Certainty::May, Stmt},
         Uncertain.back().At,
         Level->getParentLoop(),
         IsWrite ? Written : isl::set::universe(Written.get_space()),
         {},
         /*IsSummary=*/IsWrite});
  }
}

/// A path that abandons the array skips some writes, so what it reads later may
/// be what they would have overwritten.
void Quantifier::guardAbandonedReads(ArrayRef<Effect> All) {
  std::optional<int64_t> LastRead;
  auto Skippable = [](const Effect &E) {
    return E.Model.Sure == Certainty::UnlessAbandoned;
  };
  if (Runs.Kept.is_null() || none_of(Result, Skippable))
    return;
  isl::set Abandoning = Runs.Kept.complement();
  for (const Effect &E : All)
    if (!E.Model.isWrite() && placeOf(E) > LastRead.value_or(-1) &&
        !isEmpty(E.Cells.intersect(widen(Abandoning, E.Cells))))
      LastRead = placeOf(E);
  for (size_t Index = 0, Count = Result.size(); LastRead && Index < Count;
       ++Index)
    if (Skippable(Result[Index]) && placeOf(Result[Index]) < *LastRead)
      addRead(Effect(Result[Index]), -1);
}

void Quantifier::run(std::vector<Effect> &Effects) {
  std::vector<Effect> Own;
  for (Effect &E : Effects)
    (polycover::isWithin(E.In, Level) ? Own : Result).push_back(std::move(E));
  DenseMap<const isl_set *, Symbols> LocalsOfPattern;
  for (const Effect &E : Own) {
    auto [Locals, IsNew] = LocalsOfPattern.try_emplace(E.Cells.get());
    if (IsNew)
      Locals->second = localsOf(E.Cells);
    if (Locals->second.empty() || hasFailed(Eval.terms().ctx()))
      Result.push_back(E);
    else
      split(E, Locals->second);
  }
  if (const Evaluator::Stride *By = Eval.strideOf(Level))
    joinStrides(*By);
  else
    join(Own);
  if (IsLast)
    guardAbandonedReads(Own);
  Effects = std::move(Result);
}

void polycover::replaceWhere(std::vector<Effect> &Effects,
                             const isl::set &Points, ArrayRef<Effect> Rough,
                             unsigned Rank, StringRef Doubt) {
  isl::set Sizes = resized(Points, 0);
  for (Effect &E : Effects)
    E.Cells = E.Cells.subtract(resized(Sizes, numDims(E.Cells)));
  for (Effect E : Rough) {
    unsigned Depth = depthOf(E.In);
    E.Cells = resized(resized(withConstants(E.Cells, E.Constants), Depth),
                      Depth + Rank)
                  .intersect(resized(Sizes, Depth + Rank));
    E.Constants.clear();
    E.Model.Sure = Certainty::May;
    E.Model.IsFill = false;
    E.Model.Doubt = describe(*E.At) + Doubt.str();
    if (!isEmpty(E.Cells))
      Effects.push_back(std::move(E));
  }
}

void polycover::quantifySymbols(std::vector<Effect> &Effects, Evaluator &Eval,
                                const RunSets &Runs) {
  SetVector<const Loop *> Loops;
  for (const Effect &E : Effects)
    for (const Loop *L = E.In; L != Runs.Base; L = L->getParentLoop())
      Loops.insert(L);
  SmallVector<const Loop *> Levels = Loops.takeVector();
  stable_sort(Levels, [](const Loop *A, const Loop *B) {
    return depthOf(A) > depthOf(B);
  });
  Levels.push_back(Runs.Base);
  for (const Loop *Level : Levels)
    Quantifier(Eval, Runs, Level).run(Effects);
  stable_sort(Effects, [](const Effect &A, const Effect &B) {
    return A.Model.Stmt->Position < B.Model.Stmt->Position;
  });
}
