//===- Accesses.cpp - Helpers for building accesses -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Model/Accesses.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

isl::set polycover::instancesOutside(const ViewSubscript &Subscript) {
  isl::set Below =
      isl::manage(isl_pw_aff_pos_set(Subscript.Index.neg().release()));
  return Below.unite(Subscript.Index.ge_set(Subscript.Size));
}

isl::map polycover::cellsWithinViews(const Access &Acc) {
  isl::map Cells = Acc.Cells.get();
  for (const ViewSubscript &Subscript : Acc.Views) {
    // Most accesses stay inside, and then their relation stays simple.
    isl::set Outside = instancesOutside(Subscript);
    if (!isEmpty(Cells.intersect_domain(Outside)))
      Cells = isl::manage(
          isl_map_subtract_domain(Cells.release(), Outside.release()));
  }
  return Cells;
}

/// { Iteration[] -> Cell[] }: what the chosen accesses of \p Arm touch in each
/// iteration of the \p Depth outer loops. Null if none is chosen.
static isl::map cellsPerIteration(ArrayRef<Access> Arm, unsigned Depth,
                                  function_ref<bool(const Access &)> Choose) {
  isl::map All;
  for (const Access &Acc : make_filter_range(Arm, Choose)) {
    isl::map Cells = cellsWithinViews(Acc);
    Cells = Cells.project_out(isl::dim::in, Depth,
                              numDims(Cells, isl::dim::in) - Depth);
    All = All.is_null() ? Cells : All.unite(Cells);
  }
  return All;
}

/// { Iteration[] -> Cell[] }: what every arm accesses with at least the
/// certainty \p Sure. Null if that is nothing.
static isl::map commonCells(ArrayRef<std::vector<Access>> Arms, unsigned Depth,
                            AccessKind Kind, Certainty Sure) {
  isl::map Common;
  for (ArrayRef<Access> Arm : Arms) {
    isl::map Cells = cellsPerIteration(Arm, Depth, [&](const Access &Acc) {
      return Acc.Kind == Kind && Acc.Sure <= Sure;
    });
    if (Cells.is_null())
      return {};
    Common = Common.is_null() ? Cells : Common.intersect(Cells);
  }
  return isInhabited(Common) ? coalesced(Common) : isl::map();
}

std::vector<Access> polycover::joinArms(std::vector<std::vector<Access>> Arms,
                                        const Statement &Join,
                                        StringRef Doubt) {
  unsigned Depth = Join.Loops.size();
  auto Step = [&](int64_t Tie) {
    auto Stmt = std::make_shared<Statement>(Join);
    Stmt->Position.push_back(Tie);
    return Stmt;
  };
  auto AtJoin = Step(0);
  std::vector<Access> Result;
  auto Add = [&](AccessKind Kind, Certainty Sure,
                 const std::shared_ptr<Statement> &Stmt,
                 const isl::map &Cells) {
    if (!Cells.is_null())
      Result.push_back({Kind, Sure, Stmt, Cells});
  };

  Add(AccessKind::Read, Certainty::Must, AtJoin,
      commonCells(Arms, Depth, AccessKind::Read, Certainty::Must));
  Add(AccessKind::Write, Certainty::Must, AtJoin,
      commonCells(Arms, Depth, AccessKind::Write, Certainty::Must));
  auto CanAbandon = [](ArrayRef<Access> Arm) {
    return any_of(Arm, [](const Access &Acc) {
      return Acc.Sure == Certainty::UnlessAbandoned;
    });
  };
  if (any_of(Arms, CanAbandon))
    Add(AccessKind::Write, Certainty::UnlessAbandoned, AtJoin,
        commonCells(Arms, Depth, AccessKind::Write,
                    Certainty::UnlessAbandoned));

  // An arm may read what it has stored, so its reads also follow the join.
  if (any_of(Result, [](const Access &Acc) { return Acc.isWrite(); }))
    for (ArrayRef<Access> Arm : Arms)
      Add(AccessKind::Read, Certainty::May, Step(1),
          cellsPerIteration(Arm, Depth,
                            [](const Access &Acc) { return !Acc.isWrite(); }));

  for (std::vector<Access> &Arm : Arms)
    for (Access &Acc : Arm) {
      if (Acc.Sure != Certainty::May)
        Acc.Doubt = Doubt.str();
      Acc.Sure = Certainty::May;
      Result.push_back(std::move(Acc));
    }
  return Result;
}

isl::map polycover::pinOuterLoops(isl::map Cells,
                                  ArrayRef<std::string> Parameters) {
  for (auto [Loop, Name] : enumerate(Parameters)) {
    if (Cells.is_null())
      break;
    isl::set Iteration = isl::set::universe(Cells.get_space().domain());
    isl_pw_aff *Value = isl_pw_aff_param_on_domain_id(
        Iteration.copy(),
        isl_id_alloc(Cells.ctx().get(), Name.c_str(), nullptr));
    isl::pw_aff Counter = isl::pw_aff::var_on_domain(
        isl::local_space(Iteration.get_space()), isl::dim::set, Loop);
    Cells = Cells.intersect_domain(Counter.eq_set(isl::manage(Value)));
  }
  return Cells;
}
