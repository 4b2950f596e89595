//===- HandOn.cpp - Where an array leaves the function --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HandOn.h"
#include "Addresses.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

/// Whether the caller can reach \p Address after the function has returned.
static bool outlivesCall(const Value &Address, UseFinder &Finder,
                         const Function &F, unsigned Depth = 0) {
  const Value *Object = getUnderlyingObjectAggressive(&Address);
  if (const auto *Arg = dyn_cast<Argument>(Object))
    return !Arg->hasByValAttr();
  if (isa<GlobalVariable>(Object))
    return true;
  auto Outlives = [&](const Value *Next) {
    return Depth < 3 && outlivesCall(*Next, Finder, F, Depth + 1);
  };
  if (const auto *Load = dyn_cast<LoadInst>(Object))
    return Outlives(Load->getPointerOperand());
  if (!allocationBy(*Object))
    return false;
  ArrayUses Uses = Finder.usesOf(*Object, F);
  return !Uses.Returns.empty() || any_of(Uses.Stores, [&](const Use *U) {
    return Outlives(U->getUser()->getOperand(1));
  });
}

/// Whether the pointer that \p Store leaves may be replaced or freed through
/// its new place, so that the caller does not get it after all.
static bool mayBeTakenBack(const StoreInst &Store, const ArrayUses &Uses) {
  const Value *Holder = getUnderlyingObject(Store.getPointerOperand());
  return any_of(instructions(*Store.getFunction()), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !isDeallocation(*Call) ||
        Uses.Pointers.contains(Call->getArgOperand(0)))
      return false;
    const auto *Load = dyn_cast<LoadInst>(Call->getArgOperand(0));
    return Load && getUnderlyingObject(Load->getPointerOperand()) == Holder &&
           isPotentiallyReachable(&Store, Call);
  });
}

/// The bytes that the integer arguments of \p Call may count, if its argument
/// \p Place points to elements of \p ElementSize bytes. Those that follow the
/// pointer are meant, if there are any.
static SmallVector<Polynomial, 2> countsOf(Evaluator &Eval,
                                           const CallBase &Call, unsigned Place,
                                           uint64_t ElementSize) {
  auto IsCount = [](const Value *Arg) {
    return Arg->getType()->isIntegerTy() &&
           Arg->getType()->getIntegerBitWidth() >= 16 && !match(Arg, m_Zero());
  };
  SmallVector<const Value *> Counts;
  for (const Value *Arg : drop_begin(Call.args(), Place + 1)) {
    if (!IsCount(Arg))
      break;
    Counts.push_back(Arg);
  }
  if (Counts.empty())
    copy_if(Call.args(), std::back_inserter(Counts), IsCount);

  uint64_t Unit = declaredPointeeSize(Call, Place).value_or(ElementSize);
  SmallVector<Polynomial, 2> Lengths;
  for (const Value *Count : Counts) {
    // `n * sizeof *p` counts bytes, whatever the parameter points to.
    bool IsBytes =
        match(Count, m_c_Mul(m_Value(), m_SpecificInt(ElementSize))) &&
        Count->getType()->isIntegerTy(64);
    Lengths.push_back(Eval.valueAt(*Count, Call.getParent()).Value *
                      static_cast<int64_t>(IsBytes ? 1 : Unit));
  }
  return Lengths;
}

/// Whether \p Shown is a string that has been given its terminator, which tells
/// the reader where to stop as a count would.
static bool isTerminatedString(const Use &Shown, const ArrayUses &Uses,
                               const DominatorTree &Dominators) {
  const auto &Call = cast<CallBase>(*Shown.getUser());
  unsigned Place = Call.getArgOperandNo(&Shown);
  return isDeclaredString(Call, Place) &&
         (Place + 1 == Call.arg_size() ||
          !Call.getArgOperand(Place + 1)->getType()->isIntegerTy()) &&
         any_of(Uses.Touches, [&](const Touch &Each) {
           const auto *Copy = dyn_cast<CallBase>(Each.At);
           return Each.Kind == AccessKind::Write &&
                  Dominators.dominates(Each.At, &Call) &&
                  (Copy ? isCallTo(*Copy, "strcpy")
                        : match(Each.At, m_Store(m_Zero(), m_Value())));
         });
}

bool polycover::mayFillArrays(const PreparedFunction &F, const Flow &Graph) {
  return any_of(instructions(F.function()), [&](const Instruction &I) {
    if (Graph.isDoomed(I.getParent()))
      return false;
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      return Graph.loopOf(I.getParent()) &&
             !allocationBy(*Store->getValueOperand());
    std::optional<SmallVector<Touch, 2>> Touches = knownTouches(I);
    return Touches && any_of(*Touches, [](const Touch &Each) {
             return Each.Kind == AccessKind::Write &&
                    (!Each.Bytes || !Each.Bytes->Factors.empty());
           });
  });
}

