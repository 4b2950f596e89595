//===- Products.cpp - Stores of a sum of products -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Products.h"
#include "polycover/LLVM/Update.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace polycover;

namespace {
/// Where a stored value comes from, through all PHIs.
struct Accumulation {
  Instruction *Step = nullptr;
  Update Sum;
  /// What the sum starts from.
  Value *Start = nullptr;
  SmallVector<const PHINode *> Merges;
};
} // namespace

static std::optional<Accumulation> trace(Value *Stored) {
  Accumulation Found;
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(withoutConversions(Stored));
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    Value *V = Sources[Next];
    if (auto *Merge = dyn_cast<PHINode>(V)) {
      Found.Merges.push_back(Merge);
      for (Value *Incoming : Merge->incoming_values())
        Sources.insert(withoutConversions(Incoming));
    } else if (isa<LoadInst, Constant>(V) && !Found.Start) {
      Found.Start = V;
    } else if (auto Sum = matchUpdate(V, [](Value *) { return false; });
               Sum && !Found.Step) {
      Found.Step = cast<Instruction>(V);
      Found.Sum = *Sum;
      Sources.insert(Sum->Accumulator);
    } else {
      return std::nullopt;
    }
  }
  if (!Found.Step || !Found.Start)
    return std::nullopt;
  return Found;
}

/// Whether each step adds to the result of the one before it.
static bool carriesOneSum(const Accumulation &Found, const StoreInst &Store,
                          const LoopInfo &Loops) {
  const Loop *Inner = Loops.getLoopFor(Found.Step->getParent());
  if (!Inner || Inner->getLoopDepth() < 3)
    return false;
  const auto *Load = dyn_cast<LoadInst>(Found.Start);
  if (Found.Merges.empty())
    return Load && Inner->contains(Load) && Inner->contains(&Store);
  return isa<PHINode>(Found.Sum.Accumulator) &&
         (Load || !Inner->contains(&Store)) &&
         all_of(Found.Merges, [&](const PHINode *Merge) {
           const BasicBlock *Block = Merge->getParent();
           return Block == Inner->getHeader() ||
                  !(Loops.isLoopHeader(Block) || Inner->contains(Block));
         });
}

/// The store, the read of the old sum and the reads of the factors. A sum that
/// starts from a constant stands for the element that it ends in.
static SmallVector<const Instruction *> partsOf(const Accumulation &Found,
                                                const StoreInst &Store,
                                                const LoopInfo &Loops) {
  SmallVector<const Instruction *> Parts = {&Store, &Store};
  if (const auto *Load = dyn_cast<LoadInst>(Found.Start))
    Parts.back() = Load;
  for (const Value *Factor : Found.Sum.Factors) {
    // What is outside all loops is a scale, such as alpha.
    const auto *I = dyn_cast<Instruction>(Factor);
    if (I && Loops.getLoopFor(I->getParent()))
      Parts.push_back(I);
  }
  bool Fits = Parts.size() >= 4 && all_of(Parts, [&](const Instruction *Part) {
                const Loop *Around = Loops.getLoopFor(Part->getParent());
                return isa<LoadInst, StoreInst>(Part) && Around &&
                       Around->contains(Found.Step);
              });
  return Fits ? Parts : SmallVector<const Instruction *>();
}

/// The argument or constant by which \p Address multiplies a subscript.
static std::string rowLengthIn(const Value *Address,
                               const PreparedFunction &F) {
  constexpr size_t MostOperations = 32;
  SmallVector<const Value *> Pending = {Address};
  for (size_t Next = 0; Next < std::min(Pending.size(), MostOperations);
       ++Next) {
    const auto *I = dyn_cast<Instruction>(Pending[Next]);
    if (!isa_and_present<GetElementPtrInst, BinaryOperator, CastInst>(I))
      continue;
    for (Value *Operand : I->operands()) {
      Operand = withoutConversions(Operand);
      Pending.push_back(Operand);
      if (I->getOpcode() != Instruction::Mul)
        continue;
      if (isa<Argument>(Operand))
        return spellForIsl(F.nameOf(*Operand));
      if (const auto *Length = dyn_cast<ConstantInt>(Operand))
        return std::to_string(Length->getLimitedValue());
    }
  }
  return "";
}

/// \p Elements, { Instance[] -> Element[] }, without the sizes at which a row
/// runs into the next because a leading dimension such as `lda` is too small.
static isl::map withinRows(isl::map Elements, const isl::pw_aff &RowLength) {
  if (coalesced(Elements).n_basic_map().release() <= 1 ||
      !constantOf(RowLength).is_null())
    return Elements;
  for (const std::string &Name : parameterNames(Elements.domain()))
    Elements = Elements.intersect_params(
        parameterValue(Elements.ctx(), Name).le_set(RowLength));
  return Elements;
}

