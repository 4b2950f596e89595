//===- Subject.h - One array, prepared for the checks ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_SUBJECT_H
#define POLYCOVER_LIB_ANALYSIS_SUBJECT_H

#include "polycover/Model/Model.h"
#include "polycover/Support/Partition.h"
#include "llvm/ADT/DenseMap.h"

namespace polycover {

/// Whether no isl object of \p Arr is missing. isl passes null objects on
/// without an error, and they would look empty.
bool isComplete(const Array &Arr);

/// An array at the sizes in question, with what several checks need to know of
/// it. Accesses go by their index. Most is computed on demand, so an object
/// must be discarded once a Budget has failed.
class Subject {
public:
  /// \p Assumed, { : }, may be null.
  Subject(const Array &Arr, const isl::set &Assumed);

  const Array &array() const { return Arr; }
  const Access &access(unsigned Index) const { return Arr.Accesses[Index]; }
  unsigned numAccesses() const { return Arr.Accesses.size(); }
  unsigned rank() const { return Arr.Shape.size(); }
  /// Whether the size of some dimension is not known.
  bool isOpen() const;

  isl::ctx ctx() const { return Space.ctx(); }
  Geometry &geometry() { return Space; }

  /// { : }: the valid sizes.
  const isl::set &sizes() const { return Sizes; }
  const Footprint &sizesFootprint() const { return SizesFootprint; }

  /// { Cell[] }: the cells that are not out of bounds, at the valid sizes.
  const isl::set &storage() const { return Storage; }
  const Footprint &storageFootprint() const { return StorageFootprint; }

  /// The cells that an access touches within its views, in bounds or not.
  const Footprint &footprint(unsigned Index);
  llvm::SmallVector<const Footprint *>
  footprints(llvm::ArrayRef<unsigned> Indices);

  /// { Instance[] -> Cell[] }: what an access touches in the storage.
  const isl::map &cells(unsigned Index);

  /// The other accesses that may touch a cell that this one touches, sorted.
  llvm::SmallVector<unsigned> neighbours(unsigned Index);

  /// The accesses of the statement that this one belongs to, sorted.
  llvm::ArrayRef<unsigned> accessesOfStatement(unsigned Index);

  /// Whether a write's statement first reads the same cells, as `+=` does.
  bool isUpdate(unsigned Write);

  /// False if no two instances of an access touch the same cell.
  bool mayRepeat(unsigned Index);

  /// { Cell[] } to { Element[] } and back.
  isl::set elementsOf(const isl::set &Cells) const;
  isl::set cellsOf(const isl::set &Elements) const;
  isl::set withoutPadding(const isl::set &Cells) const;

  /// The union of \p Parts, each { Cell[] }.
  isl::set unite(std::vector<isl::set> Parts) const;

private:
  const Array &Arr;
  Geometry Space;
  isl::set Sizes, Storage;
  Footprint SizesFootprint, StorageFootprint;
  std::vector<std::optional<Footprint>> Footprints;
  std::vector<isl::map> Cells;
  std::optional<Neighbours> Meetings;
  llvm::DenseMap<const Statement *, llvm::SmallVector<unsigned, 2>> ByStatement;
};

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_SUBJECT_H
