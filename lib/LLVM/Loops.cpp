//===- Loops.cpp - Induction variables, iterations and exits --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"
#include "OpenMP.h"
#include "llvm/IR/Instructions.h"
#include "isl/constraint.h"

using namespace llvm;
using namespace polycover;

/// The exits of a loop that has more are not related to its iterations.
static constexpr size_t MaxExits = 4;
static constexpr uint64_t MaxShortLoop = 16;

Term Evaluator::firstValue(const PHINode &Phi) {
  Block Before = Graph.loopOf(Phi.getParent())->getLoopPreheader();
  return valueAt(*Phi.getIncomingValueForBlock(Before), Before);
}

Term Evaluator::nextValue(const PHINode &Phi) {
  Block Latch = Graph.loopOf(Phi.getParent())->getLoopLatch();
  return valueAt(*Phi.getIncomingValueForBlock(Latch), Latch);
}

/// The one constant among the cases of \p Step, as in `min(left, 64)`.
std::optional<Integer> Evaluator::usualStep(const Polynomial &Step,
                                            const PHINode &Phi) {
  const Loop *L = Graph.loopOf(Phi.getParent());
  if (!Step.isAffine() || Restarts >= MaxRestarts ||
      Refuted.count({&Phi, Guess::HasUsualStep}) ||
      !Step.mentions(
          [&](AtomId Id) { return Atoms[Id].Kind == Atom::Function; }) ||
      any_of(Atoms.symbolsOf(Step), [&](AtomId Id) {
        const auto *Other = dyn_cast_or_null<PHINode>(Atoms[Id].Origin);
        return L->contains(Atoms[Id].Scope) &&
               !(Other && Other->getParent() == Phi.getParent());
      }))
    return std::nullopt;
  // A step of 0 is that of the iteration in which the loop is left.
  std::set<Integer> Constants;
  bool HasOthers = false;
  Atoms.toIsl(Step)
      .foreach_piece([&](const isl::set &, const isl::aff &Piece) {
        isl::val Constant = constantOf(Piece);
        HasOthers |= Constant.is_null();
        if (Constant.is_int().is_true() && Constant.is_zero().is_false())
          Constants.insert(Terms::fromIsl(Constant));
        return isl::stat::ok();
      })
      .release();
  if (Constants.size() != 1 || !HasOthers)
    return std::nullopt;
  return *Constants.begin();
}

/// The value of \p Phi if \p Next, which has no symbol of its loop, is that of
/// the next iteration.
Term Evaluator::delayed(const PHINode &Phi, const Polynomial &Next) {
  const Loop &L = *Graph.loopOf(Phi.getParent());
  unsigned Dimension = depthOf(&L) - 1;
  Polynomial Counter = Terms::counter(Dimension);
  Term First = firstValue(Phi);
  Polynomial Later = Atoms.substitute(Next, Dimension, Counter - 1, &L);
  if (Atoms.substitute(Later, Dimension, 0, &L) == First.Value)
    return term(Later);
  return choose({{Atoms.whereNonNegative(Counter - 1), term(Later)},
                 {Atoms.whereNonNegative(Polynomial() - Counter), First}},
                Phi.getParent());
}

/// Guesses that \p Phi has grown by \p Step in each iteration that is
/// completed. Its value is then one step, whatever that is, past the iteration
/// before.
Term Evaluator::withShortLastStep(const PHINode &Phi, const Integer &Step) {
  const Loop &L = *Graph.loopOf(Phi.getParent());
  unsigned Dimension = depthOf(&L) - 1;
  Polynomial Counter = Terms::counter(Dimension);
  Term First = firstValue(Phi);
  Polynomial Regular = First.Value + Counter * Step;
  Memory::Mark Before = Known.mark();
  Known.Values[&Phi] = term(Regular);
  Polynomial Next = nextValue(Phi).Value;
  Known.forgetSince(Before);
  if (any_of(Atoms.symbolsOf(Next),
             [&](AtomId Id) { return L.contains(Atoms[Id].Scope); }))
    return unknown(Phi);
  Term Result = delayed(Phi, Next);
  Guesses.push_back({{&Phi, Guess::HasUsualStep},
                     Result.Value - Regular,
                     {},
                     L.getLoopLatch()});
  return Result;
}

