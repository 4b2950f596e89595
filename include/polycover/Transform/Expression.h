//===- Expression.h - Arithmetic on run-time sizes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TRANSFORM_EXPRESSION_H
#define POLYCOVER_TRANSFORM_EXPRESSION_H

#include "isl/isl-noexceptions.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace polycover {

/// An expression over the integers, small enough for any IR to emit. All its
/// operands can be evaluated eagerly.
struct Expression {
  enum Kind {
    Constant,
    Parameter,
    // These take two integers. A divisor is a positive constant, and a
    // remainder is never negative.
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Remainder,
    Min,
    Max,
    // These take two integers and give a truth value.
    Equal,
    LessOrEqual,
    // These take two truth values.
    And,
    Or,
    /// Takes a truth value and two integers.
    Select
  };

  Kind Op = Constant;
  int64_t Value = 0;
  std::string Name;
  std::vector<Expression> Operands;
};

/// An expression for \p Value, { [value] }, that is right on its domain.
/// Nothing if a constant does not fit.
std::optional<Expression> expressValue(const isl::pw_aff &Value);

/// A truth value that says, for sizes in \p Context, whether they are in
/// \p Sizes. Both are { : }.
std::optional<Expression> expressCondition(const isl::set &Sizes,
                                           const isl::set &Context);

} // namespace polycover

#endif // POLYCOVER_TRANSFORM_EXPRESSION_H
