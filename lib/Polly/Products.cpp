//===- Products.cpp - Statements that multiply and accumulate -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Products.h"
#include "polycover/LLVM/Source.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;
using polly::MemoryAccess;
using polly::ScopStmt;

/// More than `alpha * a * b` needs, and a limit on shared operands.
static constexpr size_t MaxFactors = 8;

namespace {
struct Update {
  Value *Accumulator = nullptr;
  SmallVector<Value *, 4> Factors;
};
} // namespace

static Value *withoutConversions(Value *V) {
  while (isa<SExtInst, ZExtInst, TruncInst, FPExtInst, FPTruncInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

static bool matchProduct(Value *V, Value *&Left, Value *&Right) {
  return match(withoutConversions(V),
               m_CombineOr(m_FMul(m_Value(Left), m_Value(Right)),
                           m_Mul(m_Value(Left), m_Value(Right))));
}

/// Matches `c + a * b`, however the sum and the product are spelled.
static std::optional<Update> matchUpdate(Value *V) {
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
  return Update{withoutConversions(Sum), {Left, Right}};
}

/// The access by which \p Stmt gets \p V, or null.
static const MemoryAccess *accessFor(ScopStmt &Stmt, Value *V) {
  if (const MemoryAccess *Scalar = Stmt.lookupInputAccessOf(V))
    return Scalar;
  const auto *Load = dyn_cast<LoadInst>(V);
  return Load ? Stmt.getArrayAccessOrNULLFor(Load) : nullptr;
}

/// Whether \p V is the same in all instances of \p Stmt, as `alpha` is.
static bool isScale(const ScopStmt &Stmt, const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return !I || !Stmt.getParent()->contains(I);
}

/// Adds the reads of \p Sum to \p Product, if they are all from arrays.
static bool addReads(ScopStmt &Stmt, Update Sum, const OperandMap &Operands,
                     ProductCandidate &Product) {
  std::string Result = Product.Operands.front().Array;
  auto Add = [&](Value *V) -> const ProductCandidate::Operand * {
    auto Read = Operands.find(accessFor(Stmt, V));
    if (Read == Operands.end())
      return nullptr;
    return &Product.Operands.emplace_back(Read->second);
  };
  const ProductCandidate::Operand *Old = Add(Sum.Accumulator);
  if (!Old || Old->Array != Result)
    return false;
  for (size_t Next = 0; Next < Sum.Factors.size(); ++Next) {
    Value *Factor = withoutConversions(Sum.Factors[Next]);
    Value *Left = nullptr, *Right = nullptr;
    if (isScale(Stmt, Factor))
      continue;
    if (Next < MaxFactors && !accessFor(Stmt, Factor) &&
        matchProduct(Factor, Left, Right)) {
      Sum.Factors.append({Left, Right});
      continue;
    }
    const ProductCandidate::Operand *Read = Add(Factor);
    if (!Read || Read->Array == Result)
      return false;
  }
  return true;
}

std::vector<ProductCandidate>
polycover::productsIn(ScopStmt &Stmt, const OperandMap &Operands) {
  // After DeLICM one value has several writes, each for part of the domain.
  MapVector<std::pair<Value *, const polly::ScopArrayInfo *>,
            ProductCandidate::Operand>
      Stored;
  for (MemoryAccess *Acc : Stmt) {
    auto Write = Operands.find(Acc);
    if (!Acc->isWrite() || Write == Operands.end() || !Acc->tryGetValueStored())
      continue;
    auto [Known, IsNew] = Stored.try_emplace(
        {Acc->tryGetValueStored(), Acc->getLatestScopArrayInfo()},
        Write->second);
    if (!IsNew)
      Known->second.Elements =
          Known->second.Elements.unite(Write->second.Elements);
  }

  std::vector<ProductCandidate> Products;
  for (const auto &[Key, Write] : Stored) {
    std::optional<Update> Sum = matchUpdate(Key.first);
    if (!Sum)
      continue;
    ProductCandidate Product;
    Product.Statement = Stmt.getBaseName();
    Product.Loc = locationOf(*cast<Instruction>(Key.first));
    Product.Operands.push_back(Write);
    if (addReads(Stmt, *Sum, Operands, Product))
      Products.push_back(std::move(Product));
  }
  return Products;
}

bool polycover::mayHoldProduct(const Function &F) {
  auto &Body = const_cast<Function &>(F);
  std::optional<LoopInfo> Loops;
  return any_of(instructions(Body), [&](Instruction &I) {
    auto IsRead = [](Value *Factor) {
      Value *Left = nullptr, *Right = nullptr;
      return isa<LoadInst>(withoutConversions(Factor)) ||
             matchProduct(Factor, Left, Right);
    };
    auto IsStored = [](const User *U) {
      return isa<StoreInst, PHINode, TruncInst, FPTruncInst>(U);
    };
    std::optional<Update> Sum = matchUpdate(&I);
    if (!Sum || none_of(Sum->Factors, IsRead) || none_of(I.users(), IsStored))
      return false;
    if (!Loops)
      Loops.emplace(DominatorTree(Body));
    return Loops->getLoopDepth(I.getParent()) >= 3;
  });
}