/// The value is first a symbol. If the next iteration's value turns out to be
/// that symbol plus an invariant, all that was found on the way is forgotten.
Term Evaluator::recurrence(const PHINode &Phi) {
  const Loop &L = *Graph.loopOf(Phi.getParent());
  unsigned Bits = bitsOf(Phi);
  bool IsInteger = Phi.getType()->isIntegerTy();
  AtomId Id = symbolFor(Phi, Role::Value, &L,
                        IsInteger && Bits > 1 ? Interval::ofSigned(Bits)
                                              : Interval::ofUnsigned(Bits));
  Term Current = term(Polynomial::atom(Id));
  if (isCarriedByThread(Phi))
    return Current;
  Memory::Mark Before = Known.mark();
  size_t OldGuesses = Guesses.size();
  Known.Values[&Phi] = Current;
  Term Next = nextValue(Phi);
  Polynomial Step = Next.Value - Current.Value;
  if (Atoms.varies(Step, L)) {
    if (strideOf(&L))
      return Current;
    if (none_of(Atoms.symbolsOf(Next.Value),
                [&](AtomId Other) { return L.contains(Atoms[Other].Scope); })) {
      Known.forgetSince(Before);
      return delayed(Phi, Next.Value);
    }
    std::optional<Integer> Usual = usualStep(Step, Phi);
    if (!Usual)
      return Current;
    Known.forgetSince(Before);
    Guesses.resize(OldGuesses);
    return withShortLastStep(Phi, *Usual);
  }
  Known.forgetSince(Before);

  // The steps of a vector loop and of its remainder add up to a row.
  if (Step.isAffine() &&
      count_if(Step.summands(), [&](const Polynomial::Summand &Each) {
        return !Each.first.empty() &&
               Atoms[Each.first[0]].Kind == Atom::Function;
      }) > 1) {
    Integer Unit = Step.content();
    Polynomial Count = Step.divide(Unit).first;
    Step = simplified(Atoms.toIsl(Count), Atoms.rangeOf(Count), L) * Unit;
  }
  const Value &First = *Phi.getIncomingValueForBlock(L.getLoopPreheader());
  Polynomial Growth = Step * iterationOf(L);
  Interval Signed = Interval::ofSigned(Bits);
  Term Result =
      IsInteger && Bits > 1 && Signed.contains(Next.Range)
          ? term(numberAt(First, Reading::Signed, L.getLoopPreheader()).Value +
                     Growth,
                 Signed)
          : term(valueAt(First, L.getLoopPreheader()).Value + Growth);
  for (Guess &Each : drop_begin(Guesses, OldGuesses))
    Each.Value = Each.Value.substitute([&](AtomId Other) {
      return Other == Id ? Result.Value : Polynomial::atom(Other);
    });
  return Result;
}

/// How often \p L seems to run at most, if it counts between small constants.
static std::optional<int64_t> shortTripCount(const Loop &L) {
  for (const PHINode &Phi : L.getHeader()->phis()) {
    const auto *First = dyn_cast<ConstantInt>(
        Phi.getIncomingValueForBlock(L.getLoopPreheader()));
    const Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    for (const Value *Counter : {static_cast<const Value *>(&Phi), Next})
      for (const User *U : isa<Instruction>(Counter) && First
                               ? to_vector(Counter->users())
                               : SmallVector<const User *>()) {
        const auto *Bound = isa<ICmpInst>(U)
                                ? dyn_cast<ConstantInt>(U->getOperand(1))
                                : nullptr;
        const auto *Jump = Bound && U->hasOneUse()
                               ? dyn_cast<BranchInst>(U->user_back())
                               : nullptr;
        if (!Jump || !L.contains(Jump) || !L.isLoopExiting(Jump->getParent()))
          continue;
        APInt Distance = (Bound->getValue() - First->getValue()).abs();
        if (Distance.ule(MaxShortLoop))
          return Distance.getZExtValue() + 1;
      }
  }
  return std::nullopt;
}

