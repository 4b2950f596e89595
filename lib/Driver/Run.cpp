//===- Run.cpp - Checks all inputs ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Run.h"
#include "JSCoPFrontEnd.h"
#include "Progress.h"
#include "Worker.h"
#include "polycover/Report/Paths.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>

using namespace llvm;
using namespace polycover;

/// A front end may name a file by its temporary copy, and a compiler names
/// files from the folder that it ran in.
static void nameFilesForTheUser(const Input &File, Outcome &Result) {
  auto Rename = [&](std::string &Path) {
    if (Path == File.Path)
      Path = File.Name;
    else if (!Path.empty() && Path != File.Name && !File.Directory.empty())
      Path = shortPath(Path, File.Directory);
  };
  if (Result.Error && File.Path != File.Name) {
    SmallVector<StringRef> Parts;
    StringRef(*Result.Error).split(Parts, File.Path);
    Result.Error = join(Parts, File.Name);
  }
  for (UnitResult &Unit : Result.Units) {
    Rename(Unit.File);
    for (Matmul &Product : Unit.Matmuls)
      Rename(Product.Loc.File);
    for (ArrayResult &Array : Unit.Arrays) {
      Rename(Array.Loc.File);
      Rename(Array.ReasonLoc.File);
      for (Picture &Map : Array.Maps)
        for (Picture::Writer &Writer : Map.Writers)
          Rename(Writer.Loc.File);
      for (Finding &Found : Array.Findings) {
        Rename(Found.Loc.File);
        for (Note &Detail : Found.Notes)
          Rename(Detail.Loc.File);
      }
    }
  }
}

/// Whether all that was proved holds only because no size is valid.
static bool isVacuous(ArrayRef<UnitResult> Units) {
  bool HasEmptyProof = false;
  for (const UnitResult &Unit : Units)
    for (const ArrayResult &Array : Unit.Arrays) {
      if (!Array.HasNoValidSizes && Array.Verdict != Coverage::ReadOnly)
        return false;
      HasEmptyProof |= Array.HasNoValidSizes;
    }
  return HasEmptyProof;
}

/// Found from the driver's place, so that the prefix can be moved.
static std::string frontEndPath(StringRef Driver, StringRef Name) {
  return absolutePath(("../libexec/polycover/" + Name).str(),
                      sys::path::parent_path(Driver));
}

static std::vector<Outcome> checkInParallel(const CommandLine &Line,
                                            ArrayRef<Input> Files,
                                            StringRef Driver) {
  std::vector<Outcome> Results(Files.size());
  if (Files.empty())
    return Results;
  unsigned Jobs = hardware_concurrency(Line.Jobs).compute_thread_count();
  unsigned Lanes = std::min<size_t>(Jobs, Files.size());
  Request Asked = Line.Asked;
  Asked.Threads = Jobs / Lanes;

  // One JSCoP file is checked in less time than a process takes to start.
  bool NeedsIsolation = Files.size() > 1 || Line.Timeout != 0;

  Progress Shown(Files.size());
  std::atomic<size_t> Next = 0;
  auto RunLane = [&] {
    Worker JSCoP(Driver.str(), Asked, Line.Timeout);
    Worker LLVM(frontEndPath(Driver, "polycover-llvm"), Asked, Line.Timeout);
    Worker MLIR(frontEndPath(Driver, "polycover-mlir"), Asked, Line.Timeout);
    for (size_t At = Next++; At < Files.size(); At = Next++) {
      const Input &File = Files[At];
      Shown.begin(File.Name);
      if (File.Kind != InputKind::JSCoP)
        Results[At] = (File.Kind == InputKind::MLIR ? MLIR : LLVM).check(File);
      else if (NeedsIsolation)
        Results[At] = JSCoP.check(File);
      else
        Results[At] = Outcome::of(checkJSCoP(File, Asked));
      nameFilesForTheUser(File, Results[At]);
    }
  };
  DefaultThreadPool Pool(hardware_concurrency(Lanes));
  for (unsigned Lane = 1; Lane < Lanes; ++Lane)
    Pool.async(RunLane);
  RunLane();
  Pool.wait();
  return Results;
}

/// An option that names nothing is a typing error, which must not pass for a
/// proof.
static void refuseUnusedOptions(const CheckOptions &Options, Report &Run) {
  const SizeOptions &Sizes = Options.Sizes;
  if (Options.Required.empty() && Sizes.Extents.empty() &&
      Sizes.Regions.empty() && Sizes.Assumptions.empty())
    return;

  StringSet<> Arrays, ArraysInSets, Parameters;
  for (const UnitResult &Unit : Run.Units) {
    Parameters.insert_range(Unit.Parameters);
    for (const ArrayResult &Array : Unit.Arrays) {
      Arrays.insert(Array.Name);
      ArraysInSets.insert(spellForIsl(Array.Name));
    }
  }

  auto Expect = [&](StringRef Option, StringRef Noun, const StringSet<> &Known,
                    const std::vector<std::string> &Names) {
    for (StringRef Name : Names) {
      if (Known.contains(Name))
        continue;
      std::string Message =
          (Option + ": no input has " + Noun + " named '" + Name + "'").str();
      std::vector<StringRef> Others(Known.keys().begin(), Known.keys().end());
      sort(Others);
      if (!Others.empty() && Others.size() <= 12)
        Message += "; found: " + join(Others, ", ");
      Run.Errors.push_back({"", Message});
    }
  };

  IslContext Ctx;
  auto Parse = [&](const SizeOptions &Part) {
    return cantFail(UserSizes::parse(Ctx, Part), "the options were accepted");
  };
  Expect("--extent", "an array", Arrays,
         Parse({Sizes.Extents, {}, {}}).arrayNames());
  Expect("--region", "an array", ArraysInSets,
         Parse({{}, {}, Sizes.Regions}).arrayNames());
  std::vector<std::string> Required = Options.Required;
  erase(Required, "all");
  Expect("--require", "an array", Arrays, Required);
  if (!Sizes.Assumptions.empty())
    Expect("--assume", "a parameter", Parameters,
           parameterNames(Parse({{}, Sizes.Assumptions, {}}).assumed()));
}

Report polycover::checkInputs(const CommandLine &Line, const Inputs &Found,
                              StringRef Driver) {
  Report Run;
  Run.Failing = Line.Failing;
  Run.Errors = Found.Errors;
  Run.Copies = Found.Copies;
  std::vector<Outcome> Results = checkInParallel(Line, Found.Files, Driver);
  for (auto [File, Result] : zip(Found.Files, Results)) {
    if (Result.Error)
      Run.Errors.push_back({File.Name, *Result.Error});
    else if (isVacuous(Result.Units))
      Run.Errors.push_back(
          {File.Name, File.Name + ": no size is valid, so there is nothing to "
                                  "prove; see the input's own conditions and "
                                  "--assume"});
    else
      std::move(Result.Units.begin(), Result.Units.end(),
                std::back_inserter(Run.Units));
  }
  // What an option names may be in a file that could not be read.
  if (Run.Errors.empty())
    refuseUnusedOptions(Line.Asked.Check, Run);
  return Run;
}
