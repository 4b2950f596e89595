//===- SARIF.cpp - The SARIF 2.1.0 report ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JSONWriter.h"
#include "Sources.h"
#include "polycover/Report/Paths.h"
#include "polycover/Report/Report.h"
#include "polycover/Report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace polycover;

/// The rule for an unmet --require, which comes after the kinds of finding.
static constexpr StringLiteral RequireRule = "require";

/// SARIF reads `{0}` as a placeholder, and `[a](b)` as a link.
static std::string literalMessage(StringRef Text) {
  std::string Result;
  for (char Letter : Text) {
    if (Letter == '{' || Letter == '}')
      Result += Letter;
    if (Letter == '(' && StringRef(Result).ends_with("]"))
      Result += ' ';
    Result += Letter;
  }
  return Result;
}

static std::string encodeURI(StringRef Path) {
  std::string Result;
  for (char Letter : Path)
    if (isAlnum(Letter) || StringRef("/-._~").contains(Letter))
      Result += Letter;
    else
      Result += "%" + toHex(StringRef(&Letter, 1));
  return Result;
}

namespace {

class SARIFWriter {
public:
  SARIFWriter(const Report &Run, raw_ostream &OS)
      : Run(Run), J(OS), Files(Run) {}
  void write();

private:
  void writeTool();
  void writeInvocation();
  void writeResults(const UnitResult &Unit, const ArrayResult &Array);
  void writeResult(const UnitResult &Unit, const ArrayResult &Array,
                   StringRef Rule, bool Fails, const Finding &Found);
  void writeMessage(StringRef Key, StringRef Text);
  void writePlace(const Location &Loc, StringRef DefaultFile);
  const std::string &uriOf(StringRef File);
  std::string fingerprintOf(const UnitResult &Unit, const ArrayResult &Array,
                            StringRef Rule);

  const Report &Run;
  JSONWriter J;
  Sources Files;
  StringMap<std::string> URIs;
  StringMap<unsigned> Occurrences;
};

} // namespace

void SARIFWriter::writeMessage(StringRef Key, StringRef Text) {
  J.attributeObject(Key, [&] { J.text("text", literalMessage(Text)); });
}

const std::string &SARIFWriter::uriOf(StringRef File) {
  std::string &URI = URIs[File];
  if (URI.empty())
    URI = encodeURI(relativePath(File));
  return URI;
}

void SARIFWriter::writePlace(const Location &Loc, StringRef DefaultFile) {
  J.attributeObject("physicalLocation", [&] {
    J.attributeObject("artifactLocation", [&] {
      J.attribute("uri", uriOf(Loc.File.empty() ? DefaultFile : Loc.File));
      J.attribute("uriBaseId", "%SRCROOT%");
    });
    // Code scanning on GitHub needs a line.
    J.attributeObject("region", [&] {
      J.attribute("startLine", std::max(Loc.Line, 1U));
      if (Loc.Line != 0 && Loc.Column != 0)
        J.attribute("startColumn", Files.characterColumn(Loc));
    });
  });
}

/// Leaves out lines and witnesses, so that it outlasts edits elsewhere.
std::string SARIFWriter::fingerprintOf(const UnitResult &Unit,
                                       const ArrayResult &Array,
                                       StringRef Rule) {
  std::string Key =
      join_items('\0', uriOf(Unit.File), Unit.Name, Array.Name, Rule);
  return utohexstr(xxh3_64bits(Key), /*LowerCase=*/true, /*Width=*/16) + ":" +
         std::to_string(++Occurrences[Key]);
}

void SARIFWriter::writeResult(const UnitResult &Unit, const ArrayResult &Array,
                              StringRef Rule, bool Fails,
                              const Finding &Found) {
  J.attribute("ruleId", Rule);
  J.attribute("level", Fails ? "error" : "note");
  writeMessage("message", Found.Message);
  J.objects("locations", ArrayRef(Found.Loc), [&](const Location &Loc) {
    writePlace(Loc, Unit.File);
    J.objects("logicalLocations", ArrayRef(Unit.Name),
              [&](StringRef Name) { J.text("name", Name); });
  });
  if (!Found.Notes.empty())
    J.objects("relatedLocations", Found.Notes, [&](const Note &Detail) {
      J.attribute("id", &Detail - Found.Notes.data());
      writePlace(Detail.Loc, Unit.File);
      writeMessage("message", Detail.Message);
    });
  J.attributeObject("partialFingerprints", [&] {
    J.attribute("polycover/v1", fingerprintOf(Unit, Array, Rule));
  });
  J.attributeObject("properties", [&] {
    J.text("array", Array.Name);
    J.attribute("coverage", nameOf(Array.Verdict));
  });
}

void SARIFWriter::writeResults(const UnitResult &Unit,
                               const ArrayResult &Array) {
  for (const Finding &Found : Array.Findings)
    J.object([&] {
      writeResult(Unit, Array, nameOf(Found.Kind), Run.fails(Found), Found);
    });
  if (!Array.FailsRequirement)
    return;
  Finding Unmet;
  Unmet.Message =
      describeUnmetRequirement(Array) + ": " + describeVerdict(Array);
  Unmet.Loc = Array.Loc;
  J.object(
      [&] { writeResult(Unit, Array, RequireRule, /*Fails=*/true, Unmet); });
}

void SARIFWriter::writeTool() {
  auto WriteRule = [&](StringRef Name, StringRef Meaning, bool Fails) {
    J.object([&] {
      J.attribute("id", Name);
      writeMessage("shortDescription", Meaning);
      J.attributeObject("defaultConfiguration", [&] {
        J.attribute("level", Fails ? "error" : "note");
      });
    });
  };
  J.attributeObject("driver", [&] {
    J.attribute("name", "polycover");
    J.attribute("version", POLYCOVER_VERSION);
    J.attributeArray("rules", [&] {
      for (FindingKind Kind : AllFindingKinds)
        WriteRule(nameOf(Kind), explain(Kind), failsByDefault(Kind));
      WriteRule(RequireRule, "An array that is required to be full is not.",
                /*Fails=*/true);
    });
  });
}

void SARIFWriter::writeInvocation() {
  J.attribute("executionSuccessful", Run.Errors.empty());
  J.objects("toolExecutionNotifications", Run.Errors,
            [&](const InputError &Error) {
              J.attribute("level", "error");
              writeMessage("message", Error.Message);
              if (!Error.File.empty())
                J.objects("locations", ArrayRef(Error.File),
                          [&](StringRef File) { writePlace({}, File); });
            });
}

void SARIFWriter::write() {
  J.object([&] {
    J.attribute("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    J.attribute("version", "2.1.0");
    J.objects("runs", ArrayRef(Run), [&](const Report &) {
      J.attributeObject("tool", [&] { writeTool(); });
      J.attributeArray("invocations",
                       [&] { J.object([&] { writeInvocation(); }); });
      J.attribute("columnKind", "unicodeCodePoints");
      J.attributeArray("results", [&] {
        for (const UnitResult &Unit : Run.Units)
          for (const ArrayResult &Array : Unit.Arrays)
            writeResults(Unit, Array);
      });
    });
  });
}

void polycover::writeSARIF(const Report &Run, raw_ostream &OS) {
  SARIFWriter(Run, OS).write();
  OS << '\n';
}
