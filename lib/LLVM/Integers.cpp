//===- Integers.cpp - Integers and addresses as polynomials ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"
#include "polycover/Support/Budget.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace polycover;

static constexpr size_t MaxSummands = 48;

Term Evaluator::term(Polynomial Value) const {
  if (!Strides.empty())
    Value = withDistances(std::move(Value));
  Interval Range = Atoms.rangeOf(Value);
  if (auto Bound = Bounds.find(Value); Bound != Bounds.end())
    Range = Range.within(Bound->second);
  return {std::move(Value), Range};
}

Term Evaluator::term(Polynomial Value, const Interval &Range) const {
  Term Result = term(std::move(Value));
  Result.Range = Result.Range.within(Range);
  return Result;
}

Term Evaluator::valueOf(const Value &V) {
  if (const auto *Constant = dyn_cast<ConstantInt>(&V))
    return term(Constant->getBitWidth() == 1 ? Integer(Constant->isOne())
                                             : toInteger(Constant->getValue()));
  if (auto *Found = Known.Values.find(&V); Found != Known.Values.end())
    return Found->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Term Result = Depth > MaxEvaluationDepth || bitsOf(V) > MaxBits ||
                        Tangle.isOpaque(V) || hasFailed(Atoms.ctx())
                    ? unknown(V)
                    : compute(V);
  if (Result.Value.summands().size() > MaxSummands ||
      Atoms.piecesOf(Result.Value) > 2 * int64_t(Tangle.maxPieces()) ||
      Result.Range.High - Result.Range.Low > powerOfTwo(4 * MaxBits))
    Result = unknown(V);
  if (ExpandsShortLoops && !Result.Value.isAffine() && isa<Instruction>(V))
    Result = byIteration(Result, cast<Instruction>(V).getParent());
  return Known.Values[&V] = Result;
}

Term Evaluator::valueAt(const Value &V, Block At) {
  Term Result = valueOf(V);
  const auto *I = dyn_cast<Instruction>(&V);
  for (const Loop *L = I ? Graph.loopOf(I->getParent()) : nullptr;
       L && !L->contains(At); L = L->getParentLoop()) {
    unsigned Dimension = L->getLoopDepth() - 1;
    if (Result.Value.mentions(
            [&](AtomId Id) { return Atoms[Id].Dimensions >> Dimension & 1; }))
      Result = term(Atoms.substitute(Result.Value, Dimension, lastIteration(*L),
                                     L->getParentLoop()),
                    Result.Range);
  }
  return Result;
}

Term Evaluator::numberAt(const Value &V, Reading How, Block At) {
  bool IsSigned = How == Reading::Signed;
  return wrap(valueAt(V, At),
              IsSigned ? Interval::ofSigned(bitsOf(V))
                       : Interval::ofUnsigned(bitsOf(V)),
              {&V, IsSigned ? Guess::FitsSigned : Guess::FitsUnsigned}, At);
}

/// The number in \p Range that is congruent to \p X modulo its size.
Term Evaluator::wrap(const Term &X, const Interval &Range, Guess::Site Where,
                     Block At) {
  if (takeToLieIn(X, Range, Where, At))
    return {X.Value, X.Range.within(Range)};
  Integer Period = Range.High - Range.Low + 1;
  Integer First = floorDiv(X.Range.Low - Range.Low, Period);
  Integer Last = floorDiv(X.Range.High - Range.Low, Period);
  const Loop *L = Graph.loopOf(At);
  // A modulus of data would cost much and prove nothing.
  if (Last - First > 1 && Tangle.dependsOnData(*Where.first)) {
    const auto *I = dyn_cast<Instruction>(Where.first);
    if (I && isWithin(L, Graph.loopOf(I->getParent())))
      return term(Polynomial::atom(
          symbolFor(*I, Range.Low < 0 ? Role::Signed : Role::Unsigned,
                    scopeOf(*I), Range)));
  }
  if (Last - First > 2)
    return term(X.Value -
                    Atoms.floorDiv(X.Value - Range.Low, Period, L) * Period,
                Range);
  // Each turn that can occur is a case, the outer ones without their far bound.
  SmallVector<std::pair<isl::set, Term>> Cases;
  for (Integer Turn = First; Turn <= Last; ++Turn) {
    Polynomial Value = X.Value - Turn * Period;
    Polynomial Linear = Atoms.linearize(Value, L);
    isl::set Points = Atoms.everywhere();
    if (Turn != First)
      Points = Atoms.whereNonNegative(Linear - Range.Low);
    if (Turn != Last)
      Points = Points.intersect(
          Atoms.whereNonNegative(Polynomial(Range.High) - Linear));
    Interval Shift{Turn * Period, Turn * Period};
    Cases.push_back({Points, {Value, (X.Range - Shift).within(Range)}});
  }
  return choose(Cases, At);
}

