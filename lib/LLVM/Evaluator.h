//===- Evaluator.h - Symbolic values and the points at which code runs ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Evaluation is lazy and exact: what cannot be computed becomes a symbol, so a
// branch on data is a condition on a symbol, and nothing is approximated here.
//
// Moduli such as 2^32 make isl slow, so a value is first taken not to wrap. The
// guesses are confirmed against the points that follow from them, which is
// sound by induction over time. Where one fails, evaluation starts again.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_EVALUATOR_H
#define POLYCOVER_LIB_LLVM_EVALUATOR_H

#include "Complexity.h"
#include "Terms.h"
#include "polycover/Model/UserSizes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include <set>

namespace polycover {

/// An integer or address of n bits. It is congruent to Value modulo 2^n, and
/// Value lies in Range.
struct Term {
  Polynomial Value;
  Interval Range;
};

enum class Reading { Signed, Unsigned };

/// How the source reads the integer \p V.
Reading readingOf(const llvm::Value &V);

enum class Purpose {
  Check,
  /// Only what the IR guarantees is trusted, and runs that fail count. No
  /// allocation but that of the array has to succeed.
  Rewrite
};

/// The claim that a polynomial lies in a range whenever a block runs.
struct Guess {
  /// The questions that are asked of one value.
  enum Question {
    FitsSigned,
    FitsUnsigned,
    IsNonNegative,
    FillsGap,
    IsWithinTurn,
    HasUsualStep,
    IsShortLoop
  };
  using Site = std::pair<const llvm::Value *, Question>;
  Site Where;
  Polynomial Value;
  Interval Range;
  const llvm::BasicBlock *Block = nullptr;
};

class Evaluator {
public:
  using Block = const llvm::BasicBlock *;

  Evaluator(const PreparedFunction &F, const Flow &Graph, Complexity &Tangle,
            Terms &Atoms, const UserSizes &Sizes, const llvm::Value &Root,
            Purpose Aim);

  Terms &terms() const { return Atoms; }
  const Flow &flow() const { return Graph; }
  Complexity &complexity() const { return Tangle; }
  const PreparedFunction &function() const { return F; }

  /// \p V where \p At uses it.
  Term valueAt(const llvm::Value &V, Block At);
  /// The same, with a polynomial that is the very number.
  Term numberAt(const llvm::Value &V, Reading How, Block At);

  /// { Point[] }: where the Boolean \p V, as \p At uses it, is \p Wanted.
  isl::set whereIs(const llvm::Value &V, bool Wanted, Block At);
  /// { Point[] }: where \p E is taken, if its source runs.
  isl::set whereTaken(Edge E);
  /// { Point[] }: where \p Phi takes its input \p Index, if it runs.
  isl::set whereChosen(const llvm::PHINode &Phi, unsigned Index);
  /// \p Points, which hold in \p From, as seen from \p At after some loops.
  isl::set seenFrom(isl::set Points, Block From, Block At);

  /// { Point[] }: where \p B runs.
  isl::set pointsOf(Block B);

  /// The number of the iteration in which \p L is left.
  Polynomial lastIteration(const llvm::Loop &L);
  /// { Point[] }: where a loop that has been evaluated is never left.
  isl::set endlessPoints();

  /// { Point[] }: for each division that has been evaluated, where it divides
  /// by zero the first time that it runs.
  llvm::SmallVector<isl::set> divisionsByZero();

  /// From now on, only runs that get to \p Start, which is in no loop, and that
  /// satisfy the convex \p Known, { Point[] }, are of interest.
  void focus(Block Start, const isl::set &Known);
  /// Adds \p Points, { Point[] }, to what those runs satisfy. They are
  /// consulted only before a value is taken to wrap, so they may be tangled.
  void addGuards(const isl::set &Points) { Guards = Points; }
  /// From now on, a product with the counter of a short loop is split into
  /// cases. That suits an array without rows.
  void expandShortLoops() { ExpandsShortLoops = true; }
  const isl::set &context() const { return Context; }

  /// Loops, each with a symbol that its counter is multiplied by.
  using StrideList = llvm::MapVector<const llvm::Loop *, AtomId>;
  /// The symbols for a loop whose dimension counts in units of Size: the number
  /// of the iteration, whether a distance is one, and where the loop is left.
  struct Stride {
    AtomId Size, Iteration, IsReal, End;
  };
  /// The loops in \p Base whose counters have been multiplied by other than one
  /// of \p RowSizes.
  StrideList possibleStrides(llvm::ArrayRef<Polynomial> RowSizes,
                             const llvm::Loop *Base) const;
  /// Whether a variable of \p L grows by \p Step, and so may stand still.
  bool mayWaitFor(const llvm::Loop &L, AtomId Step) const;
  /// Starts again. From now on, results hold only where all strides are
  /// positive, and only if they turn out to be regular.
  void countInStrides(const StrideList &Chosen);
  bool hasRegularStrides() const { return !HasIrregularStride; }
  const Stride *strideOf(const llvm::Loop *L) const;
  /// { Point[] }: where a loop may be entered although its stride is not
  /// positive; and some of those points, at
  /// which no run that counts gets past its loop.
  isl::set whereStridesFail();
  isl::set whereStridesNeverEnd();
  /// { [Iteration..., Cell...] }: what \p L writes, from \p Written, { [
  /// Iteration..., distance, Cell...] }, which each distance would.
  isl::set writtenInSomeStride(const llvm::Loop &L, const isl::set &Written);

