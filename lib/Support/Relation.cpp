//===- Relation.cpp - An isl map made on demand ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Relation.h"

#include "isl/mat.h"

using namespace polycover;

isl::map Relation::get() const {
  if (!Built.is_null() || !Shared)
    return Built;
  isl_map *Map = Shared->Map.copy();
  isl_ctx *Ctx = isl_map_get_ctx(Map);
  for (size_t Index = 0; Index < Constants.size(); ++Index)
    Map = isl_map_fix_val(Map, isl_dim_param, Index,
                          isl_val_int_from_si(Ctx, Constants[Index]));
  Built =
      isl::manage(isl_map_project_out(Map, isl_dim_param, 0, Constants.size()));
  return Built;
}

bool Relation::obviouslyTells(unsigned Dim) const {
  if (isl_map_n_basic_map(pattern().get()) != 1)
    return false;
  isl::basic_map Piece = pattern().get_basic_map_list().at(0);
  isl_mat *Rows =
      isl_basic_map_equalities_matrix(Piece.get(), isl_dim_in, isl_dim_div,
                                      isl_dim_out, isl_dim_param, isl_dim_cst);
  int Unknowns = isl_basic_map_dim(Piece.get(), isl_dim_in) +
                 isl_basic_map_dim(Piece.get(), isl_dim_div);
  bool Tells = false;
  for (int Row = 0; Row < isl_mat_rows(Rows) && !Tells; ++Row) {
    Tells = true;
    for (int Column = 0; Column < Unknowns && Tells; ++Column) {
      isl::val Factor = isl::manage(isl_mat_get_element_val(Rows, Row, Column));
      Tells = !Factor.is_null() &&
              (isl_val_sgn(Factor.get()) != 0) == (Column == int(Dim));
    }
  }
  isl_mat_free(Rows);
  return Tells;
}
