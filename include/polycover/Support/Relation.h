//===- Relation.h - An isl map made on demand -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Generated code repeats one relation thousands of times, with other constants.
// Such relations share a pattern: an isl map whose leading parameters stand for
// the constants. What holds for the pattern is computed once, and most
// relations are never built.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_RELATION_H
#define POLYCOVER_SUPPORT_RELATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "isl/isl-noexceptions.h"
#include <memory>

namespace polycover {

class Relation {
public:
  Relation() = default;
  Relation(isl::map Map) : Built(std::move(Map)) {}
  /// \p Pattern with its leading parameters replaced by \p Constants.
  Relation(std::shared_ptr<const isl::map> Pattern,
           llvm::ArrayRef<int64_t> Constants)
      : Pattern(std::move(Pattern)), Constants(Constants) {}

  explicit operator bool() const { return Pattern || !Built.is_null(); }

  isl::map get() const;

  /// Relations with the same pattern return the same object.
  const isl::map &pattern() const { return Pattern ? *Pattern : Built; }
  llvm::ArrayRef<int64_t> constants() const { return Constants; }
  /// Whether other relations may have the same pattern.
  bool isShared() const { return Pattern != nullptr; }

private:
  std::shared_ptr<const isl::map> Pattern;
  llvm::SmallVector<int64_t, 6> Constants;
  mutable isl::map Built;
};

} // namespace polycover

#endif // POLYCOVER_SUPPORT_RELATION_H
