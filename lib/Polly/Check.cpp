//===- Check.cpp - Checks LLVM IR, with Polly's phases --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Polly/Check.h"
#include "Detection.h"
#include "ImportPhase.h"
#include "Products.h"
#include "Rejected.h"
#include "ScopImporter.h"
#include "polly/DeLICM.h"
#include "polly/ForwardOpTree.h"
#include "polly/Simplify.h"
#include "polycover/Analysis/Check.h"
#include "polycover/LLVM/Importer.h"
#include "polycover/LLVM/Source.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "isl/options.h"

using namespace llvm;
using namespace polycover;

using Results = std::vector<UnitResult>;

Expected<std::vector<Phase>>
polycover::parsePhases(ArrayRef<std::string> Names) {
  std::vector<Phase> Phases;
  for (const std::string &Name : Names) {
    auto Known = StringSwitch<std::optional<Phase>>(Name)
                     .Case("import-jscop", Phase::ImportJSCoP)
                     .Case("simplify", Phase::Simplify)
                     .Case("optree", Phase::OpTree)
                     .Case("delicm", Phase::DeLICM)
                     .Default(std::nullopt);
    if (!Known)
      return createStringError("unknown phase '" + Name +
                               "'; the phases are import-jscop, simplify, "
                               "optree and delicm");
    Phases.push_back(*Known);
  }
  return Phases;
}

static void runPhases(polly::Scop &S, ArrayRef<Phase> Phases) {
  for (Phase Next : Phases)
    switch (Next) {
    case Phase::ImportJSCoP:
      break;
    case Phase::Simplify:
      polly::runSimplify(S, /*CallNo=*/0);
      break;
    case Phase::OpTree:
      polly::runForwardOpTree(S);
      break;
    case Phase::DeLICM:
      polly::runDeLICM(S);
      break;
    }
}

static bool imports(const PollyOptions &Polly) {
  return is_contained(Polly.Phases, Phase::ImportJSCoP);
}

/// JSCoP files are named after their SCoPs, so they show how `opt` was run.
static std::unique_ptr<Detection> detect(Function &F,
                                         const PollyOptions &Polly) {
  if (imports(Polly))
    for (DetectionStyle Style : {DetectionStyle{false, false},
                                 {false, true},
                                 {true, false},
                                 {true, true}}) {
      auto Found = std::make_unique<Detection>(F, Style);
      if (any_of(Found->regions(), [&](const Region *R) {
            return sys::fs::exists(jscopPath(*R, Polly));
          }))
        return Found;
    }
  return std::make_unique<Detection>(F, DetectionStyle());
}

static Expected<UnitResult> checkUndecided(const Unit &Arrays,
                                           const CheckOptions &Options) {
  IslContext Ctx;
  Expected<UserSizes> Given = UserSizes::parse(Ctx, Options.Sizes);
  if (!Given)
    return Given.takeError();
  return checkUnit(Arrays, *Given, Options);
}

static Expected<UnitResult> checkScop(Detection &Found, const Region &R,
                                      const PollyOptions &Polly,
                                      const CheckOptions &Options) {
  std::optional<Expected<JSCoPFile>> File;
  if (imports(Polly))
    File.emplace(JSCoPFile::read(jscopPath(R, Polly)));
  SaveAndRestore Names(polly::UseInstructionNames,
                       !File || !*File || (*File)->usesLLVMNames());
  Expected<polly::Scop &> S = Found.build(R);
  if (!S) {
    // Polly exports no file for such a region.
    if (File)
      consumeError(File->takeError());
    return checkUndecided(undecidedUnit(R, toString(S.takeError())), Options);
  }
  if (File)
    if (Error Problem = *File ? (*File)->applyTo(*S) : File->takeError())
      return Problem;
  runPhases(*S, Polly.Phases);

  isl::ctx Ctx = S->getIslCtx();
  isl_options_set_on_error(Ctx.get(), ISL_ON_ERROR_CONTINUE);
  Expected<UserSizes> Given = UserSizes::parse(Ctx, Options.Sizes);
  if (!Given)
    return Given.takeError();
  Unit Model = importScop(*S, Found.aliases(), *Given, Options.Budget);
  for (Array &Left :
       undecidedUnit(R, "Polly leaves out the statements that access it")
           .Arrays)
    if (none_of(Model.Arrays,
                [&](const Array &Known) { return Known.Name == Left.Name; }))
      Model.Arrays.push_back(std::move(Left));
  return checkUnit(Model, *Given, Options);
}

