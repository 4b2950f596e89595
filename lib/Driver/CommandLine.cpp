//===- CommandLine.cpp - The options of polycover -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llvm::cl would bring LLVM's own options with it, --stats among them, so the
// arguments are read with getopt_long_only. Like LLVM's tools, it takes one
// dash or two.
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <getopt.h>

using namespace llvm;
using namespace polycover;

StringRef polycover::helpText() {
  return R"(Usage: polycover [options] FILE... [-- compiler flags]
Proves that writes cover an array at all sizes, or shows an element they miss.
FILE is C, C++, .ll, .bc, .mlir, .jscop, a folder of these, or - for stdin.
  polycover blur.c -- -Iinclude           polycover --require=out tiled.mlir
  polycover --extent A=N,1024 k.jscop     polycover -p build --format=sarif

  --extent A=N,1024   the sizes of an array whose input does not say
  --region SET        the part to cover: '[N] -> { A[i, j] : j <= i }'
  --assume SET        the valid sizes: '[N] -> { : N mod 8 = 0 }'
  --require=NAME|all  fail unless this array, or each written one, is full
  --check=LIST        of coverage,bounds,reads,overlap,dead-writes,matmul (all)
  --fail-on=LIST      or none (gap,out-of-bounds,uninitialized-read,race)
  --format=FORMAT     text, json, sarif or html; -o FILE writes it to a file
  -v, --verbose       list every array; --all-sets spells out large sets too
  --color=WHEN        auto, always or never; --stats prints counters
  -p BUILD_DIR        take sources and flags from its compile_commands.json
  --input-kind=KIND   c, c++, llvm, mlir or jscop, whatever the suffix says
  --phases=LIST       Polly phases for IR: import-jscop,simplify,optree,delicm
  --jscop-dir=DIR, --jscop-postfix=TEXT     where import-jscop looks
  --budget=N          operations for one check of one array
  --timeout=SECONDS   for one file (none); -j N sets the workers (all cores)

Exit status: 0 nothing failed, 1 a finding or --require failed, 2 bad input.
)";
}

namespace {

template <typename T> using Choices = std::vector<std::pair<StringRef, T>>;

struct Option {
  /// Null if there is only a letter.
  const char *Name;
  /// 0 if there is only a name.
  char Letter;
  /// no_argument or required_argument.
  int Argument;
  Error (*Apply)(CommandLine &, StringRef);

  std::string spelling() const {
    return Name ? std::string("--") + Name : std::string{'-', Letter};
  }
};

} // namespace

template <typename T>
static Error choose(StringRef Value, const Choices<T> &Known, T &Chosen) {
  for (const auto &[Name, Meaning] : Known)
    if (Name == Value) {
      Chosen = Meaning;
      return Error::success();
    }
  return createStringError("'" + Value + "' is not one of " +
                           join(make_first_range(Known), ", "));
}

/// Calls \p Take with the meaning of each word in a list with commas.
template <typename T, typename Function>
static Error chooseEach(StringRef List, const Choices<T> &Known,
                        Function Take) {
  SmallVector<StringRef> Words;
  List.split(Words, ',');
  for (StringRef Word : Words) {
    T Chosen = {};
    if (Error Failure = choose(Word.trim(), Known, Chosen))
      return Failure;
    Take(Chosen);
  }
  return Error::success();
}

template <typename T>
static Error readNumber(StringRef Value, uint64_t Least, uint64_t Greatest,
                        T &Number) {
  if (Value.getAsInteger(10, Number) || Number < Least || Number > Greatest)
    return createStringError("'" + Value + "' is not a whole number from " +
                             Twine(Least) + " to " + Twine(Greatest));
  return Error::success();
}

template <typename T, typename Source>
static Error assign(T &Field, const Source &Value) {
  Field = Value;
  return Error::success();
}

static Error assignPath(std::string &Field, StringRef Path) {
  if (Path.empty())
    return createStringError("the path is empty");
  return assign(Field, Path);
}

static Error append(std::vector<std::string> &Values, StringRef Value) {
  Values.push_back(Value.str());
  return Error::success();
}

