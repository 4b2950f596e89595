//===- FillPlan.h - What to do with a fill --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TRANSFORM_FILLPLAN_H
#define POLYCOVER_TRANSFORM_FILLPLAN_H

#include "polycover/Model/Model.h"
#include "polycover/Support/Budget.h"
#include "polycover/Transform/Expression.h"

namespace polycover {

/// Whole elements, Begin[d] <= subscript d < End[d].
struct FillBox {
  /// The box is filled only if this holds; it is then not empty. Missing if it
  /// always does.
  std::optional<Expression> When;
  std::vector<Expression> Begin, End;
};

struct FillPlan {
  enum Kind {
    Keep,
    /// Nothing can observe it.
    Remove,
    /// Fill only the Boxes, at the same point. They lie within the fill.
    Shrink,
    /// Run it only if Condition holds.
    Guard
  };
  Kind Action = Keep;
  /// For Keep, a clause that says why.
  std::string Reason;
  std::vector<FillBox> Boxes;
  std::optional<Expression> Condition;
};

/// What the rewriter can do at the place of the fill.
struct FillSite {
  /// The parameters whose values it can compute there.
  std::vector<std::string> Available;
  uint64_t ElementBytes = 1;
  /// Shrink is not offered unless this is set, nor Guard unless that is.
  bool CanShrink = true;
  bool CanGuard = true;
};

/// Decides on the write `Arr.Accesses[Fill]`. The model must hold for every
/// run, and have a read wherever the array can be observed. No Budget may be
/// open.
///
/// A plan relies on the other writes. Once it is carried out, make the fill a
/// may-write, or import anew, before planning for another.
FillPlan planFill(const Array &Arr, size_t Fill, const FillSite &Site,
                  uint64_t Operations = DefaultBudget);

} // namespace polycover

#endif // POLYCOVER_TRANSFORM_FILLPLAN_H
