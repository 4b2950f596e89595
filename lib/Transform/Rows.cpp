//===- Rows.cpp - Finds the rows of a flat array --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Transform/Rows.h"
#include "polycover/Model/Accesses.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace llvm;
using namespace polycover;

/// Boxes in shorter rows are too thin to save anything.
static constexpr long ShortestRow = 16;

/// The steps that the loops of the writes take in the dimension \p Dim.
static std::set<long> stridesOf(const Array &Arr, unsigned Dim) {
  std::set<long> Strides;
  for (const Access &Acc : Arr.Accesses) {
    if (!Acc.isWrite() || Acc.Sure != Certainty::Must)
      continue;
    isl::map Cells = Acc.Cells.get();
    // { Instance[] -> [subscript] }; the least stands for a whole `memcpy`.
    isl::map Subscript =
        Cells
            .project_out(isl::dim::out, Dim + 1,
                         numDims(Cells, isl::dim::out) - Dim - 1)
            .project_out(isl::dim::out, 0, Dim);
    Subscript.lexmin_pw_multi_aff()
        .foreach_piece([&](const isl::set &, const isl::multi_aff &Piece) {
          isl::aff Index = Piece.at(0);
          for (unsigned Loop = 0; Loop < numDims(Cells, isl::dim::in); ++Loop) {
            isl::val Step = isl::manage(isl_aff_get_coefficient_val(
                                            Index.get(), isl_dim_in, Loop))
                                .abs();
            if (Step.is_int().is_true() && Step.lt(INT32_MAX).is_true() &&
                Step.ge(ShortestRow).is_true())
              Strides.insert(Step.get_num_si());
          }
          return isl::stat::ok();
        })
        .is_ok();
  }
  return Strides;
}

/// Splits the dimension \p Dim into rows of \p Length elements.
static void split(Array &Arr, unsigned Dim, long Length) {
  isl::ctx Ctx = Arr.ValidSizes.ctx();
  isl::val Row(Ctx, Length);
  isl::space Space(Ctx, 0, Arr.Shape.size() + Arr.Bytes.has_value());
  isl::aff Index =
      isl::aff::var_on_domain(isl::local_space(Space), isl::dim::set, Dim);
  // { Cell[] -> Cell'[] }
  isl::multi_aff Split = isl::multi_aff::identity_on_domain(Space);
  Split = isl::manage(isl_multi_aff_range_splice(
      Split.set_at(Dim, Index.scale_down(Row).floor()).release(), Dim + 1,
      isl::multi_aff(Index.mod(Row)).release()));
  for (Access &Acc : Arr.Accesses) {
    Acc.Cells =
        cellsWithinViews(Acc).apply_range(Split.as_map()).detect_equalities();
    Acc.Views.clear();
  }
  isl::pw_aff &Size = Arr.Shape[Dim];
  if (!Size.is_null())
    Size = Size.scale_down(Row).floor();
  Arr.Shape.insert(Arr.Shape.begin() + Dim + 1,
                   isl::pw_aff(allSizes(Ctx), Row));
}

std::optional<Array> polycover::splitIntoRows(const Array &Arr,
                                              uint64_t Operations) {
  if (Arr.Shape.empty())
    return std::nullopt;
  Budget Limit(Arr.ValidSizes.ctx(), Operations);
  unsigned Last = Arr.Shape.size() - 1;
  const isl::pw_aff &Size = Arr.Shape[Last];
  auto MakesWholeRows = [&](long Stride) {
    return Size.is_null() ||
           isEmpty(isl::manage(
                       isl_pw_aff_non_zero_set(
                           Size.mod(isl::val(Size.ctx(), Stride)).release()))
                       .intersect(Arr.ValidSizes));
  };

  Array Rows = Arr;
  Rows.HandedOn = {};
  long Done = 1;
  for (long Stride : stridesOf(Arr, Last))
    if (Stride % Done == 0 && MakesWholeRows(Stride)) {
      split(Rows, Last, Stride / Done);
      Done = Stride;
    }
  if (Done == 1 || Limit.failed())
    return std::nullopt;
  return Rows;
}
