//===- Check.cpp - Checks LLVM IR, with Polly's phases --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Polly/Check.h"
#include "Detection.h"
#include "ImportPhase.h"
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

/// \p Functions are in one module, which is left as it was.
static Expected<Results> checkCopies(SmallVector<const Function *> Functions,
                                     const PollyOptions &Polly,
                                     const CheckOptions &Options) {
  erase_if(Functions, [](const Function *F) {
    return F->isDeclarationForLinker() || isInSystemHeader(*F);
  });
  Results All;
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
    llvm::move(*Units, std::back_inserter(All));
  }
  return All;
}

Expected<Results> polycover::checkIR(const Module &M, const PollyOptions &Polly,
                                     const CheckOptions &Options) {
  if (Polly.Phases.empty())
    return checkModule(M, Options, Polly.Scope);
  return checkCopies(SmallVector<const Function *>(make_pointer_range(M)),
                     Polly, Options);
}

Expected<Results> polycover::checkIR(const Function &F,
                                     const PollyOptions &Polly,
                                     const CheckOptions &Options) {
  if (Polly.Phases.empty())
    return checkFunction(F, Options, Polly.Scope);
  return checkCopies({&F}, Polly, Options);
}
