//===- Bounds.cpp - Accesses that leave an array or a view ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "Wording.h"
#include "polycover/Model/Accesses.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace polycover;

namespace {
struct Overrun {
  Evidence Proof;
  std::string Message;
  /// The dimension, as a phrase.
  std::string Dimension;
  /// { [index] }: the offending subscript's values, at the sizes of Proof.
  isl::set Indices;
};
} // namespace

static std::string describeAccess(const Access &Acc) {
  return quote(Acc.Stmt->Name) + (Acc.isWrite() ? " writes " : " reads ");
}

static std::optional<Overrun> leavesArray(Subject &Sub, unsigned Index) {
  const Array &Arr = Sub.array();
  std::optional<Evidence> Proof = findBadAccess(
      Sub,
      uncovered(Sub.geometry(), {&Sub.footprint(Index), &Sub.sizesFootprint()},
                &Sub.storageFootprint()));
  if (!Proof)
    return std::nullopt;

  Overrun Found{*Proof, describeAccess(Sub.access(Index)) +
                            describeElement(Arr, Proof->Example.Element)};
  isl::set Touched = Sub.geometry()
                         .toSet(Sub.footprint(Index))
                         .intersect_params(Proof->Sizes.intersect(Sub.sizes()));
  for (auto [Dim, Size] : enumerate(Arr.Shape)) {
    isl::val Limit;
    if (!Size.is_null())
      Limit = greatestOf(
          Size.intersect_params(Proof->Sizes.intersect(Sub.sizes())));
    bool IsBefore =
        Proof->Point[Dim].is_neg().is_true() && (Dim > 0 || !Size.is_null());
    if (!IsBefore && (Size.is_null() || !Proof->Point[Dim].ge(Limit).is_true()))
      continue;
    Found.Dimension =
        (Sub.rank() > 1 ? "dimension " + std::to_string(Dim) + " of " : "") +
        quote(Arr.Name);
    Found.Message += IsBefore ? ", before the start of " + Found.Dimension
                              : ", past the end of " + Found.Dimension +
                                    " (size " + toString(Limit) + ")";
    Found.Message += Proof->When;
    Found.Indices =
        Touched.project_out(isl::dim::set, Dim + 1, numDims(Touched) - Dim - 1)
            .project_out(isl::dim::set, 0, Dim);
    return Found;
  }
  Found.Message += ", outside " + quote(Arr.Name) + Proof->When;
  return Found;
}

static std::optional<Overrun> leavesView(Subject &Sub, const Access &Acc,
                                         const ViewSubscript &Subscript) {
  isl::map Cells = Acc.Cells.get().intersect_params(Sub.sizes());
  isl::map Outside = Cells.intersect_domain(instancesOutside(Subscript));
  if (!isInhabited(Outside))
    return std::nullopt;
  // { Instance[] -> [cell..., index, size] }
  isl::map Index = isl::map::from_pw_aff(Subscript.Index);
  isl::map Detail = Outside.flat_range_product(Index).flat_range_product(
      isl::map::from_pw_aff(Subscript.Size));
  std::optional<Evidence> Proof = findBadAccess(Sub, {Detail.range()});
  if (!Proof)
    return std::nullopt;
  std::string Dimension = "dimension " + std::to_string(Subscript.Dimension) +
                          " of " + quote(Subscript.View);
  ArrayRef<isl::val> IndexAndSize = ArrayRef(Proof->Point).take_back(2);
  return Overrun{*Proof,
                 describeAccess(Acc) + "index " + toString(IndexAndSize[0]) +
                     ", outside " + Dimension + " (size " +
                     toString(IndexAndSize[1]) + ")" + Proof->When,
                 Dimension,
                 Cells.domain().intersect_params(Proof->Sizes).apply(Index)};
}

static void checkAccess(Subject &Sub, unsigned Index, FindingList &Found) {
  const Access &Acc = Sub.access(Index);
  std::optional<Overrun> First = leavesArray(Sub, Index);
  for (const ViewSubscript &Subscript : Acc.Views)
    if (std::optional<Overrun> Next = leavesView(Sub, Acc, Subscript);
        Next && (!First || Next->Proof < First->Proof))
      First = std::move(Next);
  if (!First)
    return;

  Finding &New = Found.add(FindingKind::OutOfBounds, First->Proof,
                           Acc.Stmt->Loc, First->Message);
  New.Statements = {Acc.Stmt->Name};
  if (First->Indices.is_null())
    return;
  isl::set Indices = certainPart(Sub, First->Indices).project_out_all_params();
  isl::val Least = leastOf(Indices, 0), Greatest = greatestOf(Indices, 0);
  // The range must not rest on an opaque value.
  if (!Least.is_int().is_true() || !Greatest.is_int().is_true() ||
      !First->Indices.project_out_all_params().is_subset(Indices).is_true())
    return;
  New.Least = toString(Least);
  New.Greatest = toString(Greatest);
  if (New.Least != New.Greatest)
    New.Notes.push_back({"its index into " + First->Dimension + " runs from " +
                             New.Least + " to " + New.Greatest,
                         Acc.Stmt->Loc});
}

static void checkAlignment(Subject &Sub, const Placement &View,
                           FindingList &Found) {
  isl::pw_aff Offset = View.Offset.intersect_params(Sub.sizes());
  isl::set Misaligned = isl::manage(isl_pw_aff_non_zero_set(
      Offset.mod(isl::val::int_from_ui(Sub.ctx(), View.Alignment)).release()));
  isl::map Graph = isl::map::from_pw_aff(Offset.intersect_domain(Misaligned));
  if (std::optional<Evidence> Proof = findEvidence(Sub, Graph.range()))
    Found.add(FindingKind::MisalignedView, *Proof, View.Loc,
              "view " + quote(View.View) + " starts at byte " +
                  toString(Proof->Point.front()) + " of " +
                  quote(Sub.array().Name) +
                  ", which is no multiple of its alignment " +
                  std::to_string(View.Alignment) + Proof->When);
}

void polycover::checkBounds(Subject &Sub, FindingList &Found) {
  bool IsUnbounded = Sub.rank() == 1 && Sub.isOpen();
  for (auto [Index, Acc] : enumerate(Sub.array().Accesses))
    if (Acc.Sure == Certainty::Must && !(IsUnbounded && Acc.Views.empty()) &&
        !Found.hasEnough(FindingKind::OutOfBounds))
      checkAccess(Sub, Index, Found);
  for (const Placement &View : Sub.array().Placements)
    if (!Found.hasEnough(FindingKind::MisalignedView))
      checkAlignment(Sub, View, Found);
}
