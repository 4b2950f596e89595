//===- Subject.cpp - One array, prepared for the checks -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Subject.h"
#include "polycover/Model/Accesses.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace polycover;

static unsigned cellRank(const Array &Arr) {
  return Arr.Shape.size() + Arr.Bytes.has_value();
}

bool polycover::isComplete(const Array &Arr) {
  return !Arr.ValidSizes.is_null() &&
         all_of(Arr.Accesses, [&](const Access &Acc) {
           return Acc.Stmt && Acc.Cells &&
                  numDims(Acc.Cells.pattern(), isl::dim::out) ==
                      cellRank(Arr) &&
                  none_of(Acc.Views, [](const ViewSubscript &Subscript) {
                    return Subscript.Index.is_null() ||
                           Subscript.Size.is_null();
                  });
         });
}

Subject::Subject(const Array &Arr, const isl::set &Assumed)
    : Arr(Arr), Space(Arr.ValidSizes.ctx(), cellRank(Arr)),
      Sizes(Arr.ValidSizes), Footprints(Arr.Accesses.size()),
      Cells(Arr.Accesses.size()) {
  // Bounds that are small numbers become a set in one step.
  Ranges Box;
  auto Bound = [&](unsigned Dim, Interval Values) {
    Box.state(Space.variable(Space.dimension(Dim)).Form, Values);
  };
  SmallVector<unsigned> Others;
  for (auto [Dim, Size] : enumerate(Arr.Shape)) {
    // A pointer of unknown extent may point into the middle of its array.
    if (Dim > 0 || !Size.is_null())
      Bound(Dim, {0});
    if (Size.is_null())
      continue;
    isl::val Constant = constantOf(Size);
    if (Constant.is_pos().is_true() &&
        isl_val_cmp_si(Constant.get(), Interval::Infinity) < 0)
      Bound(Dim, {0, Constant.get_num_si() - 1});
    else
      Others.push_back(Dim);
  }
  if (Arr.Bytes)
    Bound(rank(), {0, int64_t(Arr.Bytes->Size) - 1});
  Storage = Space.toSet(Box);
  for (unsigned Dim : Others) {
    const isl::pw_aff &Size = Arr.Shape[Dim];
    Sizes = Sizes.intersect(isl::manage(isl_pw_aff_nonneg_set(Size.copy())));
    isl::pw_aff Index = isl::pw_aff::var_on_domain(
        isl::local_space(Space.space()), isl::dim::set, Dim);
    Storage =
        Storage.intersect(Index.lt_set(Size.insert_domain(Space.space())));
  }

  if (!Assumed.is_null()) {
    // What is assumed of other units' parameters says nothing here.
    std::vector<std::string> Own = parameterNames(Sizes);
    std::vector<std::string> Foreign = parameterNames(Assumed);
    erase_if(Foreign, [&](const std::string &Name) {
      return is_contained(Own, Name) ||
             any_of(Arr.Accesses, [&](const Access &Acc) {
               return isl_map_find_dim_by_name(Acc.Cells.pattern().get(),
                                               isl_dim_param,
                                               Name.c_str()) >= 0;
             });
    });
    Sizes = Sizes.intersect(withoutParameters(Assumed, Foreign));
  }
  // Reports list the parameters in the order of the input.
  Sizes = Sizes.align_params(Arr.ValidSizes.get_space());
  Storage = coalesced(Storage).intersect_params(Sizes);
  SizesFootprint = Space.footprintOf(Sizes);
  if (Others.empty() && isl_set_plain_is_universe(Sizes.get()) == isl_bool_true)
    StorageFootprint = {Piece{Box, /*IsExact=*/true, Storage}};
  else
    StorageFootprint = Space.footprintOf(Storage);
}

bool Subject::isOpen() const {
  return any_of(Arr.Shape,
                [](const isl::pw_aff &Size) { return Size.is_null(); });
}