/// The elements that \p Part accesses. An array of unknown size is taken to be
/// a tall matrix, since only its rows matter here.
static std::optional<ProductCandidate::Operand>
operandOf(const Instruction &Part, const FunctionImport &Shared) {
  const Value *Address = getLoadStorePointerOperand(&Part);
  auto Roots = Shared.F.roots();
  const auto *Matrix = find_if(Roots, [&](const Root &Each) {
    return Each.Pointer == getUnderlyingObjectAggressive(Address);
  });
  if (Matrix == Roots.end())
    return std::nullopt;
  const Storage &Declared = Matrix->Declared;
  SizeOptions Given = Shared.Options.Sizes;
  if (!Declared.Bytes && Shared.Sizes.extentOf(Declared.Name).empty()) {
    bool HasRows = Declared.InnerSizes.size() == 1 &&
                   Declared.InnerSizes.front().Factors.empty();
    Given.Extents.push_back(
        Declared.Name + "=1048576," +
        (HasRows ? std::to_string(Declared.InnerSizes.front().Scale)
                 : rowLengthIn(Address, Shared.F)));
  }
  std::optional<UserSizes> Sizes =
      expectedToOptional(UserSizes::parse(Shared.Ctx, Given));
  if (!Sizes)
    return std::nullopt;
  ImportedArray Imported =
      importArray({Shared.F, Shared.Graph, Shared.Tangle, Shared.Finder,
                   Shared.Ctx, *Sizes, Shared.Options, Shared.Aim},
                  *Matrix);
  Budget Work(Shared.Ctx, Shared.Options.Budget);
  isl::map Elements;
  for (auto [I, Acc] : zip(Imported.Instructions, Imported.Model.Accesses))
    if (I == &Part && Acc.Sure != Certainty::May)
      Elements = Elements.is_null() ? Acc.Cells.get()
                                    : Elements.unite(Acc.Cells.get());
  if (Elements.is_null() || Imported.Model.Bytes)
    return std::nullopt;
  if (Imported.Model.Shape.size() == 2)
    Elements = withinRows(Elements, Imported.Model.Shape.back());
  if (Work.failed())
    return std::nullopt;
  return ProductCandidate::Operand{Declared.Name, AccessKind::Read, Elements};
}

static std::optional<ProductCandidate>
productOf(ArrayRef<const Instruction *> Parts, unsigned Depth,
          const FunctionImport &Shared) {
  ProductCandidate Product{"store", locationOf(*Parts.front())};
  for (auto [Index, Part] : enumerate(Parts)) {
    std::optional<ProductCandidate::Operand> Next = operandOf(*Part, Shared);
    bool IsSum = Index < 2;
    if (!Next ||
        (Index > 0 && (Next->Array == Product.Operands.front().Array) != IsSum))
      return std::nullopt;
    Product.Operands.push_back(std::move(*Next));
  }
  Product.Operands.front().Kind = AccessKind::Write;

  // Each part is in some of the loops around the step, and holds for the rest.
  Budget Work(Shared.Ctx, Shared.Options.Budget);
  Product.Domain = isl::set::universe(isl::space(Shared.Ctx, 0, Depth));
  for (ProductCandidate::Operand &Each : Product.Operands) {
    unsigned Own = numDims(Each.Elements, isl::dim::in);
    if (Own > Depth)
      return std::nullopt;
    Each.Elements = Each.Elements.add_dims(isl::dim::in, Depth - Own);
    Product.Domain = Product.Domain.intersect(Each.Elements.domain());
  }
  if (Work.failed())
    return std::nullopt;
  return Product;
}

std::vector<ProductCandidate>
polycover::findProducts(const FunctionImport &Shared) {
  std::vector<ProductCandidate> Products;
  LoopInfo Loops;
  for (const Instruction &I : instructions(Shared.F.function())) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    std::optional<Accumulation> Found =
        Store ? trace(Store->getOperand(0)) : std::nullopt;
    if (!Found)
      continue;
    if (Loops.empty())
      Loops.analyze(DominatorTree(*Found->Step->getFunction()));
    if (!carriesOneSum(*Found, *Store, Loops))
      continue;
    SmallVector<const Instruction *> Parts = partsOf(*Found, *Store, Loops);
    unsigned Depth = Loops.getLoopDepth(Found->Step->getParent());
    if (!Parts.empty())
      if (auto Product = productOf(Parts, Depth, Shared))
        Products.push_back(std::move(*Product));
  }
  return Products;
}
