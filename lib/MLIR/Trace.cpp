//===- Trace.cpp - What a function does to its buffers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Trace.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace polycover::tracing {

Scopes pathTo(const Scope *Inner) {
  Scopes Path;
  for (; Inner; Inner = Inner->Parent)
    Path.push_back(Inner);
  std::reverse(Path.begin(), Path.end());
  return Path;
}

bool encloses(const Scope *Outer, const Scope *Inner) {
  while (Inner && Inner != Outer)
    Inner = Inner->Parent;
  return Inner == Outer;
}

Exprs boundsIn(const Scope *Inner) {
  Exprs Bounds;
  for (const Scope *Each : pathTo(Inner))
    append_range(Bounds, Each->Bounds);
  return Bounds;
}

bool mayNotRun(const Scope *Inner) {
  return Inner && (Inner->IsUncertain || Inner->Kind == ScopeKind::Arm ||
                   mayNotRun(Inner->Parent));
}

bool isSameView(const View *A, const View *B) {
  for (; A != B; A = A->Parent, B = B->Parent)
    if (!A->Parent || !B->Parent || A->Sizes != B->Sizes || A->Map != B->Map ||
        A->Parts != B->Parts)
      return false;
  return true;
}

bool isSliced(const View &Through) {
  return Through.Kind == ViewKind::Slice ||
         (Through.Parent && isSliced(*Through.Parent));
}

const Version *commonAncestor(const Version *A, const Version *B) {
  while (A != B) {
    if (A->Depth < B->Depth)
      std::swap(A, B);
    A = A->Parent;
  }
  return A;
}

void forEachVersion(const Version *Tip, const Version *Base,
                    function_ref<void(const Version &)> Visit) {
  SmallPtrSet<const Version *, 16> Seen;
  SmallVector<std::pair<const Version *, const Version *>> Pending = {
      {Tip, Base}};
  while (!Pending.empty())
    for (auto [Each, End] = Pending.pop_back_val(); Each != End;
         Each = Each->Parent) {
      if (!Seen.insert(Each).second)
        continue;
      Visit(*Each);
      for (const Version::Merge &Merged : Each->Merges)
        Pending.emplace_back(Merged.Tip, Merged.Base);
    }
}

void Trace::noteFactors(const Expr &Product, Exprs Factors) {
  erase_if(Factors, [](const Expr &Factor) { return Factor.is(1); });
  if (!Product.terms().empty() && Factors.size() > 1 &&
      factorsOf(Product).empty())
    Factorings[Product.terms().back().Of].emplace_back(Product,
                                                       std::move(Factors));
}

ArrayRef<Expr> Trace::factorsOf(const Expr &Product) const {
  if (Product.terms().empty())
    return {};
  if (auto Found = Factorings.find(Product.terms().back().Of);
      Found != Factorings.end())
    for (const auto &[Known, Factors] : Found->second)
      if (Known == Product)
        return Factors;
  return {};
}

const Scope *Trace::guard(const Scope *Parent, const Expr &Condition) {
  if (Condition.is(1))
    return Parent;
  Scope &New = AllScopes.emplace_back();
  New.Parent = Parent;
  New.Bounds = boundsOf(Condition);
  return &New;
}

Expr Trace::addLane(const Scope *&Inner, const Expr &Size) {
  if (Size.is(1))
    return 0;
  Scope &New = AllScopes.emplace_back();
  New.Kind = ScopeKind::Lane;
  New.Parent = std::exchange(Inner, &New);
  New.Counter = &Atoms.makeLeaf(
      AtomKind::Counter, {0, std::max<int64_t>((Size - 1).span().High, 0)});
  Expr Lane(*New.Counter);
  New.Bounds = {Lane, Size - 1 - Lane};
  return Lane;
}

Exprs Trace::addLanes(const Scope *&Inner, ArrayRef<Expr> Sizes) {
  Exprs Lanes;
  for (const Expr &Size : Sizes)
    Lanes.push_back(addLane(Inner, Size));
  return Lanes;
}

} // namespace polycover::tracing
