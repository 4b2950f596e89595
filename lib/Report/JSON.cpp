//===- JSON.cpp - The JSON report -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JSONWriter.h"
#include "polycover/Report/Report.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace polycover;

static void writeLocation(JSONWriter &J, StringRef Key, const Location &Loc) {
  if (Loc.File.empty())
    return;
  J.attributeObject(Key, [&] {
    J.text("file", Loc.File);
    if (Loc.Line != 0)
      J.attribute("line", Loc.Line);
    if (Loc.Column != 0)
      J.attribute("column", Loc.Column);
  });
}

static void writeWitness(JSONWriter &J, const Witness &Example) {
  J.attributeObject("witness", [&] {
    J.attributeObject("parameters", [&] {
      for (const Witness::Parameter &Size : Example.Parameters)
        J.integerIfGiven(Size.Name, Size.Value);
    });
    J.attributeBegin("element");
    J.rawValue("[" + join(Example.Element, ", ") + "]");
    J.attributeEnd();
  });
}

static void writeFinding(JSONWriter &J, const Report &Run,
                         const Finding &Found) {
  J.attribute("kind", nameOf(Found.Kind));
  J.attribute("fails", Run.fails(Found));
  J.text("message", Found.Message);
  writeLocation(J, "location", Found.Loc);
  writeWitness(J, Found.Example);
  if (!Found.Statements.empty())
    J.texts("statements", Found.Statements);
  J.integerIfGiven("least", Found.Least);
  J.integerIfGiven("greatest", Found.Greatest);
  J.textIfGiven("needed", Found.Needed);
  if (!Found.Notes.empty())
    J.objects("notes", Found.Notes, [&](const Note &Detail) {
      J.text("message", Detail.Message);
      writeLocation(J, "location", Detail.Loc);
    });
}

static void writeArray(JSONWriter &J, const Report &Run,
                       const ArrayResult &Array) {
  J.text("name", Array.Name);
  J.attribute("coverage", nameOf(Array.Verdict));
  writeLocation(J, "location", Array.Loc);
  J.textIfGiven("reason", Array.Reason);
  writeLocation(J, "reason_location", Array.ReasonLoc);
  J.textIfGiven("extent", Array.Extent);
  if (Array.ExtentIsOpen)
    J.attribute("extent_is_open", true);
  J.textIfGiven("written", Array.Written);
  J.textIfGiven("missed", Array.Missed);
  J.integerIfGiven("missed_count", Array.MissedCount);
  J.textIfGiven("full_when", Array.FullWhen);
  if (Array.Example)
    writeWitness(J, *Array.Example);
  if (Array.FailsRequirement)
    J.attribute("fails_requirement", true);
  if (Array.HasNoValidSizes)
    J.attribute("no_valid_sizes", true);
  if (!Array.Skipped.empty())
    J.texts("skipped", Array.Skipped);
  J.objects("findings", Array.Findings,
            [&](const Finding &Found) { writeFinding(J, Run, Found); });
}

static void writeUnit(JSONWriter &J, const Report &Run,
                      const UnitResult &Unit) {
  J.text("file", Unit.File);
  J.text("name", Unit.Name);
  J.objects("arrays", Unit.Arrays,
            [&](const ArrayResult &Array) { writeArray(J, Run, Array); });
  J.objects("matmuls", Unit.Matmuls, [&](const Matmul &Product) {
    J.text("statement", Product.Statement);
    J.text("c", Product.C);
    J.text("a", Product.A);
    J.text("b", Product.B);
    writeLocation(J, "location", Product.Loc);
  });
}

void polycover::writeJSON(const Report &Run, raw_ostream &OS) {
  JSONWriter J(OS);
  J.object([&] {
    J.attribute("version", 1);
    J.objects("units", Run.Units,
              [&](const UnitResult &Unit) { writeUnit(J, Run, Unit); });
    J.objects("errors", Run.Errors, [&](const InputError &Error) {
      J.textIfGiven("file", Error.File);
      J.text("message", Error.Message);
    });
  });
  OS << '\n';
}
