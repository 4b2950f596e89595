//===- Relation.cpp - An isl map made on demand ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Relation.h"

using namespace polycover;

isl::map Relation::get() const {
  if (!Built.is_null() || !Pattern)
    return Built;
  isl_map *Map = Pattern->copy();
  isl_ctx *Ctx = isl_map_get_ctx(Map);
  for (size_t Index = 0; Index < Constants.size(); ++Index)
    Map = isl_map_fix_val(Map, isl_dim_param, Index,
                          isl_val_int_from_si(Ctx, Constants[Index]));
  Built =
      isl::manage(isl_map_project_out(Map, isl_dim_param, 0, Constants.size()));
  return Built;
}
