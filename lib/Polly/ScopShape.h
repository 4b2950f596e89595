//===- ScopShape.h - From Polly's subscripts to the user's ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Polly flattens dimensions of constant size, recovers those of variable size,
// and shrinks the element to fit every access. Both shapes therefore have the
// form [Head..., Tail...], where the head ends with the last inner dimension of
// variable size. The heads have to agree, and the tails meet in bytes.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_POLLY_SCOPSHAPE_H
#define POLYCOVER_LIB_POLLY_SCOPSHAPE_H

#include "ScopSizes.h"
#include "polycover/LLVM/Source.h"

namespace polycover {

struct Shape {
  /// { [size] } for each dimension. Only the first may be null.
  std::vector<isl::pw_aff> Sizes;
  uint64_t ElementSize = 1;
};

/// The array as Polly subscripts it.
Shape pollyShape(const polly::ScopArrayInfo &Info, ScopSizes &Sizes);

struct DeclaredShape {
  Shape Form;
  /// { : }: where the allocation can succeed.
  isl::set Allocatable;
  /// { : }: where the sizes in the array's type are not negative.
  isl::set WellTyped;
};

/// The array as it was declared, or as \p Extent says. What is left open is
/// taken from \p Seen, Polly's shape.
DeclaredShape declaredShape(const std::optional<Storage> &Declared,
                            llvm::ArrayRef<isl::pw_aff> Extent,
                            const Shape &Seen, polly::Scop &S,
                            ScopSizes &Sizes);

/// { Element[] -> [Element'..., byte] }: the bytes of \p To that each element
/// of \p From occupies. Null if that is not affine at the sizes \p Where.
isl::map reshape(const Shape &From, const Shape &To, const isl::set &Where);

/// Whether the subscripts that Polly has recovered for \p Acc can be trusted to
/// give its address.
bool hasSoundSubscripts(const polly::MemoryAccess &Acc);

} // namespace polycover

#endif // POLYCOVER_LIB_POLLY_SCOPSHAPE_H