const Footprint &Subject::footprint(unsigned Index) {
  std::optional<Footprint> &Known = Footprints[Index];
  if (!Known) {
    const Access &Acc = access(Index);
    Known = Acc.Views.empty() ? Space.rangeOf(Acc.Cells)
                              : Space.rangeOf(cellsWithinViews(Acc));
  }
  return *Known;
}

SmallVector<const Footprint *> Subject::footprints(ArrayRef<unsigned> Indices) {
  return map_to_vector(Indices,
                       [&](unsigned Index) { return &footprint(Index); });
}

const isl::map &Subject::cells(unsigned Index) {
  if (Cells[Index].is_null())
    Cells[Index] = cellsWithinViews(access(Index)).intersect_range(Storage);
  return Cells[Index];
}

SmallVector<unsigned> Subject::neighbours(unsigned Index) {
  if (numAccesses() == 1)
    return {};
  if (!Meetings) {
    std::vector<const Footprint *> All;
    for (unsigned Each : seq(numAccesses()))
      All.push_back(&footprint(Each));
    Meetings.emplace(Space, StorageFootprint, std::move(All));
  }
  return Meetings->of(Index);
}

ArrayRef<unsigned> Subject::accessesOfStatement(unsigned Index) {
  if (ByStatement.empty())
    for (auto [Each, Acc] : enumerate(Arr.Accesses))
      ByStatement[Acc.Stmt.get()].push_back(Each);
  return ByStatement.find(access(Index).Stmt.get())->second;
}

bool Subject::isUpdate(unsigned Write) {
  const Access &Store = access(Write);
  return any_of(accessesOfStatement(Write), [&](unsigned Read) {
    const Access &Load = access(Read);
    return !Load.isWrite() &&
           Load.Cells.constants() == Store.Cells.constants() &&
           isl_map_plain_is_equal(Load.Cells.pattern().get(),
                                  Store.Cells.pattern().get()) ==
               isl_bool_true &&
           (Load.Views.empty() ||
            cells(Write).is_subset(cells(Read)).is_true());
  });
}

bool Subject::mayRepeat(unsigned Index) {
  const Relation &Touched = access(Index).Cells;
  const isl::map &Map = Touched.pattern();
  const Pattern *Shared = Touched.shared();
  if (!Shared || !Shared->Collisions) {
    bool IsObvious = all_of(seq(numDims(Map, isl::dim::in)), [&](unsigned Dim) {
      return Touched.obviouslyTells(Dim);
    });
    if (!Shared)
      return !IsObvious && !Map.is_injective().is_true();
    isl::set Colliding = isl::set::empty(Map.get_space().params());
    if (!IsObvious)
      Colliding = Map.apply_range(Map.reverse())
                      .intersect(isl::map::lex_lt(Map.get_space().domain()))
                      .domain()
                      .params()
                      .align_params(Map.get_space());
    auto Collisions =
        std::make_shared<Pattern>(isl::map::from_range(withTuple(Colliding)));
    if (hasFailed(ctx()))
      return true;
    Shared->Collisions = std::move(Collisions);
  }
  return !Space.rangeOf({Shared->Collisions, Touched.constants()}).empty();
}

isl::set Subject::elementsOf(const isl::set &Cells) const {
  return Arr.Bytes ? Cells.project_out(isl::dim::set, rank(), 1) : Cells;
}

isl::set Subject::cellsOf(const isl::set &Elements) const {
  return Arr.Bytes ? Elements.add_dims(isl::dim::set, 1) : Elements;
}

isl::set Subject::withoutPadding(const isl::set &Cells) const {
  if (!Arr.Bytes || Arr.Bytes->Padding.is_null())
    return Cells;
  return Cells.subtract(
      Arr.Bytes->Padding.insert_dims(isl::dim::set, 0, rank()));
}

isl::set Subject::unite(std::vector<isl::set> Parts) const {
  return unionOf(Space.space(), std::move(Parts));
}