static Error readChecks(CommandLine &Line, StringRef List) {
  Checks &Enabled = Line.Asked.Check.Enabled;
  Enabled = {false, false, false, false, false, false};
  return chooseEach<bool Checks::*>(
      List,
      {{"coverage", &Checks::Coverage},
       {"bounds", &Checks::Bounds},
       {"reads", &Checks::Reads},
       {"overlap", &Checks::Overlap},
       {"dead-writes", &Checks::DeadWrites},
       {"matmul", &Checks::Matmul}},
      [&](bool Checks::*Check) { Enabled.*Check = true; });
}

static Error readFailingKinds(CommandLine &Line, StringRef List) {
  Line.Failing.clear();
  if (List == "none")
    return Error::success();
  Choices<FindingKind> Kinds;
  for (FindingKind Kind : AllFindingKinds)
    Kinds.emplace_back(nameOf(Kind), Kind);
  return chooseEach(List, Kinds,
                    [&](FindingKind Kind) { Line.Failing.insert(Kind); });
}

static Error readPhases(CommandLine &Line, StringRef List) {
  Choices<StringRef> Phases;
  for (StringRef Phase : {"import-jscop", "simplify", "optree", "delicm"})
    Phases.emplace_back(Phase, Phase);
  return chooseEach(List, Phases, [&](StringRef Phase) {
    Line.Asked.Phases.push_back(Phase.str());
  });
}

static Error readRequired(CommandLine &Line, StringRef List) {
  SmallVector<StringRef> Names;
  List.split(Names, ',');
  for (StringRef Name : Names) {
    if (Name.trim().empty())
      return createStringError("expected the name of an array, or all");
    Line.Asked.Check.Required.push_back(Name.trim().str());
  }
  return Error::success();
}

static const Option Options[] = {
    {"all-sets", 0, no_argument,
     [](CommandLine &L, StringRef) { return assign(L.AllSets, true); }},
    {"assume", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return append(L.Asked.Check.Sizes.Assumptions, V);
     }},
    {"budget", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return readNumber(V, 1, 1'000'000'000'000, L.Asked.Check.Budget);
     }},
    {"check", 0, required_argument, readChecks},
    {"color", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return choose(V,
                     {{"auto", ColorChoice::Auto},
                      {"always", ColorChoice::Always},
                      {"never", ColorChoice::Never}},
                     L.Color);
     }},
    {"extent", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return append(L.Asked.Check.Sizes.Extents, V);
     }},
    {"fail-on", 0, required_argument, readFailingKinds},
    {"format", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return choose(V,
                     {{"text", Format::Text},
                      {"json", Format::JSON},
                      {"sarif", Format::SARIF},
                      {"html", Format::HTML}},
                     L.Style);
     }},
    {"help", 'h', no_argument,
     [](CommandLine &L, StringRef) {
       return assign(L.Task, Action::PrintHelp);
     }},
    {"input-kind", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return choose(V,
                     {{"c", InputKind::C},
                      {"c++", InputKind::CXX},
                      {"llvm", InputKind::LLVMIR},
                      {"mlir", InputKind::MLIR},
                      {"jscop", InputKind::JSCoP}},
                     L.Kind.emplace());
     }},
    {nullptr, 'j', required_argument,
     [](CommandLine &L, StringRef V) {
       return readNumber(V, 0, 1024, L.Jobs);
     }},
    {"jscop-dir", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return assignPath(L.Asked.JSCoPDirectory, V);
     }},
    {"jscop-postfix", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return assign(L.Asked.JSCoPPostfix, V);
     }},
    {nullptr, 'o', required_argument,
     [](CommandLine &L, StringRef V) { return assignPath(L.Output, V); }},
    {nullptr, 'p', required_argument,
     [](CommandLine &L, StringRef V) {
       return assignPath(L.BuildDirectory, V);
     }},
    {"phases", 0, required_argument, readPhases},
    {"region", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return append(L.Asked.Check.Sizes.Regions, V);
     }},
    {"require", 0, required_argument, readRequired},
    {"stats", 0, no_argument,
     [](CommandLine &L, StringRef) { return assign(L.Stats, true); }},
    {"timeout", 0, required_argument,
     [](CommandLine &L, StringRef V) {
       return readNumber(V, 0, 1'000'000, L.Timeout);
     }},
    {"verbose", 'v', no_argument,
     [](CommandLine &L, StringRef) {
       return assign(L.Listed, Listing::Everything);
     }},
    {"version", 0, no_argument, [](CommandLine &L, StringRef) {
       return assign(L.Task, Action::PrintVersion);
     }}};