  /// Records that each iteration of \p Scope satisfies \p Points.
  void addFact(const llvm::Loop *Scope, const isl::set &Points);
  /// Records that \p Value lies in \p Range in all runs of interest.
  void addBound(const Polynomial &Value, const Interval &Range);
  /// { Point[] }: what is known of \p Chosen in an iteration of \p Scope. The
  /// symbols of \p Scope that this brings in are added, unless \p Stays.
  isl::set possibleValues(Symbols &Chosen, const llvm::Loop *Scope,
                          llvm::function_ref<bool(AtomId)> Stays);

  /// Checks the guesses so far, with the help of \p Prove for those that are
  /// not affine. If one fails, all that was evaluated is void.
  bool confirmGuesses(llvm::function_ref<bool(const Guess &)> Prove);

  /// A function of the user's parameters, { [size] }, or a set of them, { : }.
  Polynomial fromUser(const isl::pw_aff &Size);
  isl::set fromUser(const isl::set &Sizes);
  /// The name under which the user's options mention \p Symbol, if they do.
  llvm::StringRef userNameOf(AtomId Symbol) const;
  /// The symbols for this function's values that the options mention.
  Symbols mentionedByUser() const;

  /// The symbol that stands for \p Arg, if one has been needed.
  std::optional<AtomId> symbolOf(const llvm::Argument &Arg) const;

  /// The integers that \p V can be when it is a symbol.
  Interval rangeOfType(const llvm::Value &V) const;

private:
  struct LoopSummary {
    /// { Point[] }: the iterations that start, and those that also get past all
    /// exits. Only the first may be needed to bound a block.
    isl::set Started, Continued;
    /// Whether each iteration that can go on is one that starts.
    bool IsMonotone = false;
    /// If data decides when the loop is left: the iteration and the exit.
    std::optional<AtomId> When, Where;
    std::optional<Polynomial> Last;
    /// Whether it is clear without isl that the loop ends.
    bool Ends = false;
  };

  struct Fact {
    const llvm::Loop *Scope;
    isl::set Points;
    Symbols About;
  };

  /// What a symbol says of the value that it is made for.
  enum class Role {
    Value,
    Signed,
    Unsigned,
    Count,
    Outcome,
    Runs,
    ExitIteration,
    ExitEdge
  };

  /// All results, in the order in which they were found.
  struct Memory {
    llvm::MapVector<const llvm::Value *, Term> Values;
    llvm::MapVector<std::pair<const llvm::Value *, unsigned>, isl::set> Truths;
    llvm::MapVector<std::pair<Block, Block>, isl::set> Reaches;
    llvm::MapVector<Block, isl::set> Points;
    llvm::MapVector<const llvm::Loop *, LoopSummary> Loops;
    std::vector<Fact> Facts;

    using Mark = std::array<size_t, 6>;
    Mark mark() const;
    void forgetSince(const Mark &Then);
  };

  // Symbols.cpp
  AtomId symbolFor(const llvm::Value &Origin, Role Use, const llvm::Loop *Scope,
                   const Interval &Range);
  Term unknown(const llvm::Value &V);
  Term unknownResult(const llvm::Instruction &I, const Term &Left,
                     const Term &Right, const Interval &Range);
  void relateAddresses(const llvm::Instruction &Difference, const Term &End,
                       const Term &Begin);
  const llvm::Loop *scopeOf(const llvm::Value &V, unsigned Depth = 0) const;
  isl::set inFirstIteration(isl::set Points, Block At);
  AtomId userSymbol(llvm::StringRef Name);
  unsigned bitsOf(const llvm::Value &V) const;

  // Integers.cpp
  Term term(Polynomial Value) const;
  Term term(Polynomial Value, const Interval &Range) const;
  Term valueOf(const llvm::Value &V);
  Term compute(const llvm::Value &V);
  Term merge(const llvm::PHINode &Phi);
  Term choose(llvm::ArrayRef<std::pair<isl::set, Term>> Cases, Block At);
  Term wrap(const Term &X, const Interval &Range, Guess::Site Where, Block At);
  bool takeToLieIn(const Term &X, const Interval &Range, Guess::Site Where,
                   Block At);

