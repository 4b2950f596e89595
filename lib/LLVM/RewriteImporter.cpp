//===- RewriteImporter.cpp - The fills of a function, for a rewriter ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArrayImporter.h"
#include "Variables.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace polycover;

static bool hasFill(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    std::optional<Allocation> Heap = allocationBy(I);
    std::optional<SmallVector<Touch, 2>> Touches = knownTouches(I);
    return (Heap && Heap->Contents == InitialContents::Zero) ||
           (Touches && any_of(*Touches,
                              [](const Touch &Each) {
                                return Each.IsFill &&
                                       !isa<AllocaInst>(Each.Pointer);
                              })) ||
           isa<MemSetInst>(I);
  });
}

RewritableUnit polycover::importForRewriting(Function &F, isl::ctx Ctx,
                                             uint64_t Operations) {
  RewritableUnit Result{{fileOf(F), sourceName(F)}};
  if (F.isDeclaration() || !Workspace::canCopy(F) || !hasFill(F))
    return Result;
  Workspace Space(*F.getParent(), Threads::AsWritten);
  UseFinder Finder(Space, Trust::OnlyIR);
  PreparedFunction Prepared(Space, F);
  Flow Graph(Prepared, FailingRuns::Count);
  UserSizes NoSizes;
  CheckOptions Options;
  Options.Budget = Operations;
  Complexity Tangle(Prepared, Graph, Effort::Normal);
  FunctionImport Shared{Prepared, Graph,   Tangle,  Finder,
                        Ctx,      NoSizes, Options, Purpose::Rewrite};

  auto OriginalOf = [&](const Value &V) {
    const auto *Global = dyn_cast<GlobalVariable>(&V);
    return const_cast<Value *>(Global ? &Space.originalOf(*Global)
                                      : Prepared.originalOf(V));
  };
  StringSet<> Ambiguous;
  for (Root Array : Prepared.roots()) {
    // A caller may pass more than a parameter declares.
    if (isa<Argument>(Array.Pointer) && !Array.Declared.IsFresh)
      Array.Declared.Bytes.reset();
    ArrayUses Uses = Finder.usesOf(*Array.Pointer, Prepared.function());
    if (!Array.Declared.IsZeroed &&
        none_of(Uses.Touches, [&](const Touch &Each) {
          return Each.IsFill && OriginalOf(*Each.At);
        }))
      continue;
    ImportedArray Imported = importArray(Shared, Array);
    DenseMap<const Instruction *, unsigned> Writes;
    for (auto [Acc, At] : zip(Imported.Model.Accesses, Imported.Instructions))
      Writes[At] += Acc.isWrite();
    for (auto [Index, At] : enumerate(Imported.Instructions)) {
      // The access has to be all that the instruction does.
      const Access &Acc = Imported.Model.Accesses[Index];
      const Value *Pointer =
          isa<StoreInst>(At) ? At->getOperand(1) : At->getOperand(0);
      if (Acc.IsFill && Acc.Sure == Certainty::Must && Writes[At] == 1 &&
          OriginalOf(*At) &&
          (At == Array.Pointer ||
           getUnderlyingObjectAggressive(Pointer) == Array.Pointer))
        Result.Fills.push_back({Result.Model.Arrays.size(), Index,
                                cast<Instruction>(OriginalOf(*At)),
                                OriginalOf(*Array.Pointer),
                                Imported.ElementSize, Imported.Exceptions});
    }
    for (const auto &[Name, Origin] : Imported.Parameters)
      Result.Parameters.try_emplace(Name, Origin);
    // Names are only unique within an array.
    if (!Imported.Model.ValidSizes.is_null())
      for (const std::string &Name : parameterNames(Imported.Model.ValidSizes))
        if (Result.Parameters.lookup(Name).Integer !=
                Imported.Parameters.lookup(Name).Integer ||
            !Imported.Parameters.contains(Name))
          Ambiguous.insert(Name);
    Result.Model.Arrays.push_back(std::move(Imported.Model));
  }
  for (StringRef Name : Ambiguous.keys())
    Result.Parameters.erase(Name);
  return Result;
}