/// `part * n` is affine in each iteration of `for (part = 0; part < 4; ...)`.
Term Evaluator::byIteration(Term X, Block At) {
  for (const Loop *L = Graph.loopOf(At); L && !X.Value.isAffine();
       L = L->getParentLoop()) {
    Polynomial Counter = Terms::counter(depthOf(L) - 1);
    auto [Slope, Rest] = X.Value.divide(Counter);
    std::optional<int64_t> Last = shortTripCount(*L);
    if (Slope.asConstant() || !Slope.isAffine() || !Last ||
        !takeToLieIn(term(Counter), {Integer(0), Integer(*Last)},
                     {L->getHeader(), Guess::IsShortLoop}, At))
      continue;
    SmallVector<std::pair<isl::set, Term>> Cases;
    for (int64_t Iteration : seq_inclusive<int64_t>(0, *Last))
      Cases.push_back(
          {Atoms.whereZero(Counter - Iteration), term(Slope * Iteration)});
    X = term(Rest + choose(Cases, At).Value, X.Range);
  }
  return X;
}

namespace {
/// How a condition behaves as a counter grows.
enum class Trend { Irregular, NeverRises, Falls };
} // namespace

static Trend trendOf(const isl::basic_set &Piece, unsigned Dimension) {
  struct State {
    unsigned Dimension;
    Trend Found = Trend::NeverRises;
  } Scan{Dimension};
  auto Visit = [](isl_constraint *Each, void *User) {
    auto &Scan = *static_cast<State *>(User);
    bool Involves = isl_constraint_involves_dims(
                        Each, isl_dim_set, Scan.Dimension, 1) != isl_bool_false;
    bool Limits = isl_constraint_is_equality(Each) == isl_bool_false &&
                  isl_constraint_is_upper_bound(
                      Each, isl_dim_set, Scan.Dimension) == isl_bool_true;
    isl_constraint_free(Each);
    if (Involves)
      Scan.Found = Trend::Falls;
    return Involves && !Limits ? isl_stat_error : isl_stat_ok;
  };
  isl::basic_set Plain = isl::manage(isl_basic_set_remove_divs_involving_dims(
      Piece.copy(), isl_dim_set, Dimension, 1));
  if (numDims(Plain, isl::dim::div) != numDims(Piece, isl::dim::div) ||
      isl_basic_set_foreach_constraint(Piece.get(), Visit, &Scan) !=
          isl_stat_ok)
    return Trend::Irregular;
  return Scan.Found;
}

/// An iteration starts if all earlier ones continue.
void Evaluator::boundIterations(LoopSummary &Summary, unsigned Dimension) {
  Trend Worst = Trend::Falls;
  Summary.Continued =
      isl::manage(isl_set_compute_divs(Summary.Continued.release()));
  for (const isl::basic_set &Piece : piecesOf(Summary.Continued))
    Worst = std::min(Worst, trendOf(Piece, Dimension));
  Summary.IsMonotone = Worst != Trend::Irregular;
  Summary.Ends = Worst == Trend::Falls;

  Polynomial Counter = Terms::counter(Dimension);
  if (Summary.IsMonotone) {
    isl::set Later = Atoms.substitute(Summary.Continued, Dimension, Counter - 1)
                         .intersect(Atoms.whereNonNegative(Counter - 1));
    Summary.Started = Atoms.whereZero(Counter).unite(Later);
    return;
  }
  // The lane's dimension holds an earlier iteration for a moment.
  unsigned Spare = Atoms.laneDimension();
  Polynomial Earlier = Terms::counter(Spare);
  isl::set All = Atoms.whereNonNegative(Counter);
  isl::set Leaving = All.subtract(Summary.Continued);
  isl::set TooLate =
      Atoms.substitute(Leaving, Dimension, Earlier)
          .intersect(Atoms.whereNonNegative(Counter - Earlier - 1))
          .eliminate(isl::dim::set, Spare, 1);
  Summary.Started = coalesced(All.subtract(coalesced(TooLate)).gist(Context));
}

