//===- Text.cpp - The text report -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows Clang: what fails the run is a warning or an error, and all else is a
// remark. Failures come first, then other findings, verdicts, and a summary.
//
//===----------------------------------------------------------------------===//

#include "Legend.h"
#include "Sources.h"
#include "TextMap.h"
#include "polycover/Report/Report.h"
#include "polycover/Report/Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace polycover;

namespace {

struct Level {
  StringLiteral Name;
  raw_ostream::Colors Color;
};

constexpr Level AnError = {"error", raw_ostream::RED};
constexpr Level AWarning = {"warning", raw_ostream::MAGENTA};
constexpr Level ARemark = {"remark", raw_ostream::BLUE};
constexpr Level ANote = {"note", raw_ostream::CYAN};

/// Without --verbose, a longer list of remarks would bury the findings.
constexpr size_t MaxRemarks = 10;

/// A line on something that has no finding.
struct Remark {
  const UnitResult *Unit;
  Location Loc;
  std::string Message;
  /// Whether it tells of something that was not proved.
  bool IsNotable;
};

class TextWriter {
public:
  TextWriter(const Report &Run, raw_ostream &OS);
  void write(Listing Listed);

private:
  void writeLine(const UnitResult &Unit, const Location &Loc, const Level &Kind,
                 const Twine &Message);
  void writeSource(const Location &Loc);
  void writeFindings(const UnitResult &Unit, const ArrayResult &Array);
  std::vector<Remark> collectRemarks(Listing Listed) const;

  const Report &Run;
  raw_ostream &OS;
  Sources Files;
  StringMap<unsigned> UnitsInFile;
};

} // namespace

static void writeHeading(raw_ostream &OS, StringRef Place, const Level &Kind) {
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Place << ": ";
  OS.changeColor(Kind.Color, /*Bold=*/true) << Kind.Name << ": ";
  OS.resetColor();
}

static std::string verdictLine(const ArrayResult &Array) {
  return describeVerdict(Array) + " [" + nameOf(Array.Verdict).str() + "]";
}

/// An unknown verdict is shown at its cause.
static const Location &placeOfVerdict(const ArrayResult &Array) {
  return Array.ReasonLoc.Line != 0 ? Array.ReasonLoc : Array.Loc;
}

static bool hasFindings(const ArrayResult &Array) {
  return !Array.Findings.empty() || Array.FailsRequirement;
}

TextWriter::TextWriter(const Report &Run, raw_ostream &OS)
    : Run(Run), OS(OS), Files(Run) {
  for (const UnitResult &Unit : Run.Units)
    ++UnitsInFile[Unit.File];
}

void TextWriter::writeLine(const UnitResult &Unit, const Location &Loc,
                           const Level &Kind, const Twine &Message) {
  writeHeading(OS, printable(describePlace(Loc, Unit)), Kind);
  if (&Kind == &AnError || &Kind == &AWarning)
    OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  if (Loc.Line == 0 && UnitsInFile[Unit.File] > 1)
    OS << "in '" << printable(Unit.Name) << "': ";
  OS << printable(Message.str());
  OS.resetColor() << '\n';
}

void TextWriter::writeSource(const Location &Loc) {
  std::optional<Excerpt> Line = Files.nextExcerpt(Loc);
  if (!Line)
    return;
  std::string Number = std::to_string(Loc.Line);
  unsigned Margin = std::max<unsigned>(5, Number.size() + 1);
  OS << right_justify(Number, Margin) << " | " << Line->Before << Line->After
     << '\n';
  if (Loc.Column == 0)
    return;
  OS.indent(Margin) << " | " << indent(Line->Indent);
  OS.changeColor(raw_ostream::GREEN, /*Bold=*/true) << '^';
  OS.resetColor() << '\n';
}

void TextWriter::writeFindings(const UnitResult &Unit,
                               const ArrayResult &Array) {
  if (Array.FailsRequirement) {
    writeLine(Unit, Array.Loc, AnError,
              describeUnmetRequirement(Array) + " [require]");
    Files.startFinding();
    writeSource(Array.Loc);
  }
  for (bool Fails : {true, false})
    for (const Finding &Found : Array.Findings) {
      if (Run.fails(Found) != Fails)
        continue;
      writeLine(Unit, Found.Loc, Fails ? AWarning : ARemark,
                Found.Message + " [" + nameOf(Found.Kind) + "]");
      Files.startFinding();
      writeSource(Found.Loc);
      for (const Note &Detail : Found.Notes) {
        writeLine(Unit, Detail.Loc, ANote, Detail.Message);
        writeSource(Detail.Loc);
      }
    }

  // A gap's own notes say at which sizes there is none.
  if (Array.Verdict != Coverage::Conditional || Array.Findings.empty() ||
      Array.Findings.front().Kind != FindingKind::Gap)
    writeLine(Unit, placeOfVerdict(Array), ANote, verdictLine(Array));
  if (!Array.Maps.empty() && !Array.Maps.back().Slice.empty()) {
    writeLine(Unit, Array.Loc, ANote,
              "map of " + describePlane(Array.Name, Array.Maps.back()));
    writeTextMap(Array.Maps.back(), OS);
  }
}

std::vector<Remark> TextWriter::collectRemarks(Listing Listed) const {
  std::vector<Remark> Remarks;
  for (const UnitResult &Unit : Run.Units) {
    StringSet<> Skipped;
    for (const ArrayResult &Array : Unit.Arrays) {
      if (!hasFindings(Array) && (Array.Verdict != Coverage::ReadOnly ||
                                  Listed == Listing::Everything))
        Remarks.push_back({&Unit, placeOfVerdict(Array), verdictLine(Array),
                           Array.Verdict != Coverage::Full});
      for (const std::string &Check : Array.Skipped)
        if (Skipped.insert(Check).second)
          Remarks.push_back({&Unit, Array.Loc, Check + " [skipped]", true});
    }
    for (const Matmul &Product : Unit.Matmuls)
      Remarks.push_back(
          {&Unit, Product.Loc, describeMatmul(Product) + " [matmul]", false});
  }
  return Remarks;
}

void TextWriter::write(Listing Listed) {
  for (bool Fails : {true, false})
    for (const UnitResult &Unit : Run.Units)
      for (const ArrayResult &Array : Unit.Arrays)
        if (hasFindings(Array) && Run.fails(Array) == Fails)
          writeFindings(Unit, Array);

  std::vector<Remark> Remarks = collectRemarks(Listed);
  size_t All = Remarks.size();
  if (Listed == Listing::Notable && All > MaxRemarks) {
    erase_if(Remarks, [](const Remark &Line) { return !Line.IsNotable; });
    Remarks.resize(std::min(Remarks.size(), MaxRemarks));
  }
  for (const Remark &Line : Remarks)
    writeLine(*Line.Unit, Line.Loc, ARemark, Line.Message);

  OS << summarize(Run);
  if (Remarks.size() != All)
    OS << " (-v lists all)";
  OS << '\n';
}

void polycover::writeText(const Report &Run, Listing Listed, raw_ostream &OS) {
  TextWriter(Run, OS).write(Listed);
}

void polycover::writeErrors(const Report &Run, raw_ostream &OS) {
  for (const InputError &Error : Run.Errors) {
    std::string Text = printableLines(Error.Message) + "\n";
    // A compiler's diagnostic has a heading of its own.
    auto [Place, Cause] = StringRef(Text).split(": error: ");
    bool HasHeading = !Cause.empty() && !Place.contains('\n');
    writeHeading(OS, HasHeading ? Place : "polycover", AnError);
    OS << (HasHeading ? Cause : Text);
  }
}
