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
#include <vector>

namespace polycover {

struct Sketch;

/// A map whose leading parameters stand for constants, and what has been worked
/// out about it.
struct Pattern {
  explicit Pattern(const isl::map &Map) : Map(Map) {}

  isl::map Map;
  /// The constraints of its range.
  mutable std::shared_ptr<const std::vector<Sketch>> Range;
  /// { [] -> [] }: the constants and sizes at which it is not injective.
  mutable std::shared_ptr<const Pattern> Collisions;
};

class Relation {
public:
  Relation() = default;
  Relation(const isl::map &Map) : Built(Map) {}
  /// \p Shared with its leading parameters replaced by \p Constants.
  Relation(std::shared_ptr<const Pattern> Shared,
           llvm::ArrayRef<int64_t> Constants)
      : Shared(std::move(Shared)), Constants(Constants) {}

  explicit operator bool() const { return !pattern().is_null(); }

  isl::map get() const;

  /// Relations with the same pattern return the same object.
  const isl::map &pattern() const { return Shared ? Shared->Map : Built; }
  llvm::ArrayRef<int64_t> constants() const { return Constants; }
  /// Null unless other relations may have the same pattern.
  const Pattern *shared() const { return Shared.get(); }

  /// Whether an equality gives dimension \p Dim of the domain in terms of the
  /// range alone. Quick, and false when in doubt.
  bool obviouslyTells(unsigned Dim) const;

private:
  std::shared_ptr<const Pattern> Shared;
  llvm::SmallVector<int64_t, 6> Constants;
  mutable isl::map Built;
};

} // namespace polycover

#endif // POLYCOVER_SUPPORT_RELATION_H