/// Symbols of the enclosing region say in which iteration and by which exit the
/// loop is left, and facts tie them to the conditions.
void Evaluator::addDataExit(LoopSummary &Summary, const Loop &L,
                            const isl::set &Continued, Symbols Deciding) {
  const Loop *Outer = L.getParentLoop();
  unsigned Dimension = depthOf(&L) - 1;
  ArrayRef<Edge> Exits = Graph.exitsOf(L);
  const Instruction &Jump = *L.getHeader()->getTerminator();
  Summary.IsMonotone = false;
  Summary.Ends = true;
  Summary.When =
      symbolFor(Jump, Role::ExitIteration, Outer, Interval::ofUnsigned(63));
  Summary.Last = Polynomial::atom(*Summary.When);
  Polynomial Remaining = *Summary.Last - Terms::counter(Dimension);

  isl::set Leaving = Atoms.nowhere();
  if (Exits.size() > 1)
    Summary.Where = symbolFor(Jump, Role::ExitEdge, Outer,
                              {Integer(0), Integer(int64_t(Exits.size()) - 1)});
  if (Exits.size() > MaxExits) {
    // Nothing is known of how it ends, so that is no matter of input either.
    Summary.Started =
        Summary.Started.intersect(Atoms.whereNonNegative(Remaining));
    return;
  }
  for (auto [Index, Exit] : enumerate(Exits)) {
    isl::set Taken = reach(Exit, L.getHeader());
    if (Summary.Where)
      Taken = Taken.intersect(
          Atoms.whereZero(Polynomial::atom(*Summary.Where) - int64_t(Index)));
    Leaving = Leaving.unite(Taken);
  }
  Leaving = Leaving.intersect(Atoms.whereZero(Remaining));

  auto Stays = [&](AtomId Id) { return !L.contains(Atoms[Id].Scope); };
  for (AtomId Id : Terms::symbolsOf(Leaving))
    if (!Stays(Id) && !is_contained(Deciding, Id))
      Deciding.push_back(Id);
  isl::set Ending = Leaving.intersect(possibleValues(Deciding, &L, Stays));
  Ending = coalesced(forSome(Ending, Deciding)
                         .intersect(Summary.Started)
                         .eliminate(isl::dim::set, Dimension, 1));
  // Where no ending is possible, the loop is not entered in any run that
  // counts.
  Symbols Own{*Summary.When};
  if (Summary.Where)
    Own.push_back(*Summary.Where);
  isl::set Impossible = Context.subtract(forSome(Ending, Own));
  if (!isEmpty(withRanges(Impossible)))
    Ending = Ending.unite(Impossible);
  for (AtomId Id : Own)
    Atoms.setCauses(Id, Deciding);

  addFact(Outer, Ending);
  addFact(&L, Continued.intersect(Atoms.whereNonNegative(Remaining - 1))
                  .unite(Leaving));
  Summary.Started =
      Summary.Started.intersect(Atoms.whereNonNegative(Remaining));
}

Evaluator::LoopSummary Evaluator::summaryOf(const Loop &L) {
  if (auto *Found = Known.Loops.find(&L); Found != Known.Loops.end())
    return Found->second;
  isl::set Continued =
      reach(Edge{L.getLoopLatch(), L.getHeader()}, L.getHeader());
  LoopSummary Summary;
  Summary.Continued = Continued;

  auto Stays = [&](AtomId Id) { return !L.contains(Atoms[Id].Scope); };
  Symbols Deciding = Terms::symbolsOf(Continued);
  erase_if(Deciding, Stays);
  bool IsExact = true;
  if (!Deciding.empty()) {
    isl::set Possible = possibleValues(Deciding, &L, Stays);
    Summary.Continued =
        coalesced(forSome(Continued.intersect(Possible), Deciding));
    IsExact =
        Summary.Continued.intersect(Possible).is_subset(Continued).is_true();
  }
  boundIterations(Summary, depthOf(&L) - 1);
  if (strideOf(&L)) {
    HasIrregularStride |= !IsExact || !Summary.Ends;
    boundStrides(Summary, L);
  } else if (!IsExact)
    addDataExit(Summary, L, Continued, std::move(Deciding));
  return Known.Loops[&L] = Summary;
}

