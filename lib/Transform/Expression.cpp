//===- Expression.cpp - Arithmetic on run-time sizes ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Transform/Expression.h"
#include "polycover/Support/Isl.h"
#include "isl/ast.h"

using namespace polycover;

static std::optional<Expression> convert(const isl::ast_expr &Source);

static std::optional<Expression> convertOperation(const isl::ast_expr &Source) {
  std::vector<Expression> Operands;
  for (int Index = 0; Index < isl_ast_expr_op_get_n_arg(Source.get());
       ++Index) {
    std::optional<Expression> Operand =
        convert(isl::manage(isl_ast_expr_op_get_arg(Source.get(), Index)));
    if (!Operand)
      return std::nullopt;
    Operands.push_back(std::move(*Operand));
  }
  auto Make = [](Expression::Kind Op, Expression Left, Expression Right) {
    return Expression{Op, 0, "", {std::move(Left), std::move(Right)}};
  };
  auto Fold = [&](Expression::Kind Op) {
    Expression Result = Operands.front();
    for (size_t Index = 1; Index < Operands.size(); ++Index)
      Result = Make(Op, std::move(Result), Operands[Index]);
    return Result;
  };
  auto Less = [&](const Expression &Left, const Expression &Right) {
    return Make(Expression::LessOrEqual,
                Make(Expression::Add, Left, {Expression::Constant, 1}), Right);
  };

  switch (isl_ast_expr_op_get_type(Source.get())) {
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then:
    return Fold(Expression::And);
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else:
    return Fold(Expression::Or);
  case isl_ast_expr_op_max:
    return Fold(Expression::Max);
  case isl_ast_expr_op_min:
    return Fold(Expression::Min);
  case isl_ast_expr_op_minus:
    return Make(Expression::Subtract, {}, Operands[0]);
  case isl_ast_expr_op_add:
    return Fold(Expression::Add);
  case isl_ast_expr_op_sub:
    return Fold(Expression::Subtract);
  case isl_ast_expr_op_mul:
    return Fold(Expression::Multiply);
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_fdiv_q:
  case isl_ast_expr_op_pdiv_q:
    return Fold(Expression::FloorDivide);
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r:
    return Fold(Expression::Remainder);
  case isl_ast_expr_op_cond:
  case isl_ast_expr_op_select:
    return Expression{Expression::Select, 0, "", std::move(Operands)};
  case isl_ast_expr_op_eq:
    return Fold(Expression::Equal);
  case isl_ast_expr_op_le:
    return Fold(Expression::LessOrEqual);
  case isl_ast_expr_op_ge:
    return Make(Expression::LessOrEqual, Operands[1], Operands[0]);
  case isl_ast_expr_op_lt:
    return Less(Operands[0], Operands[1]);
  case isl_ast_expr_op_gt:
    return Less(Operands[1], Operands[0]);
  default:
    return std::nullopt;
  }
}

static std::optional<Expression> convert(const isl::ast_expr &Source) {
  switch (isl_ast_expr_get_type(Source.get())) {
  case isl_ast_expr_int: {
    isl::val Number = isl::manage(isl_ast_expr_int_get_val(Source.get()));
    if (Number.is_null() || isl_val_cmp_si(Number.get(), INT64_MAX) > 0 ||
        isl_val_cmp_si(Number.get(), -INT64_MAX) < 0)
      return std::nullopt;
    return Expression{Expression::Constant, Number.get_num_si()};
  }
  case isl_ast_expr_id:
    return Expression{
        Expression::Parameter, 0,
        isl::manage(isl_ast_expr_id_get_id(Source.get())).get_name()};
  case isl_ast_expr_op:
    return convertOperation(Source);
  default:
    return std::nullopt;
  }
}

/// isl spells "always" and "never" as numbers; this makes them truth values.
static Expression asTruth(Expression Condition) {
  if (Condition.Op != Expression::Constant)
    return Condition;
  return {Expression::Equal,
          0,
          "",
          {std::move(Condition), {Expression::Constant, 1}}};
}

static void fixTruthValues(Expression &Root) {
  size_t Truths = Root.Op == Expression::Select                             ? 1
                  : Root.Op == Expression::And || Root.Op == Expression::Or ? 2
                                                                            : 0;
  for (size_t Index = 0; Index < Root.Operands.size(); ++Index) {
    fixTruthValues(Root.Operands[Index]);
    if (Index < Truths)
      Root.Operands[Index] = asTruth(std::move(Root.Operands[Index]));
  }
}

static isl::set truthOf(const Expression &Root, isl::ctx Ctx);

/// { [value] }
static isl::pw_aff valueOf(const Expression &Root, isl::ctx Ctx) {
  auto Operand = [&](size_t Index) {
    return valueOf(Root.Operands[Index], Ctx);
  };
  switch (Root.Op) {
  case Expression::Constant:
    return isl::pw_aff(allSizes(Ctx), isl::val(Ctx, Root.Value));
  case Expression::Parameter:
    return parameterValue(Ctx, Root.Name);
  case Expression::Add:
    return Operand(0).add(Operand(1));
  case Expression::Subtract:
    return Operand(0).sub(Operand(1));
  case Expression::Multiply:
    return Operand(0).mul(Operand(1));
  case Expression::FloorDivide:
    return Operand(0).div(Operand(1)).floor();
  case Expression::Remainder:
    return Operand(0).mod(constantOf(Operand(1)));
  case Expression::Min:
    return Operand(0).min(Operand(1));
  case Expression::Max:
    return Operand(0).max(Operand(1));
  case Expression::Select: {
    isl::set Chosen = truthOf(Root.Operands[0], Ctx);
    return Operand(1).intersect_params(Chosen).union_add(
        Operand(2).intersect_params(Chosen.complement()));
  }
  default:
    return {};
  }
}

/// { : }
static isl::set truthOf(const Expression &Root, isl::ctx Ctx) {
  const Expression &Left = Root.Operands.front(), &Right = Root.Operands.back();
  switch (Root.Op) {
  case Expression::Equal:
    return valueOf(Left, Ctx).eq_set(valueOf(Right, Ctx));
  case Expression::LessOrEqual:
    return valueOf(Left, Ctx).le_set(valueOf(Right, Ctx));
  case Expression::And:
    return truthOf(Left, Ctx).intersect(truthOf(Right, Ctx));
  case Expression::Or:
    return truthOf(Left, Ctx).unite(truthOf(Right, Ctx));
  default:
    return {};
  }
}

// isl's builder coalesces, which can be wrong, so its output is checked.

std::optional<Expression> polycover::expressValue(const isl::pw_aff &Value) {
  isl::pw_aff Scratch = Value.neg().neg();
  std::optional<Expression> Result =
      convert(isl::ast_build::from_context(Value.domain()).expr_from(Scratch));
  if (!Result)
    return Result;
  fixTruthValues(*Result);
  return isEmpty(valueOf(*Result, Value.ctx()).ne_set(Value)) ? Result
                                                              : std::nullopt;
}

std::optional<Expression> polycover::expressCondition(const isl::set &Sizes,
                                                      const isl::set &Context) {
  isl::set Wanted = Sizes.intersect(Context);
  isl::set Known = Context.align_params(Wanted.get_space());
  std::optional<Expression> Result = convert(
      isl::ast_build::from_context(Known).expr_from(Wanted.gist(Known)));
  if (!Result)
    return Result;
  Result = asTruth(std::move(*Result));
  fixTruthValues(*Result);
  return truthOf(*Result, Sizes.ctx())
                 .intersect(Context)
                 .is_equal(Wanted)
                 .is_true()
             ? Result
             : std::nullopt;
}
