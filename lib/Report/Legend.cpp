//===- Legend.cpp - The words that go with a picture ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Legend.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include <set>

using namespace llvm;
using namespace polycover;
using State = Picture::State;

std::string polycover::describePlane(StringRef Array, const Picture &Map) {
  auto Subscripts = map_range(
      Map.Slice, [](StringRef Fixed) { return Fixed.empty() ? ":" : Fixed; });
  std::string Text = Array.str() + "[" + join(Subscripts, ", ") + "]";
  return Map.Sizes.empty() ? Text : Text + " at " + join(Map.Sizes, ", ");
}

StringRef polycover::describeState(State Is) {
  switch (Is) {
  case State::Absent:
    return "outside the array";
  case State::Unwritten:
    return "not written";
  case State::Missed:
    return "missed";
  case State::MaybeWritten:
    return "possibly or partly written";
  case State::Written:
    return "written";
  case State::WrittenTwice:
    return "written more than once";
  case State::OutOfBounds:
    return "accessed out of bounds";
  }
  llvm_unreachable("not a state");
}

std::string polycover::describeWriter(const Picture::Writer &Writer) {
  if (Writer.Loc.Line == 0)
    return Writer.Statement;
  return Writer.Statement + " at line " + std::to_string(Writer.Loc.Line);
}

char polycover::letterOfWriter(unsigned Writer) {
  return Writer < Picture::WritersWithLetters ? char('a' + Writer) : 'w';
}

Legend::Legend(const Picture &Map) : HasWitness(!Map.Detail.Marks.empty()) {
  std::set<State> Shown;
  for (const Picture::Cell &Cell : Map.Detail.Cells)
    Shown.insert(Cell.Is);
  if (Map.Overview)
    for (const Picture::Cell &Cell : Map.Overview->Cells)
      Shown.insert(Cell.Is);
  Shown.erase(State::Absent);
  Shown.erase(State::Written);
  States.assign(Shown.begin(), Shown.end());
}