/// One of the pieces of \p Value, if it gives the value at all of \p Points.
static isl::pw_aff withFewestPieces(const isl::pw_aff &Value,
                                    const isl::set &Points) {
  isl::pw_aff Simple = coalesced(Value.gist(Points));
  isl::pw_aff Result = Simple;
  if (isl_pw_aff_n_piece(Simple.get()) > 4)
    return Result;
  Value
      .foreach_piece([&](const isl::set &, const isl::aff &Piece) {
        if (!isEmpty(Simple.ne_set(Piece).intersect(Points)))
          return isl::stat::ok();
        Result = Piece;
        return isl::stat::error();
      })
      .release();
  return Result;
}

/// \p Value, as simple as it can be wherever \p L is entered.
Polynomial Evaluator::simplified(const isl::pw_aff &Value,
                                 const Interval &Range, const Loop &L) {
  isl::set Entered = knownAt(L.getLoopPreheader()).intersect(Context);
  Entered = Entered.intersect(
      Atoms.rangesOf(Atoms.symbolsOf(Atoms.fromIsl(Value, Range))));
  return Atoms.fromIsl(withFewestPieces(Value, Entered), Range);
}

Polynomial Evaluator::lastIteration(const Loop &L) {
  LoopSummary Summary = summaryOf(L);
  if (Summary.Last)
    return *Summary.Last;
  if (strideOf(&L))
    return *(Known.Loops[&L].Last = endOfStrides(Summary, L));
  unsigned Dimension = depthOf(&L) - 1;
  isl::set Leaving = Atoms.whereNonNegative(Terms::counter(Dimension))
                         .subtract(Summary.Continued);
  // { Point[] -> [iteration] }
  isl::map Ends =
      isl::manage(
          isl_map_from_pw_aff(Atoms.toIsl(Terms::counter(Dimension)).release()))
          .intersect_domain(Leaving);
  Ends =
      isl::manage(isl_map_eliminate(Ends.release(), isl_dim_in, Dimension, 1));
  isl::pw_aff First = Ends.lexmin_pw_multi_aff().at(0);

  Polynomial Last = simplified(First, Interval::ofUnsigned(63), L);
  Known.Loops[&L].Last = Last;
  return Last;
}

/// { Point[] }: where \p L, once entered, is left by \p Exit.
isl::set Evaluator::whereLeft(const Loop &L, Edge Exit) {
  ArrayRef<Edge> Exits = Graph.exitsOf(L);
  if (Exits.size() == 1)
    return Atoms.everywhere();
  if (strideOf(&L))
    return seenFrom(reach(Exit, L.getHeader()), L.getHeader(),
                    L.getLoopPreheader());
  LoopSummary Summary = summaryOf(L);
  if (Summary.Where) {
    const auto *Place = find_if(Exits, [&](Edge Other) {
      return Other.From == Exit.From && Other.To == Exit.To;
    });
    return Atoms.whereZero(Polynomial::atom(*Summary.Where) -
                           (Place - Exits.begin()));
  }
  return coalesced(reach(Exit, L.getHeader())
                       .intersect(Summary.Started)
                       .eliminate(isl::dim::set, depthOf(&L) - 1, 1));
}

isl::set Evaluator::endlessPoints() {
  isl::set Endless = Atoms.nowhere();
  // The points of one loop can bring in further loops.
  for (size_t Index = 0; Index < Known.Loops.size(); ++Index) {
    auto [L, Summary] = Known.Loops.begin()[Index];
    if (Summary.Ends)
      continue;
    unsigned Dimension = depthOf(L) - 1;
    isl::set Left = Atoms.whereNonNegative(Terms::counter(Dimension))
                        .subtract(Summary.Continued)
                        .eliminate(isl::dim::set, Dimension, 1);
    Endless = Endless.unite(
        pointsOf(L->getLoopPreheader()).intersect(Context).subtract(Left));
  }
  return Endless;
}
