//===- Importer.cpp - Checking the functions of a module ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callers.h"
#include "Products.h"
#include "Triage.h"
#include "Variables.h"
#include "polycover/Analysis/Check.h"
#include "polycover/Support/Isl.h"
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

namespace {
/// An array for which another way of modelling may give a better result.
struct Approximated {
  size_t Index;
  std::string Name;
  Location Loc;
  bool HasStrides;
};

struct Round {
  UnitResult Result;
  SmallVector<Approximated, 0> Rough;
};

class ModuleChecker {
public:
  ModuleChecker(const Module &M, isl::ctx Ctx, const UserSizes &Sizes,
                const CheckOptions &Options, FunctionScope Scope)
      : Ctx(Ctx), Sizes(Sizes), Options(Options), Scope(Scope),
        Space(M, Threads::AsOne), Finder(Space, Trust::Declarations),
        Described(Sizes.arrayNames()) {}

  bool isWanted(const Function &F);
  Expected<UnitResult> check(const Function &F);

private:
  bool wantsOnlyFaults() const {
    return Scope == FunctionScope::PossibleFaults;
  }
  Expected<Round> run(const PreparedFunction &Prepared,
                      const CheckOptions &Asked, Steps Counted,
                      function_ref<bool(const Root &)> Wanted);
  Expected<UnitResult> checkWithCallers(const FunctionImport &Shared,
                                        Unit &Model);
  void retry(const PreparedFunction &Prepared, Steps Counted, Round &First);

  isl::ctx Ctx;
  const UserSizes &Sizes;
  const CheckOptions &Options;
  FunctionScope Scope;
  Workspace Space;
  UseFinder Finder;
  std::vector<std::string> Described;
};
} // namespace

bool ModuleChecker::isWanted(const Function &F) {
  return !F.isDeclarationForLinker() &&
         (Scope == FunctionScope::All || !isInSystemHeader(F)) &&
         mayHaveArrays(F) &&
         (!wantsOnlyFaults() || !Described.empty() || mayHaveExtents(F, Space));
}

static bool hasFinding(const ArrayResult &Checked, FindingKind Kind) {
  return any_of(Checked.Findings,
                [&](const Finding &Each) { return Each.Kind == Kind; });
}

static bool hasFixedSize(const Array &Model) {
  return all_of(Model.Shape, [](const isl::pw_aff &Size) {
    return !constantOf(Size).is_null();
  });
}

/// Callers are looked at only once there is a finding that they could refute.
Expected<UnitResult>
ModuleChecker::checkWithCallers(const FunctionImport &Shared, Unit &Model) {
  Expected<UnitResult> Result = checkUnit(Model, Sizes, Shared.Options);
  if (!Result || !Sizes.assumed().is_null() ||
      !hasKnownCallers(Shared.F.original()))
    return Result;
  for (auto [Each, Checked] : zip(Model.Arrays, Result->Arrays))
    if ((hasFinding(Checked, FindingKind::OutOfBounds) ||
         hasFinding(Checked, FindingKind::UninitializedRead)) &&
        hasFixedSize(Each)) {
      Each.PassedSizes = passedArguments(Shared, Each.ValidSizes);
      Checked = cantFail(checkUnit({Model.File, Model.Name, {Each}}, Sizes,
                                   Shared.Options))
                    .Arrays.front();
    }
  return Result;
}

Expected<Round> ModuleChecker::run(const PreparedFunction &Prepared,
                                   const CheckOptions &Asked, Steps Counted,
                                   function_ref<bool(const Root &)> Wanted) {
  Unit Model{fileOf(Prepared.original()), sourceName(Prepared.original())};
  Flow Graph(Prepared, FailingRuns::DoNotCount);
  Complexity Tangle(Prepared, Graph, Effort::Normal);
  FunctionImport Shared{Prepared,
                        Graph,
                        Tangle,
                        Finder,
                        Ctx,
                        Sizes,
                        Asked,
                        Purpose::Check,
                        wantsOnlyFaults(),
                        Counted};
  Round Done;
  for (const Root &Array : make_filter_range(Prepared.roots(), Wanted)) {
    ImportedArray Next = importArray(Shared, Array);
    // A callee may allocate on a path that this caller never takes.
    if ((Next.IsNeverMade && !Prepared.originalOf(*Array.Pointer)) ||
        (wantsOnlyFaults() && Asked.Required.empty() && !Next.HasStrides &&
         Next.Model.Accesses.empty() && Next.Model.HandedOn.is_null()))
      continue;
    if (Next.IsApproximate && hasExtent(Shared, Array))
      Done.Rough.push_back({Model.Arrays.size(), Next.Model.Name,
                            Next.Model.Loc, Next.HasStrides});
    Model.Arrays.push_back(std::move(Next.Model));
  }
  if (Asked.Enabled.Matmul)
    Model.Products = findProducts(Shared);
  if (Error Problem = checkWithCallers(Shared, Model).moveInto(Done.Result))
    return Problem;
  return Done;
}

