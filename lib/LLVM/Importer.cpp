//===- Importer.cpp - Whole LLVM functions to the model -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/LLVM/Importer.h"
#include "ArrayImporter.h"
#include "Products.h"
#include "Triage.h"
#include "Variables.h"
#include "polycover/Analysis/Check.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace polycover;

/// Whether \p F has any pointer but those to its own scalars.
static bool mayHaveArrays(const Function &F) {
  auto IsPointer = [](const Value &V) { return V.getType()->isPointerTy(); };
  return any_of(F.args(), IsPointer) ||
         any_of(instructions(F), [&](const Instruction &I) {
           if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
             return Alloca->isArrayAllocation() ||
                    !Alloca->getAllocatedType()->isSingleValueType();
           const auto *Call = dyn_cast<CallBase>(&I);
           return IsPointer(I) || any_of(I.operands(), [&](const Use &Operand) {
                    return IsPointer(*Operand) && !isa<AllocaInst>(Operand) &&
                           !(Call && Call->isCallee(&Operand));
                  });
         });
}

static std::string fileOf(const Function &F) {
  const DISubprogram *Info = F.getSubprogram();
  return Info ? pathOf(Info->getFile(), Info->getUnit())
              : F.getParent()->getSourceFileName();
}

/// For a function that cannot be copied, only the names of its own arrays.
static void addUnmodelled(Unit &Result, const Function &F) {
  auto Add = [&](const Value &V) {
    if (std::optional<Storage> Found = describeStorage(V);
        Found && Found->IsArray) {
      Result.Arrays.push_back({Found->Name, Found->Loc, Found->IsFresh});
      Result.Arrays.back().Obstacle =
          "the function has computed jumps or is a coroutine";
    }
  };
  for_each(F.args(), Add);
  for_each(instructions(F), Add);
}

static Expected<std::vector<UnitResult>>
checkFunctions(const Module &M, ArrayRef<const Function *> Functions,
               const CheckOptions &Options, FunctionScope Scope) {
  IslContext Ctx;
  Expected<UserSizes> Sizes = UserSizes::parse(Ctx, Options.Sizes);
  if (!Sizes)
    return Sizes.takeError();
  Workspace Space(M);
  UseFinder Finder(Space, Trust::Declarations);
  std::vector<std::string> Described = Sizes->arrayNames();
  std::vector<UnitResult> Results;
  for (const Function *F : Functions) {
    if (F->isDeclarationForLinker() ||
        (Scope != FunctionScope::All && isInSystemHeader(*F)) ||
        !mayHaveArrays(*F) ||
        (Scope == FunctionScope::PossibleFaults && Described.empty() &&
         !mayHaveExtents(*F, Space)))
      continue;
    Unit Model{fileOf(*F), sourceName(*F)};
    if (Workspace::canCopy(*F)) {
      PreparedFunction Prepared(Space, *F,
 Scope == FunctionScope::PossibleFaults ? Callees::Simple : Callees::All, Described);
      Flow Graph(Prepared, FailingRuns::DoNotCount);
      Complexity Tangle(Prepared, Graph, Effort::Normal),
          Rough(Prepared, Graph, Effort::Least);
      FunctionImport Shared{
          Prepared,       Graph,
          Tangle,         Rough,
          Finder,         Ctx,
          *Sizes,         Options,
          Purpose::Check, Scope == FunctionScope::PossibleFaults};
      for (const Root &Array : Prepared.roots())
        // A callee may allocate on a path that this caller never takes.
        if (ImportedArray Next = importArray(Shared, Array);
            !Next.IsNeverMade || Prepared.originalOf(*Array.Pointer))
          Model.Arrays.push_back(std::move(Next.Model));
      if (Options.Enabled.Matmul)
        Model.Products = findProducts(Shared);
    } else {
      addUnmodelled(Model, *F);
    }
    if (Scope == FunctionScope::PossibleFaults && Options.Required.empty())
      erase_if(Model.Arrays, [](const Array &Each) {
        return Each.Accesses.empty() && Each.HandedOn.is_null();
      });
    if (Model.Arrays.empty())
      continue;
    Expected<UnitResult> Result = checkUnit(Model, *Sizes, Options);
    if (!Result)
      return Result.takeError();
    Results.push_back(std::move(*Result));
  }
  return Results;
}

Expected<std::vector<UnitResult>>
polycover::checkModule(const Module &M, const CheckOptions &Options,
                       FunctionScope Scope) {
  return checkFunctions(M, SmallVector<const Function *>(make_pointer_range(M)),
                        Options, Scope);
}

Expected<std::vector<UnitResult>>
polycover::checkFunction(const Function &F, const CheckOptions &Options,
                         FunctionScope Scope) {
  return checkFunctions(*F.getParent(), &F, Options, Scope);
}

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
  Workspace Space(*F.getParent());
  UseFinder Finder(Space, Trust::OnlyIR);
  PreparedFunction Prepared(Space, F);
  Flow Graph(Prepared, FailingRuns::Count);
  UserSizes NoSizes;
  CheckOptions Options;
  Options.Budget = Operations;
  Complexity Tangle(Prepared, Graph, Effort::Normal),
      Rough(Prepared, Graph, Effort::Least);
  FunctionImport Shared{Prepared, Graph,   Tangle,  Rough,           Finder,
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