/// What getopt returns for \p Known.
static int codeOf(const Option &Known) {
  return Known.Letter ? Known.Letter : 256 + (&Known - Options);
}

static const Option *optionWithCode(int Code) {
  const Option *Found = find_if(
      Options, [&](const Option &Known) { return codeOf(Known) == Code; });
  return Found == std::end(Options) ? nullptr : Found;
}

static Error unknownOption(StringRef Word) {
  std::string Message = ("unknown option '" + Word + "'").str();
  StringRef Name = Word.ltrim('-').split('=').first;
  for (const Option &Known : Options)
    if (Known.Name && Name.size() > 3 && Name.edit_distance(Known.Name) <= 2)
      return createStringError(Message + "; did you mean '" + Known.spelling() +
                               "'?");
  return createStringError(Message +
                           "; see --help, and put compiler flags after '--'");
}

static Error readOptions(int Argc, char **Argv, CommandLine &Line) {
  // '-' returns files in their place, and ':' tells a missing value apart.
  std::string Letters = "-:";
  std::vector<option> Names;
  for (const Option &Known : Options) {
    if (Known.Letter)
      Letters += std::string{Known.Letter} + (Known.Argument ? ":" : "");
    if (Known.Name)
      Names.push_back({Known.Name, Known.Argument, nullptr, codeOf(Known)});
  }
  Names.push_back({});

  optind = 0;
  while (true) {
    int At = std::max(optind, 1);
    int Code =
        getopt_long_only(Argc, Argv, Letters.c_str(), Names.data(), nullptr);
    if (Code == -1)
      return Error::success();
    if (Code == 1) {
      Line.Files.emplace_back(optarg);
    } else if (const Option *Known = optionWithCode(Code)) {
      if (Error Failure = Known->Apply(Line, optarg))
        return createStringError(Known->spelling() + ": " +
                                 toString(std::move(Failure)));
    } else if (const Option *Misused = optionWithCode(optopt)) {
      return createStringError(Misused->spelling() + (Code == ':'
                                                          ? " needs a value"
                                                          : " takes no value"));
    } else {
      return unknownOption(Argv[At]);
    }
  }
}

/// Asks the analysis for no more than the format shows.
static void chooseDetail(CommandLine &Line) {
  CheckOptions &Check = Line.Asked.Check;
  if (Line.Style == Format::JSON || Line.Style == Format::HTML)
    Check.Sets = Line.AllSets ? SetDetail::All : SetDetail::Small;
  if (Line.Style == Format::Text)
    Check.Pictures = PictureDetail::WithFindings;
  if (Line.Style == Format::HTML)
    Check.Pictures = PictureDetail::All;
}

Expected<CommandLine> polycover::parseCommandLine(int Argc, char **Argv) {
  CommandLine Line;
  char **End = Argv + Argc;
  char **Dashes = std::find(Argv, End, StringRef("--"));
  if (Dashes != End)
    Line.CompilerFlags.assign(Dashes + 1, End);
  if (Error Failure = readOptions(Dashes - Argv, Argv, Line))
    return Failure;
  if (Line.Task != Action::Check)
    return Line;

  if (Line.Files.empty() && Line.BuildDirectory.empty())
    return createStringError("no input files; see --help");
  if (count(Line.Files, "-") > 1)
    return createStringError("standard input can be read only once");
  const CheckOptions &Check = Line.Asked.Check;
  if (!Check.Required.empty() && !Check.Enabled.Coverage)
    return createStringError("--require needs 'coverage' in --check");
  IslContext Ctx;
  if (Error Failure = UserSizes::parse(Ctx, Check.Sizes).takeError())
    return Failure;
  chooseDetail(Line);
  return Line;
}
