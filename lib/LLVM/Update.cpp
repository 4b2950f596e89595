//===- Update.cpp - Recognises a multiply-accumulate ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/LLVM/Update.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

/// More than `alpha * a * b` needs, and a limit on shared operands.
static constexpr size_t MaxFactors = 8;

Value *polycover::withoutConversions(Value *V) {
  while (isa<SExtInst, ZExtInst, TruncInst, FPExtInst, FPTruncInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

static bool matchProduct(Value *V, Value *&Left, Value *&Right) {
  return match(withoutConversions(V),
               m_CombineOr(m_FMul(m_Value(Left), m_Value(Right)),
                           m_Mul(m_Value(Left), m_Value(Right))));
}

std::optional<Update>
polycover::matchUpdate(Value *V, function_ref<bool(Value *)> IsWhole) {
  Value *Sum = nullptr, *Term = nullptr, *Left = nullptr, *Right = nullptr;
  V = withoutConversions(V);
  if (match(V, m_CombineOr(m_FAdd(m_Value(Sum), m_Value(Term)),
                           m_Add(m_Value(Sum), m_Value(Term))))) {
    if (!matchProduct(Term, Left, Right))
      std::swap(Sum, Term);
    if (!matchProduct(Term, Left, Right))
      return std::nullopt;
  } else if (!match(V, m_CombineOr(
                           m_Intrinsic<Intrinsic::fmuladd>(
                               m_Value(Left), m_Value(Right), m_Value(Sum)),
                           m_Intrinsic<Intrinsic::fma>(
                               m_Value(Left), m_Value(Right), m_Value(Sum))))) {
    return std::nullopt;
  }

  Update Found{withoutConversions(Sum), {}};
  SmallVector<Value *> Pending = {Left, Right};
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    Value *Factor = withoutConversions(Pending[Next]);
    if (Next < MaxFactors && !IsWhole(Factor) &&
        matchProduct(Factor, Left, Right))
      Pending.append({Left, Right});
    else
      Found.Factors.push_back(Factor);
  }
  return Found;
}
