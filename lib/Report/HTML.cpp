//===- HTML.cpp - The HTML report -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One page, without scripts, that loads nothing else.
//
//===----------------------------------------------------------------------===//

#include "Markup.h"
#include "SVG.h"
#include "Sources.h"
#include "polycover/Report/Report.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

static constexpr StringLiteral Head = R"(<!DOCTYPE html>
<html lang='en'><head><meta charset='utf-8'>
<meta http-equiv='Content-Security-Policy'
      content="default-src 'none'; style-src 'unsafe-inline'">
<meta name='viewport' content='width=device-width, initial-scale=1'>
<title>polycover report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 74rem; margin: 0 auto; padding: 1rem 1.5rem;
       overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin: .4rem 0 }
h2 { font-size: 1.15rem; margin: 0 0 .4rem }
p { margin: .4rem 0 }
a { color: #004488 }
pre, code, .place { font: .85rem/1.4 ui-monospace, monospace }
pre { background: #f5f5f5; margin: .3rem 0; padding: .35rem .6rem;
      overflow-x: auto }
pre .number { color: #666; user-select: none }
mark { background: #eedd88; border-bottom: 2px solid #1c1c1c }
table { border-collapse: collapse; margin: .8rem 0 }
th, td { text-align: left; padding: .2rem 1.4rem .2rem 0;
         border-bottom: 1px solid #ddd }
section { border-top: 2px solid #1c1c1c; margin-top: 1.4rem; padding-top: .7rem }
section:nth-of-type(n+10) { content-visibility: auto;
                            contain-intrinsic-size: auto 20rem }
.place, figcaption { color: #555; font-weight: normal }
.tag { font-size: .8rem; font-weight: 600; white-space: nowrap;
       padding: .05rem .5rem; border-radius: .7rem; background: #e8e8e8 }
.full { background: #cce3f5 }
.partial, .conditional { background: #eedd88 }
.fails { background: #b2182b; color: #fff }
.finding { border-left: 3px solid #bbb; margin: .7rem 0; padding-left: .8rem }
.maps { display: flex; flex-wrap: wrap; gap: 0 1.5rem }
.maps > div { min-width: 0 }
figure { margin: .5rem 0; max-width: 100% }
figure svg { max-width: 100% }
figcaption { font-size: .85rem }
.map text { font: 9px ui-monospace, monospace; fill: #333 }
.map .letter, .map .column { text-anchor: middle }
.map .row { text-anchor: end }
.cells path { stroke: #fff; stroke-opacity: .6 }
.grid { fill: url(#grid); pointer-events: none }
.witness { fill: none; stroke: #000; stroke-width: 1.8 }
.legend { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; list-style: none;
          margin: .3rem 0; padding: 0; font-size: .85rem }
.legend svg { width: 18px; margin-right: .35rem; vertical-align: -4px }
summary { color: #555; cursor: pointer }
dd { margin-left: 1.2rem }
</style></head><body>
)";

namespace {

struct Entry {
  const UnitResult *Unit;
  const ArrayResult *Array;
};

class HTMLWriter {
public:
  HTMLWriter(const Report &Run, raw_ostream &OS)
      : Run(Run), OS(OS), Files(Run) {}
  void write();

private:
  std::vector<Entry> arraysWorstFirst() const;
  void writeSummary(ArrayRef<Entry> Arrays);
  void writeMatmuls();
  void writeArray(size_t Number, const UnitResult &Unit,
                  const ArrayResult &Array);
  void writeFinding(const UnitResult &Unit, const Finding &Found);
  void writeWriterLines(const Picture &Map);
  void writeSets(const ArrayResult &Array);
  void writeTag(StringRef Class, StringRef Text);
  void writePlace(const UnitResult &Unit, const Location &Loc);
  void writeSource(const Location &Loc);

  const Report &Run;
  raw_ostream &OS;
  Sources Files;
};

} // namespace

std::vector<Entry> HTMLWriter::arraysWorstFirst() const {
  std::vector<Entry> Arrays;
  for (const UnitResult &Unit : Run.Units)
    for (const ArrayResult &Array : Unit.Arrays)
      Arrays.push_back({&Unit, &Array});
  auto Key = [&](const ArrayResult &Array) {
    return std::tuple(!Run.fails(Array), Array.Findings.empty(),
                      find(VerdictsWorstFirst, Array.Verdict));
  };
  stable_sort(Arrays, [&](const Entry &A, const Entry &B) {
    return Key(*A.Array) < Key(*B.Array);
  });
  return Arrays;
}

void HTMLWriter::writeTag(StringRef Class, StringRef Text) {
  OS << "<span class='tag " << Class << "'>" << Text << "</span> ";
}

void HTMLWriter::writePlace(const UnitResult &Unit, const Location &Loc) {
  OS << "<span class='place'>" << AsText{describePlace(Loc, Unit)}
     << "</span> ";
}

void HTMLWriter::writeSource(const Location &Loc) {
  std::optional<Excerpt> Line = Files.nextExcerpt(Loc);
  if (!Line)
    return;
  StringRef Token = StringRef(Line->After).take_while([](char Letter) {
    return isAlnum(Letter) || !isASCII(Letter) ||
           StringRef("_.%").contains(Letter);
  });
  if (Token.empty() || Loc.Column == 0)
    Token = StringRef(Line->After).take_front(Loc.Column != 0);
  OS << "<pre><span class='number'>" << Loc.Line << " | </span>"
     << AsText{Line->Before} << "<mark>" << AsText{Token} << "</mark>"
     << AsText{StringRef(Line->After).drop_front(Token.size())} << "</pre>\n";
}

void HTMLWriter::writeSummary(ArrayRef<Entry> Arrays) {
  OS << "<table><thead><tr><th>Array</th><th>Coverage</th><th>Findings</th>"
        "<th>Unit</th><th>Place</th></tr></thead><tbody>\n";
  for (auto [Number, Row] : enumerate(Arrays)) {
    const ArrayResult &Array = *Row.Array;
    OS << "<tr><td><a href='#array" << Number << "'>" << AsText{Array.Name}
       << "</a></td><td>";
    writeTag(nameOf(Array.Verdict), nameOf(Array.Verdict));
    OS << "</td><td>";
    if (Array.FailsRequirement)
      writeTag("fails", "require");
    std::set<FindingKind> Seen;
    for (const Finding &Found : Array.Findings)
      if (Seen.insert(Found.Kind).second)
        writeTag(Run.fails(Found) ? "fails" : "", nameOf(Found.Kind));
    OS << "</td><td>" << AsText{Row.Unit->Name} << "</td><td>";
    writePlace(*Row.Unit, Array.Loc);
    OS << "</td></tr>\n";
  }
  OS << "</tbody></table>\n";
}

void HTMLWriter::writeMatmuls() {
  for (const UnitResult &Unit : Run.Units)
    for (const Matmul &Product : Unit.Matmuls) {
      OS << "<p>";
      writeTag("", "matmul");
      OS << AsText{describeMatmul(Product)} << ' ';
      writePlace(Unit, Product.Loc);
      OS << "</p>\n";
    }
}

void HTMLWriter::writeFinding(const UnitResult &Unit, const Finding &Found) {
  OS << "<div class='finding'><p>";
  writeTag(Run.fails(Found) ? "fails" : "", nameOf(Found.Kind));
  OS << "<b>" << AsText{Found.Message} << "</b> ";
  writePlace(Unit, Found.Loc);
  OS << "</p>\n";
  Files.startFinding();
  writeSource(Found.Loc);
  for (const Note &Detail : Found.Notes) {
    OS << "<p>" << AsText{Detail.Message} << ' ';
    writePlace(Unit, Detail.Loc);
    OS << "</p>\n";
    writeSource(Detail.Loc);
  }
  OS << "</div>\n";
}

void HTMLWriter::writeWriterLines(const Picture &Map) {
  constexpr size_t MaxLines = 8;
  std::set<std::pair<StringRef, unsigned>> Shown;
  for (const Picture::Writer &Writer : Map.Writers)
    if (Shown.size() < MaxLines &&
        Shown.emplace(Writer.Loc.File, Writer.Loc.Line).second)
      writeSource(Writer.Loc);
}

void HTMLWriter::writeSets(const ArrayResult &Array) {
  if (Array.Extent.empty() && Array.Written.empty())
    return;
  auto WriteSet = [&](StringRef Name, StringRef Set) {
    if (!Set.empty())
      OS << "<dt>" << Name << "</dt><dd><code>" << AsText{Set}
         << "</code></dd>\n";
  };
  OS << "<details><summary>Sets</summary><dl>\n";
  WriteSet(Array.ExtentIsOpen ? "known to exist" : "extent", Array.Extent);
  WriteSet("written", Array.Written);
  WriteSet("missed", Array.Missed);
  WriteSet("full when", Array.FullWhen);
  OS << "</dl></details>\n";
}

void HTMLWriter::writeArray(size_t Number, const UnitResult &Unit,
                            const ArrayResult &Array) {
  OS << "<section id='array" << Number << "'><h2>" << AsText{Array.Name} << ' ';
  writeTag(nameOf(Array.Verdict), nameOf(Array.Verdict));
  OS << "<span class='place'>in " << AsText{Unit.Name} << ",</span> ";
  writePlace(Unit, Array.Loc);
  OS << "</h2>\n<p>" << AsText{describeVerdict(Array)} << "</p>\n";
  Files.startFinding();
  writeSource(Array.ReasonLoc);
  if (Array.FailsRequirement) {
    OS << "<div class='finding'><p>";
    writeTag("fails", "require");
    OS << "<b>" << AsText{describeUnmetRequirement(Array)}
       << "</b></p></div>\n";
  }
  OS << "<div class='maps'>\n";
  for (const Picture &Map : Array.Maps)
    writeSVGMap(Array.Name, Map, OS);
  OS << "</div>\n";
  if (Array.Findings.empty() && !Array.Maps.empty())
    writeWriterLines(Array.Maps.back());
  for (const Finding &Found : Array.Findings)
    writeFinding(Unit, Found);
  for (StringRef Check : Array.Skipped) {
    OS << "<p>";
    writeTag("", "skipped");
    OS << AsText{Check} << "</p>\n";
  }
  writeSets(Array);
  OS << "</section>\n";
}

void HTMLWriter::write() {
  OS << Head;
  writeSVGDefinitions(OS);
  OS << "<h1>polycover report</h1>\n<p>" << summarize(Run) << "</p>\n";
  for (const InputError &Error : Run.Errors) {
    OS << "<div class='finding'>";
    writeTag("fails", "error");
    OS << "<pre>";
    printHTMLEscaped(printableLines(Error.Message), OS);
    OS << "</pre></div>\n";
  }
  std::vector<Entry> Arrays = arraysWorstFirst();
  if (!Arrays.empty())
    writeSummary(Arrays);
  writeMatmuls();
  for (auto [Number, Row] : enumerate(Arrays))
    writeArray(Number, *Row.Unit, *Row.Array);
  OS << "</body></html>\n";
}

void polycover::writeHTML(const Report &Run, raw_ostream &OS) {
  HTMLWriter(Run, OS).write();
}
