//===- JSCoPFrontEnd.cpp - The driver's own front end ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JSCoPFrontEnd.h"
#include "polycover/Analysis/Check.h"
#include "polycover/JSCoP/Importer.h"
#include "polycover/Support/Files.h"
#include "polycover/Support/Isl.h"

using namespace llvm;
using namespace polycover;

Expected<std::vector<UnitResult>> polycover::checkJSCoP(const Input &File,
                                                        const Request &Asked) {
  Expected<std::unique_ptr<MemoryBuffer>> Text = readFile(File.Path);
  if (!Text)
    return createStringError(File.Name + ": " + toString(Text.takeError()));
  IslContext Ctx;
  Expected<UserSizes> Sizes = UserSizes::parse(Ctx, Asked.Check.Sizes);
  if (!Sizes)
    return Sizes.takeError();
  const Checks &Enabled = Asked.Check.Enabled;
  bool NeedsOrder = Enabled.Reads || Enabled.Overlap || Enabled.DeadWrites;
  Expected<Unit> Model =
      importJSCoP(Ctx, {(*Text)->getBuffer(), File.Name}, *Sizes,
                  NeedsOrder ? Schedules::Read : Schedules::Skip);
  if (!Model)
    return Model.takeError();
  Expected<UnitResult> Result = checkUnit(*Model, *Sizes, Asked.Check);
  if (!Result)
    return attributeTo(File, Result.takeError());
  return std::vector{std::move(*Result)};
}