/// Changes \p F.
static Expected<Results> checkScops(Function &F, const PollyOptions &Polly,
                                    const CheckOptions &Options) {
  promoteScalars(F);
  std::unique_ptr<Detection> Found = detect(F, Polly);
  Results Units;
  auto Add = [&](Expected<UnitResult> Checked, const std::string &Part) {
    if (Checked && !Checked->Arrays.empty()) {
      Checked->File = F.getParent()->getSourceFileName();
      Checked->Name = Part;
      Units.push_back(std::move(*Checked));
    }
    return Checked.takeError();
  };
  for (const Region *R : Found->regions())
    if (Error Problem =
            Add(checkScop(*Found, *R, Polly, Options), R->getNameStr()))
      return Problem;
  if (Error Problem =
          Add(checkUndecided(rejectedCode(*Found), Options), "outside SCoPs"))
    return Problem;
  for (UnitResult &Unit : Units)
    Unit.Name =
        sourceName(F) + (Units.size() > 1 ? " (" + Unit.Name + ")" : "");
  return Units;
}

/// The results of each of \p Functions, which are in one module.
static Expected<std::vector<Results>>
checkCopies(ArrayRef<const Function *> Functions, const PollyOptions &Polly,
            const CheckOptions &Options) {
  std::vector<Results> All;
  if (Functions.empty())
    return All;
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Copy =
      CloneModule(*Functions.front()->getParent(), Copies);
  for (const Function *F : Functions) {
    Expected<Results> Units =
        checkScops(*cast<Function>(Copies[F]), Polly, Options);
    if (!Units)
      return Units.takeError();
    All.push_back(std::move(*Units));
  }
  return All;
}

/// Adds the matrix products of \p Functions to their units.
static Error addMatmuls(SmallVector<const Function *> Functions,
                        const CheckOptions &Options, Results &Units) {
  if (!Options.Enabled.Matmul)
    return Error::success();
  erase_if(Functions, [](const Function *F) { return !mayHoldProduct(*F); });
  CheckOptions OnlyMatmul;
  OnlyMatmul.Enabled = {false, false, false, false, false, true};
  OnlyMatmul.Sizes.Extents = Options.Sizes.Extents;
  OnlyMatmul.Budget = Options.Budget;
  auto All =
      checkCopies(Functions, {{Phase::OpTree, Phase::DeLICM}}, OnlyMatmul);
  if (!All)
    return All.takeError();
  for (auto [F, Scops] : zip(Functions, *All)) {
    // Overloads share a name, and come in the same order on both sides.
    std::string Name = sourceName(*F);
    auto Unit = find_if(Units, [&](const UnitResult &Each) {
      return Each.Name == Name && Each.Matmuls.empty();
    });
    for (const UnitResult &Scop : Scops)
      if (Unit != Units.end())
        append_range(Unit->Matmuls, Scop.Matmuls);
  }
  return Error::success();
}

static Expected<Results> check(SmallVector<const Function *> Functions,
                               function_ref<Expected<Results>()> CheckWhole,
                               const PollyOptions &Polly,
                               const CheckOptions &Options) {
  erase_if(Functions, [](const Function *F) {
    return F->isDeclaration() || isInSystemHeader(*F);
  });
  if (Polly.Phases.empty()) {
    Expected<Results> Units = CheckWhole();
    if (Units)
      if (Error Problem = addMatmuls(Functions, Options, *Units))
        return Problem;
    return Units;
  }
  auto All = checkCopies(Functions, Polly, Options);
  if (!All)
    return All.takeError();
  Results Units;
  for (Results &OfFunction : *All)
    llvm::move(OfFunction, std::back_inserter(Units));
  return Units;
}

Expected<Results> polycover::checkIR(const Module &M, const PollyOptions &Polly,
                                     const CheckOptions &Options) {
  return check(
      SmallVector<const Function *>(make_pointer_range(M)),
      [&] { return checkModule(M, Options); }, Polly, Options);
}

Expected<Results> polycover::checkIR(const Function &F,
                                     const PollyOptions &Polly,
                                     const CheckOptions &Options) {
  return check({&F}, [&] { return checkFunction(F, Options); }, Polly, Options);
}