/// The term of the one case whose points include the current one.
Term Evaluator::choose(ArrayRef<std::pair<isl::set, Term>> Cases, Block At) {
  SmallVector<std::pair<isl::set, Term>> Live;
  for (const auto &Case : Cases)
    if (!isEmpty(Case.first.intersect(Context)))
      Live.push_back(Case);
  if (Live.empty())
    return Cases.front().second;
  // What the cases have in common stays outside of isl, products included.
  const Term &Model = min_element(Live, [](const auto &A, const auto &B) {
                        return abs(A.second.Value.constantPart()) <
                               abs(B.second.Value.constantPart());
                      })->second;
  // A function of one case, such as a loop's exit value, may have no value
  // where another case holds.
  Polynomial Base = Model.Value.substitute([&](AtomId Id) {
    bool IsTotal =
        Atoms[Id].Kind != Atom::Function || all_of(Live, [&](const auto &Case) {
          return Case.second.Value.mentions(Id);
        });
    return IsTotal ? Polynomial::atom(Id) : Polynomial();
  });
  Interval Range = Model.Range;
  Integer Common(0);
  for (const auto &[Points, Each] : Live) {
    Range = Range.hull(Each.Range);
    Common = gcd(Common, (Each.Value - Base).content());
  }
  if (Common == 0)
    return {Base, Range};
  isl::pw_aff Pieces;
  Interval Spread;
  for (const auto &[Points, Each] : Live) {
    Polynomial Extra = (Each.Value - Base).divide(Common).first;
    Spread = Spread.hull(Atoms.rangeOf(Extra));
    isl::pw_aff Piece = Atoms.toIsl(Atoms.linearize(Extra, Graph.loopOf(At)))
                            .intersect_domain(Points);
    Pieces = Pieces.is_null() ? Piece : Pieces.union_add(Piece);
  }
  return term(Base + Atoms.fromIsl(coalesced(Pieces), Spread) * Common, Range);
}

Term Evaluator::merge(const PHINode &Phi) {
  SmallVector<std::pair<unsigned, Term>> Inputs;
  for (auto [Index, Input] : enumerate(Phi.incoming_values()))
    // A run that uses an undefined value has no meaning.
    if (!isa<UndefValue>(Input) &&
        Phi.getBasicBlockIndex(Phi.getIncomingBlock(Index)) == int(Index))
      Inputs.push_back({Index, valueAt(*Input, Phi.getParent())});
  if (Inputs.empty() || int(Inputs.size()) > Tangle.maxPieces())
    return unknown(Phi);
  Term Same = Inputs.front().second;
  if (all_of(Inputs, [&](const auto &Input) {
        Same.Range = Same.Range.hull(Input.second.Range);
        return Input.second.Value == Same.Value;
      }))
    return Same;
  SmallVector<std::pair<isl::set, Term>> Cases;
  for (const auto &[Index, Input] : Inputs)
    Cases.push_back({whereChosen(Phi, Index), Input});
  return choose(Cases, Phi.getParent());
}

Term Evaluator::compute(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  Block At = I ? I->getParent() : Entry;
  if (isa<ConstantPointerNull>(V))
    return term(0);
  if (&V == &Root)
    return unknown(V);
  if (const auto *Step = dyn_cast<GEPOperator>(&V))
    return address(*Step, At);
  unsigned Opcode = Operator::getOpcode(&V);
  auto Operand = [&](unsigned Index) -> const Value & {
    return *cast<User>(V).getOperand(Index);
  };
  if (Opcode == Instruction::PtrToInt || Opcode == Instruction::IntToPtr)
    return bitsOf(Operand(0)) >= bitsOf(V) ? valueAt(Operand(0), At)
                                           : unknown(V);
  if (!I)
    return unknown(V);
  if (V.getType()->isIntegerTy(1) && isa<ICmpInst, BinaryOperator>(V))
    return choose(
        {{whereIs(V, false, At), term(0)}, {whereIs(V, true, At), term(1)}},
        At);

  switch (Opcode) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl:
    return arithmetic(*I, Opcode, Operand(0), Operand(1));
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::SRem:
  case Instruction::URem:
  case Instruction::AShr:
  case Instruction::LShr:
    return division(*I);
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
    return bitwise(*I);
  case Instruction::ZExt:
    return numberAt(Operand(0),
                    I->hasNonNeg() ? Reading::Signed : Reading::Unsigned, At);
  case Instruction::SExt:
    return numberAt(Operand(0), Reading::Signed, At);
  case Instruction::Trunc: {
    Term Low = lowBits(Operand(0), bitsOf(V), At, 0);
    return term(Low.Value, Low.Range);
  }
  case Instruction::Freeze:
    return isa<UndefValue>(Operand(0)) ? unknown(V) : valueAt(Operand(0), At);
  case Instruction::Select: {
    Term Then = valueAt(Operand(1), At), Else = valueAt(Operand(2), At);
    return choose({{whereIs(Operand(0), true, At), Then},
                   {whereIs(Operand(0), false, At), Else}},
                  At);
  }
  case Instruction::PHI: {
    const Loop *L = Graph.loopOf(At);
    const auto &Phi = cast<PHINode>(V);
    return L && L->getHeader() == At ? recurrence(Phi) : merge(Phi);
  }
  case Instruction::ExtractValue:
    if (const auto *Checked = dyn_cast<WithOverflowInst>(&Operand(0))) {
      if (cast<ExtractValueInst>(V).getIndices()[0] == 0)
        return arithmetic(*I, Checked->getBinaryOp(), *Checked->getLHS(),
                          *Checked->getRHS());
      return choose(
          {{whereIs(V, false, At), term(0)}, {whereIs(V, true, At), term(1)}},
          At);
    }
    return unknown(V);
  default:
    if (const auto *Call = dyn_cast<IntrinsicInst>(I))
      return intrinsic(*Call);
    if (const auto *Call = dyn_cast<CallBase>(I))
      return result(*Call);
    return unknown(V);
  }
}
