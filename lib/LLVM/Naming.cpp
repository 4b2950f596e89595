//===- Naming.cpp - From symbols to the model's parameters ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Naming.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace polycover;

/// The variable that counts the iterations of \p L from 0, if there is one.
static std::string counterName(Evaluator &Eval, const Loop &L) {
  if (const PHINode *Counter = L.getCanonicalInductionVariable())
    if (std::string Name = Eval.function().nameOf(*Counter); !Name.empty())
      return Name;
  return "iteration";
}

Naming::Naming(Evaluator &Eval, const Loop *Base)
    : Eval(Eval), Pinned(depthOf(Base)), Counters(Pinned) {
  // Arguments keep their names, whether or not they are used.
  for (const Argument &Arg : Eval.function().function().args())
    if (Arg.getType()->isIntegerTy() && Base)
      Taken.insert(Eval.function().parameterNameOf(Arg));
  for (const Loop *L = Base; L; L = L->getParentLoop())
    Counters[depthOf(L) - 1] = unique(counterName(Eval, *L));
}

std::string Naming::unique(StringRef Wanted) {
  std::string Stem = spellForIsl(Wanted), Name = Stem;
  for (unsigned Number = 2; !Taken.insert(Name).second; ++Number)
    Name = Stem + "_" + std::to_string(Number);
  return Name;
}

std::string Naming::describe(AtomId Symbol) {
  const Atom &A = Eval.terms()[Symbol];
  auto IsSymbol = [&](AtomId Id) {
    return Eval.terms()[Id].Kind == Atom::Symbol;
  };
  if (!all_of(A.Factors, IsSymbol))
    return "product";
  if (!A.Factors.empty())
    return join(map_range(A.Factors, [&](AtomId Id) { return nameOf(Id); }),
                "_times_");
  std::string Name = A.Origin && A.Causes.empty() && !isa<BasicBlock>(A.Origin)
                         ? Eval.function().parameterNameOf(*A.Origin)
                         : "";
  if (!Name.empty())
    return Name;
  if (A.Operands.empty())
    return "size";
  const auto &I = *cast<Instruction>(A.Origin);
  return I.isShift()        ? (A.Operands[0] == 1 ? "power_of_two" : "shifted")
         : !I.isIntDivRem() ? "bits"
         : isRemainder(I)   ? "remainder"
                            : "quotient";
}

const std::string &Naming::nameOf(AtomId Symbol) {
  if (!Names.contains(Symbol)) {
    std::string Name = Eval.userNameOf(Symbol).str();
    if (Name.empty() &&
        isa_and_nonnull<Argument>(Eval.terms()[Symbol].Origin)) {
      Name = spellForIsl(describe(Symbol));
      if (any_of(Names,
                 [&](const auto &Other) { return Other.second == Name; }))
        Name.clear();
    }
    if (Name.empty()) {
      for (const Argument &Arg : Eval.function().function().args())
        if (Arg.getType()->isIntegerTy())
          Taken.insert(Eval.function().parameterNameOf(Arg));
      Name = unique(describe(Symbol));
    }
    Taken.insert(Name);
    Names[Symbol] = Name;
  }
  return Names[Symbol];
}

isl::set Naming::toModel(isl::set Set) {
  Symbols Used = Terms::symbolsOf(Set);
  for (AtomId Symbol : Used)
    nameOf(Symbol);
  auto Rename = [&](unsigned Index, const std::string &Name) {
    Set = Set.set_dim_id(isl::dim::param, Index,
                         isl::id::alloc(Eval.terms().ctx(), Name, nullptr));
  };
  for (unsigned Index = numDims(Set, isl::dim::param); Index-- > 0;) {
    std::optional<AtomId> Symbol = Terms::symbolAt(Set, Index);
    if (Symbol && is_contained(Used, *Symbol))
      Rename(Index, nameOf(*Symbol));
    else if (Symbol)
      Set = Set.project_out(isl::dim::param, Index, 1);
  }
  unsigned First = numDims(Set, isl::dim::param);
  if (Pinned)
    Set = isl::manage(isl_set_move_dims(Set.release(), isl_dim_param, First,
                                        isl_dim_set, 0, Pinned));
  for (auto [Index, Name] : enumerate(Counters))
    Rename(First + Index, Name);
  return Set;
}

isl::set Naming::toSizes(const isl::set &Points) {
  return toModel(resized(Points, Pinned)).params();
}

/// { Instance[] -> Cell[] }, from { [Instance..., Cell...] }.
static isl::map toMap(isl::set Flat, unsigned Depth) {
  return isl::manage(isl_map_move_dims(isl_map_from_range(Flat.release()),
                                       isl_dim_in, 0, isl_dim_out, 0, Depth));
}

isl::pw_aff Naming::toFunction(const Polynomial &Value, unsigned Depth) {
  // The graph has the value in the place of the lane.
  Terms &Atoms = Eval.terms();
  unsigned Lane = Atoms.laneDimension();
  isl::set Graph = Atoms.whereZero(Value - Terms::counter(Lane))
                       .project_out(isl::dim::set, Depth, Lane - Depth);
  return isl::manage(isl_pw_multi_aff_from_map(
                         toMap(toModel(Graph), Depth - Pinned).release()))
      .at(0);
}

isl::pw_aff Naming::toSize(const Polynomial &Value) {
  Terms &Atoms = Eval.terms();
  if (std::optional<Integer> Constant = Value.asConstant())
    return isl::manage(isl_pw_aff_val_on_domain(
        allSizes(Atoms.ctx()).release(), Atoms.toIsl(*Constant).release()));
  return isl::manage(
      isl_pw_aff_project_domain_on_params(toFunction(Value, Pinned).release()));
}

Access Naming::toModel(const Effect &E) {
  Access Result = E.Model;
  if (Pinned) {
    std::shared_ptr<const Statement> &Inner = Statements[E.Model.Stmt.get()];
    if (!Inner) {
      auto Stmt = std::make_shared<Statement>(*E.Model.Stmt);
      Stmt->Loops.pop_back_n(Pinned);
      Stmt->Position.erase(Stmt->Position.begin(),
                           Stmt->Position.begin() + Pinned);
      Inner = Stmt;
    }
    Result.Stmt = Inner;
  }
  unsigned Depth = depthOf(E.In) - Pinned;
  if (E.Constants.empty()) {
    Result.Cells = toMap(toModel(E.Cells), Depth);
    return Result;
  }
  std::shared_ptr<const Pattern> &Shared = Patterns[E.Cells.get()];
  if (!Shared)
    Shared = std::make_shared<Pattern>(toMap(toModel(E.Cells), Depth));
  Result.Cells = Relation(Shared, E.Constants);
  return Result;
}
