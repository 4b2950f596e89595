//===- Image.cpp - The range of a map, in plain terms ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A flattened subscript x = 600i + 20j + k tells its counters, if the inner
// ones stay within their rows: 30i + j = floor(x/20) and i = floor(x/600).
// Left alone, isl finds far longer definitions, and other ones for each tile.
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Image.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace polycover;

static isl::val factorOf(const isl::aff &Subscript, unsigned Counter) {
  return isl::manage(
      isl_aff_get_coefficient_val(Subscript.get(), isl_dim_in, Counter));
}

/// The distinct strides above 1 in \p Subscript, { Instance[] -> [x] }.
static std::vector<isl::val> stridesOf(const isl::aff &Subscript,
                                       unsigned Depth) {
  std::vector<isl::val> Strides;
  for (unsigned Counter : seq(Depth)) {
    isl::val Stride = factorOf(Subscript, Counter).abs();
    if (Stride.is_int().is_true() && isl_val_cmp_si(Stride.get(), 1) > 0 &&
        none_of(Strides, [&](const isl::val &Known) {
          return Known.eq(Stride).is_true();
        }))
      Strides.push_back(Stride);
  }
  return Strides;
}

namespace {
/// Two expressions that are equal for each instance and its cell.
struct Row {
  isl::aff ByCounters; ///< { Instance[] -> [row] }
  isl::aff ByCell;     ///< { Cell[] -> [row] }
};
} // namespace

/// Adds the rows that subscript \p Dim of \p Map, which is \p Subscript, is
/// shown to tell.
static void findRows(const isl::map &Map, unsigned Dim,
                     const isl::aff &Subscript, std::vector<Row> &Rows) {
  unsigned Depth = numDims(Map, isl::dim::in);
  std::vector<isl::val> Strides = stridesOf(Subscript, Depth);
  if (Strides.size() < 2 ||
      isl_aff_involves_locals(Subscript.get()) != isl_bool_false)
    return;
  isl::local_space Instances(Map.get_space().domain());
  isl::space Cells = Map.get_space().range();
  isl::aff X =
      isl::aff::var_on_domain(isl::local_space(Cells), isl::dim::set, Dim);
  // The tile may start anywhere.
  isl_aff *Start = isl_aff_project_domain_on_params(
      isl_aff_drop_dims(Subscript.copy(), isl_dim_in, 0, Depth));
  isl::aff Shifted =
      X.sub(isl::pw_aff(isl::manage(Start)).insert_domain(Cells).as_aff());

  for (const isl::val &Stride : Strides) {
    isl::aff ByCounters(Instances);
    for (unsigned Counter : seq(Depth))
      if (isl::val Step = factorOf(Subscript, Counter).div(Stride);
          Step.is_int().is_true())
        ByCounters = ByCounters.add(
            isl::aff::var_on_domain(Instances, isl::dim::set, Counter)
                .scale(Step));
    for (const isl::aff &Position : {X, Shifted}) {
      isl::aff ByCell = Position.scale_down(Stride).floor();
      if (Map.apply_range(isl::map::from_aff(ByCell))
              .is_subset(isl::map::from_aff(ByCounters))
              .is_true()) {
        Rows.push_back({ByCounters, ByCell});
        break;
      }
    }
  }
}

isl::set polycover::explicitRange(const isl::map &Map) {
  std::vector<Row> Rows;
  // It takes two strides and a unit step.
  if (numDims(Map, isl::dim::in) >= numDims(Map, isl::dim::out) + 2 &&
      isl_map_plain_is_single_valued(Map.get()) == isl_bool_true) {
    isl::pw_multi_aff Function =
        isl::manage(isl_pw_multi_aff_from_map(Map.copy()));
    if (isl_pw_multi_aff_n_piece(Function.get()) == 1)
      Function
          .foreach_piece(
              [&](const isl::set &, const isl::multi_aff &Subscripts) {
                for (unsigned Dim : seq(numDims(Map, isl::dim::out)))
                  findRows(Map, Dim, Subscripts.at(Dim), Rows);
                return isl::stat::ok();
              })
          .is_ok();
  }
  if (Rows.empty())
    return isl::manage(isl_set_compute_divs(Map.range().release()));

  // { Instance[] -> [cell..., rows...] } and { Cell[] -> [cell..., rows...] }
  isl::map WithRows = Map;
  isl::multi_aff FromCell =
      isl::multi_aff::identity_on_domain(Map.get_space().range());
  for (const Row &Each : Rows) {
    WithRows = WithRows.flat_range_product(isl::map::from_aff(Each.ByCounters));
    FromCell = FromCell.flat_range_product(Each.ByCell);
  }
  return isl::manage(isl_set_compute_divs(
                         WithRows.range().preimage(FromCell).release()))
      .align_params(Map.get_space());
}