  // Arithmetic.cpp
  Term address(const llvm::GEPOperator &Step, Block At);
  Term arithmetic(const llvm::Instruction &I, unsigned Opcode,
                  const llvm::Value &Left, const llvm::Value &Right);
  Term division(const llvm::Instruction &I);
  Term bitwise(const llvm::Instruction &I);
  std::optional<Term> masked(const Term &X, const llvm::APInt &Mask, Block At);
  Term extreme(const Term &A, const Term &B, bool IsMax, Block At);
  Term result(const llvm::CallBase &Call);
  Term intrinsic(const llvm::IntrinsicInst &Call);
  Term lowBits(const llvm::Value &V, unsigned Bits, Block At, unsigned Depth);
  Term quotient(const Term &X, const Integer &Divisor, Block At);

  // Conditions.cpp
  isl::set decide(const llvm::Value &V, bool Wanted);
  isl::set compare(const llvm::ICmpInst &Test, bool Wanted);
  isl::set whereNonNegative(const Term &X, Block At);
  isl::set whereProductIsNonNegative(const Polynomial &Value, Block At);
  isl::set whereZero(const Term &X, bool Wanted, Block At);
  isl::set outcome(const llvm::Value &V, Role Use, const llvm::Loop *Scope,
                   bool Wanted);
  isl::set reach(Block B, Block From);
  isl::set reach(Edge E, Block From);
  isl::set knownAt(Block B);
  bool isTooComplex(const isl::set &Set) const;
  isl::set withRanges(const isl::set &Points) const;
  bool isImpossible(const isl::set &Points) const;

  // Loops.cpp
  Term firstValue(const llvm::PHINode &Phi);
  Term nextValue(const llvm::PHINode &Phi);
  Term recurrence(const llvm::PHINode &Phi);
  std::optional<Integer> usualStep(const Polynomial &Step,
                                   const llvm::PHINode &Phi);
  Polynomial simplified(const isl::pw_aff &Value, const Interval &Range,
                        const llvm::Loop &L);
  Term delayed(const llvm::PHINode &Phi, const Polynomial &Next);
  Term withShortLastStep(const llvm::PHINode &Phi, const Integer &Step);
  Term byIteration(Term X, Block At);
  LoopSummary summaryOf(const llvm::Loop &L);
  void boundIterations(LoopSummary &Summary, unsigned Dimension);
  void addDataExit(LoopSummary &Summary, const llvm::Loop &L,
                   const isl::set &Continued, Symbols Deciding);
  isl::set whereLeft(const llvm::Loop &L, Edge Exit);

  // Divisions.cpp
  isl::set factsOfDivision(AtomId Symbol) const;

  // Strides.cpp
  Polynomial iterationOf(const llvm::Loop &L) const;
  Polynomial withDistances(Polynomial Value) const;
  Polynomial scaledToDistance(const Polynomial &Value, Block At);
  isl::set whereMayBeReal(const Polynomial &Distance, const Stride &By) const;
  void boundStrides(LoopSummary &Summary, const llvm::Loop &L);
  Polynomial endOfStrides(const LoopSummary &Summary, const llvm::Loop &L);

  bool waitsForCounter(const llvm::Loop &L, const Stride &By);

  const PreparedFunction &F;
  const Flow &Graph;
  Complexity &Tangle;
  Terms &Atoms;
  const UserSizes &Sizes;
  const llvm::Value &Root;
  Purpose Aim;

  Block Entry, Start;
  isl::set Context, Guards;
  Memory Known;
  unsigned Depth = 0;
  bool ExpandsShortLoops = false;

  llvm::MapVector<const llvm::Loop *, Stride> Strides;

  bool HasIrregularStride = false, HasScaled = false;

  std::vector<Guess> Guesses;
  std::set<Guess::Site> Refuted;
  unsigned Restarts = 0;
  std::map<Polynomial, Interval> Bounds;
  /// The addresses that are some elements past another, and whether there is a
  /// new one, which results so far do not know.
  llvm::DenseMap<const llvm::Value *, Polynomial> Ends;
  bool HasNewEnd = false;

  std::map<std::pair<const llvm::Value *, Role>, AtomId> SymbolIds;
  std::map<std::tuple<unsigned, unsigned, Polynomial, Polynomial,
                      const llvm::Loop *>,
           AtomId>
      Results;
  std::map<std::tuple<unsigned, const llvm::Value *, const llvm::Value *>,
           const llvm::FCmpInst *>
      FloatTests;
  llvm::MapVector<AtomId, std::string> UserNames;
};

/// Wider integers are symbols.
inline constexpr unsigned MaxBits = 128;
/// After this many restarts nothing is guessed any more.
inline constexpr unsigned MaxRestarts = 4;
/// How deep evaluation may recurse before it settles for a symbol.
inline constexpr unsigned MaxEvaluationDepth = 300;

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_EVALUATOR_H