/// The `return` statement by which \p U passes the array, although all of them
/// share one instruction.
static const Instruction *statementOf(const Use &U, const ArrayUses &Uses) {
  const auto *At = cast<Instruction>(U.getUser());
  SmallPtrSet<const Value *, 4> Seen;
  for (const auto *Phi = isa<ReturnInst>(At) ? dyn_cast<PHINode>(U.get())
                                             : nullptr;
       Phi && Seen.insert(Phi).second;) {
    const Use *Input = find_if(Phi->incoming_values(), [&](const Use &Each) {
      return Uses.Pointers.contains(Each.get());
    });
    if (Input == Phi->op_end())
      break;
    if (const Instruction *Jump =
            Phi->getIncomingBlock(*Input)->getTerminator();
        isa<BranchInst>(Jump) && locationOf(*Jump).Line)
      At = Jump;
    Phi = dyn_cast<PHINode>(Input->get());
  }
  return At;
}

/// { Point[] }: where \p Result is a constant that reports
/// an error: a negative number, `false` or null.
static isl::set whereFails(Evaluator &Eval, const Value &Result,
                           unsigned Depth = 0) {
  if (const auto *Code = dyn_cast<Constant>(&Result))
    return (Code->getType()->isIntegerTy(1) || Code->getType()->isPointerTy()
                ? Code->isNullValue()
                : match(Code, m_Negative()))
               ? Eval.terms().everywhere()
               : Eval.terms().nowhere();
  isl::set Points = Eval.terms().nowhere();
  const auto *Phi = dyn_cast<PHINode>(&Result);
  if (!Phi || Depth > 3 || Eval.flow().loopOf(Phi->getParent()))
    return Points;
  for (auto [Index, Input] : enumerate(Phi->incoming_values()))
    if (isl::set Fails = whereFails(Eval, *Input, Depth + 1);
        isInhabited(Fails))
      Points = Points.unite(Fails.intersect(Eval.whereChosen(*Phi, Index)));
  return Points;
}

/// \p Points without the runs that report an error, after which the caller uses
/// nothing that was stored for it.
static isl::set withoutErrors(Evaluator &Eval, isl::set Points) {
  for (const BasicBlock &Block : Eval.function().function())
    if (const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
        Return && isa_and_nonnull<PHINode>(Return->getReturnValue()))
      Points = Points.subtract(whereFails(Eval, *Return->getReturnValue())
                                   .intersect(Eval.pointsOf(&Block)));
  return Points;
}

HandOn polycover::findHandOn(Evaluator &Eval, UseFinder &Finder,
                             const Root &Array, const ArrayUses &Uses,
                             const Loop *Base) {
  const Flow &Graph = Eval.flow();
  const Function &F = Eval.function().function();
  auto UserOf = [](const Use *U) { return cast<Instruction>(U->getUser()); };
  auto Counts = [&](const Use *U) {
    return !Graph.isDoomed(UserOf(U)->getParent());
  };
  // { Point[] }: where a use passes the array, in any iteration of inner loops.
  auto Where = [&](const Use *U) {
    if (!isWithin(Graph.loopOf(UserOf(U)->getParent()), Base))
      return isl::set();
    isl::set Points = wherePassed(Eval, *Array.Pointer, Uses, *U);
    if (Points.is_null() || Graph.loopOf(UserOf(U)->getParent()) == Base)
      return Points;
    bool IsByData = any_of(Terms::symbolsOf(Points), [&](AtomId Id) {
      return depthOf(Eval.terms()[Id].Scope) > depthOf(Base);
    });
    return IsByData ? isl::set() : inAnyIteration(Points, depthOf(Base));
  };

  HandOn Result;
  SmallVector<const Use *> Ways(make_filter_range(Uses.Returns, Counts));
  if (Array.Declared.Kind == StorageKind::Heap)
    copy_if(Uses.Stores, std::back_inserter(Ways), [&](const Use *U) {
      const auto &Store = *cast<StoreInst>(U->getUser());
      return Counts(U) && outlivesCall(*Store.getPointerOperand(), Finder, F) &&
             !mayBeTakenBack(Store, Uses);
    });
  isl::set Kept = Eval.terms().nowhere();
  auto Apply = [&](ArrayRef<const Use *> List, auto Combine) {
    for (const Use *U : make_filter_range(List, Counts)) {
      isl::set Points = Kept.is_null() ? Kept : Where(U);
      Kept = Points.is_null() ? Points : coalesced(Combine(Kept, Points));
    }
  };
  if (!Ways.empty()) {
    Apply(Ways,
          [](const isl::set &A, const isl::set &B) { return A.unite(B); });
    Apply(Uses.Frees,
          [](const isl::set &A, const isl::set &B) { return A.subtract(B); });
    Result.Kept = Kept;
    if (!Kept.is_null())
      Result.Deliveries.push_back(
          {statementOf(*Ways.front(), Uses),
           Uses.Returns.empty() ? withoutErrors(Eval, Kept) : Kept});
  }

  // An array that is returned by value.
  if (isa<Argument>(Array.Pointer))
    Result.Deliveries.push_back({nullptr, Eval.terms().everywhere()});
  for (const Touch &Each : Uses.Touches)
    if (isa<LoadInst>(Each.At) && Each.At->getType()->isAggregateType() &&
        any_of(Each.At->users(), IsaPred<ReturnInst>) && !Base)
      Result.Deliveries.push_back(
          {Each.At, Eval.pointsOf(Each.At->getParent())});

  for (const Use *U : make_filter_range(Uses.Shows, Counts)) {
    const auto &Call = cast<CallBase>(*U->getUser());
    if (!isWithin(Graph.loopOf(Call.getParent()), Base) ||
        !U->get()->getType()->isPointerTy() ||
        isTerminatedString(*U, Uses, Graph.dominators()))
      continue;
    isl::set Points = Eval.pointsOf(Call.getParent());
    for (const Target &To :
         targetsOf(Eval, *Array.Pointer, Uses, **U, Call.getParent()))
      if (To.Offset)
        Result.Deliveries.push_back(
            {&Call, To.Points.is_null() ? Points : Points.intersect(To.Points),
             *To.Offset,
             countsOf(Eval, Call, Call.getArgOperandNo(U),
                      std::max<uint64_t>(Array.Declared.ElementSize, 1))});
  }
  return Result;
}