/// Both results are true, so \p Old keeps what \p New has not found.
static void improve(ArrayResult &Old, ArrayResult New, bool TakesReason) {
  auto AddFindings = [](ArrayResult &To, const ArrayResult &From) {
    std::vector<Finding> Added;
    copy_if(From.Findings, std::back_inserter(Added),
            [&](const Finding &Each) { return !hasFinding(To, Each.Kind); });
    append_range(To.Findings, Added);
    stable_sort(To.Findings, [](const Finding &A, const Finding &B) {
      return A.Kind < B.Kind;
    });
  };
  if (New.Verdict != Coverage::Unknown ||
      (TakesReason && Old.Verdict == Coverage::Unknown))
    std::swap(Old, New);
  AddFindings(Old, New);
}

/// Models the arrays that \p First has approximated in another way.
void ModuleChecker::retry(const PreparedFunction &Prepared, Steps Counted,
                          Round &First) {
  // An array is known by its name and place, if no other has them too.
  auto Find = [&](StringRef Name, const Location &Loc) {
    auto Matches = [&](const auto &Each) {
      return Each.Name == Name && Each.Loc.Line == Loc.Line &&
             Each.Loc.Column == Loc.Column;
    };
    const Approximated *Found = find_if(First.Rough, Matches);
    return Found != First.Rough.end() &&
                   count_if(First.Result.Arrays, Matches) == 1 &&
                   count_if(Prepared.roots(),
                            [&](const Root &Array) {
                              return Matches(Array.Declared);
                            }) == 1 &&
                   (Counted == Steps::Iterations || Found->HasStrides)
               ? &First.Result.Arrays[Found->Index]
               : nullptr;
  };
  // Neither way keeps each statement whole, which a dead one would have to be.
  CheckOptions Asked = Options;
  Asked.Enabled.DeadWrites = Asked.Enabled.Matmul = false;
  Expected<Round> Second =
      run(Prepared, Asked, Counted, [&](const Root &Array) {
        return Find(Array.Declared.Name, Array.Declared.Loc) != nullptr;
      });
  if (!Second)
    return consumeError(Second.takeError());
  for (ArrayResult &New : Second->Result.Arrays) {
    bool TakesReason = Counted == Steps::Strides && New.ReasonLoc.Line;
    ArrayResult &Old = *Find(New.Name, New.Loc);
    improve(Old, std::move(New), TakesReason);
  }
}

Expected<UnitResult> ModuleChecker::check(const Function &F) {
  if (!Workspace::canCopy(F)) {
    Unit Model{fileOf(F), sourceName(F)};
    addUnmodelled(Model, F);
    return checkUnit(Model, Sizes, Options);
  }
  Preparation How{wantsOnlyFaults() ? Callees::Simple : Callees::All,
                  Described};
  PreparedFunction Prepared(Space, F, How);
  Expected<Round> First = run(Prepared, Options, Steps::Iterations,
                              [](const Root &) { return true; });
  if (!First)
    return First.takeError();
  auto DropFull = [&] {
    erase_if(First->Rough, [&](const Approximated &Each) {
      return First->Result.Arrays[Each.Index].Verdict == Coverage::Full;
    });
  };
  DropFull();
  if (any_of(First->Rough, std::mem_fn(&Approximated::HasStrides)))
    retry(Prepared, Steps::Strides, *First);
  DropFull();
  // What is irregular in a short loop, such as an index from a table, is plain
  // in each of its iterations.
  How.Expands = true;
  if (!First->Rough.empty() &&
      (!wantsOnlyFaults() || !Options.Required.empty()))
    if (PreparedFunction Expanded(Space, F, How); Expanded.isExpanded())
      retry(Expanded, Steps::Iterations, *First);
  return std::move(First->Result);
}

static Expected<std::vector<UnitResult>>
checkFunctions(const Module &M, ArrayRef<const Function *> Functions,
               const CheckOptions &Options, FunctionScope Scope) {
  IslContext Ctx;
  Expected<UserSizes> Sizes = UserSizes::parse(Ctx, Options.Sizes);
  if (!Sizes)
    return Sizes.takeError();
  ModuleChecker Checker(M, Ctx, *Sizes, Options, Scope);
  std::vector<UnitResult> Results;
  for (const Function *F : Functions) {
    if (!Checker.isWanted(*F))
      continue;
    Expected<UnitResult> Result = Checker.check(*F);
    if (!Result)
      return Result.takeError();
    if (!Result->Arrays.empty())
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
