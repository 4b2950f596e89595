//===- Products.cpp - Statements that multiply and accumulate -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Products.h"
#include "polycover/LLVM/Source.h"
#include "polycover/LLVM/Update.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace polycover;
using polly::MemoryAccess;
using polly::ScopStmt;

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
static bool addReads(ScopStmt &Stmt, const Update &Sum,
                     const OperandMap &Operands, ProductCandidate &Product) {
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
  for (Value *Factor : Sum.Factors) {
    if (isScale(Stmt, Factor))
      continue;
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
    std::optional<Update> Sum = matchUpdate(Key.first, [&](Value *Factor) {
      return accessFor(Stmt, Factor) != nullptr;
    });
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
