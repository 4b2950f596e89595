//===- Peers.cpp - What a user would write instead ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Asks isl, or MLIR's Presburger library, whether the writes of a benchmark
// file cover its one array. It uses nothing of polycover, and trusts its input.
//
//===----------------------------------------------------------------------===//

#include "mlir/Analysis/Presburger/PresburgerRelation.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "isl/isl-noexceptions.h"
#include "isl/mat.h"

using namespace llvm;
namespace presburger = mlir::presburger;

namespace {
struct Question {
  isl::set Extent;
  std::vector<isl::set> Writes;
};
} // namespace

static std::string field(const json::Value &Object, StringRef Key) {
  return Object.getAsObject()->getString(Key)->str();
}

static const json::Array &list(const json::Value &Object, StringRef Key) {
  return *Object.getAsObject()->getArray(Key);
}

static Question read(isl::ctx Ctx, const json::Value &File) {
  std::string Context = field(File, "context"), Box;
  for (const json::Value &Size : list(list(File, "arrays").front(), "sizes"))
    Box += (Box.empty() ? "0:" : ", 0:") + Size.getAsString()->str() + " - 1";
  Question Asked{
      isl::set(Ctx, Context.substr(0, Context.find('{')) + "{ A[" + Box + "] }")
          .intersect_params(isl::set(Ctx, Context))};
  for (const json::Value &Statement : list(File, "statements")) {
    isl::set Domain(Ctx, field(Statement, "domain"));
    for (const json::Value &Access : list(Statement, "accesses"))
      if (field(Access, "kind") == "write")
        Asked.Writes.push_back(
            Domain.apply(isl::map(Ctx, field(Access, "relation"))));
  }
  return Asked;
}

/// Halving keeps the union itself cheap.
static isl::set unite(ArrayRef<isl::set> Sets) {
  size_t Half = Sets.size() / 2;
  return Half == 0
             ? Sets.front()
             : unite(Sets.take_front(Half)).unite(unite(Sets.drop_front(Half)));
}

static presburger::PresburgerSet toPresburger(const isl::set &Set) {
  unsigned Dimensions = Set.dim(isl::dim::set).release(),
           Symbols = Set.dim(isl::dim::param).release();
  auto Result = presburger::PresburgerSet::getEmpty(
      presburger::PresburgerSpace::getSetSpace(Dimensions, Symbols));
  Set.foreach_basic_set([&](const isl::basic_set &Piece) {
       presburger::IntegerPolyhedron Polyhedron(
           presburger::PresburgerSpace::getSetSpace(
               Dimensions, Symbols,
               isl_basic_set_dim(Piece.get(), isl_dim_div)));
       for (auto *Matrix : {isl_basic_set_equalities_matrix,
                            isl_basic_set_inequalities_matrix}) {
         isl_mat *Rows = Matrix(Piece.get(), isl_dim_set, isl_dim_param,
                                isl_dim_div, isl_dim_cst);
         SmallVector<int64_t> Numbers(isl_mat_cols(Rows));
         for (int Row = 0; Row < isl_mat_rows(Rows); ++Row) {
           for (auto [Column, Number] : enumerate(Numbers))
             Number = isl::manage(isl_mat_get_element_val(Rows, Row, Column))
                          .get_num_si();
           if (Matrix == isl_basic_set_equalities_matrix)
             Polyhedron.addEquality(Numbers);
           else
             Polyhedron.addInequality(Numbers);
         }
         isl_mat_free(Rows);
       }
       Result.unionInPlace(Polyhedron);
       return isl::stat::ok();
     })
      .is_ok();
  return Result;
}

static bool isCovered(StringRef Method, Question Asked) {
  if (Method == "isl-subtract") {
    for (const isl::set &Write : Asked.Writes)
      Asked.Extent = Asked.Extent.subtract(Write);
    return Asked.Extent.is_empty();
  }
  isl::set Written = unite(Asked.Writes);
  if (Method == "presburger")
    return toPresburger(Asked.Extent)
        .isSubsetOf(
            toPresburger(Written.align_params(Asked.Extent.get_space())));
  return Asked.Extent.is_subset(Method == "isl-coalesce" ? Written.coalesce()
                                                         : Written);
}

int main(int Argc, char **Argv) {
  ExitOnError Check("polycover-peers: ");
  if (Argc != 3 ||
      !is_contained({"isl-union", "isl-coalesce", "isl-subtract", "presburger"},
                    StringRef(Argv[1])))
    Check(createStringError("give isl-union, isl-coalesce, isl-subtract or "
                            "presburger, and a file"));
  auto Text = Check(errorOrToExpected(MemoryBuffer::getFile(Argv[2])));
  json::Value File = Check(json::parse(Text->getBuffer()));
  outs() << (isCovered(Argv[1], read(isl_ctx_alloc(), File)) ? "full\n"
                                                             : "not full\n");
  // Freeing memory is no part of the answer.
  outs().flush();
  std::_Exit(0);
}