isl::set polycover::elementsHandedOn(const Delivery &Given, Evaluator &Eval,
                                     const Layout &Shape, const RunSets &Runs,
                                     Witnesses &Evidence) {
  Terms &Atoms = Eval.terms();
  const Loop *In = Given.At && isa<CallBase>(Given.At)
                       ? Eval.flow().loopOf(Given.At->getParent())
                       : Runs.Base;
  unsigned Depth = depthOf(In), Outer = depthOf(Runs.Base);
  unsigned Rank = Shape.Sizes.size();
  Polynomial Total = static_cast<int64_t>(Shape.ElementSize);
  for (const Polynomial &Size : Shape.Sizes)
    Total = Total * Size;

  // Counts such as a width and a height span their product.
  SmallVector<Polynomial, 2> Lengths = Given.Lengths;
  auto IsSize = [&](const Polynomial &Length) {
    return any_of(Shape.Sizes, [&](const Polynomial &Size) {
      return Length * Size.content() == Size * Length.content();
    });
  };
  if (Rank > 1 && !Lengths.empty() && all_of(Lengths, IsSize))
    Lengths.clear();
  if (Lengths.empty() && !Given.Offset.isZero())
    Lengths.push_back(Total - Given.Offset);

  isl::set Cells = resized(resized(Given.Points, Depth), Depth + Rank);
  Layout Bytes = Shape;
  for (const Polynomial &Length : Lengths) {
    // A count that comes from data may be just right.
    if (!all_of(Atoms.symbolsOf(Length + Given.Offset * Terms::counter(0)),
                [&](AtomId Id) { return Runs.isParameter(Eval, Id); }))
      return resized(Atoms.nowhere(), Outer + Rank);
    Integer Element(static_cast<int64_t>(Shape.ElementSize));
    Bytes.HasBytes = false;
    Span Counted{nullptr, In, Given.Points,
                 Atoms.floorDiv(Given.Offset + (Element - 1), Element, In) *
                     Element,
                 Atoms.floorDiv(Length, Element, In) * Element};
    Cells =
        Cells.intersect(Placer(Eval, Bytes, Runs.Base).place(Counted).Cells);
  }
  if (In != Runs.Base && any_of(Terms::symbolsOf(Cells), [&](AtomId Id) {
        const Loop *Scope = Atoms[Id].Scope;
        return Scope != Runs.Base && isWithin(Scope, Runs.Base) &&
               !Evidence.isFree(Id);
      }))
    return resized(Atoms.nowhere(), Outer + Rank);
  Cells = Cells.project_out(isl::dim::set, Outer, Depth - Outer);
  if (Runs.hiddenSymbols(Eval, Cells).empty())
    return Cells;
  return Evidence.certainly(
      Cells.intersect(resized(resized(Runs.Valid, Outer), Outer + Rank)));
}
