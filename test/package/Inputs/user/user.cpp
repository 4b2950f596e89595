// Prints the verdicts on a JSCoP file.

#include "polycover/Analysis/Check.h"
#include "polycover/JSCoP/Importer.h"
#include "polycover/Support/Files.h"
#include "polycover/Support/Isl.h"
#include "llvm/Support/raw_ostream.h"

using namespace polycover;

int main(int, char **Argv) {
  llvm::ExitOnError Unwrap;
  IslContext Ctx;
  UserSizes Sizes;
  auto File = Unwrap(readFile(Argv[1]));
  Unit Scop = Unwrap(importJSCoP(Ctx, *File, Sizes));
  for (const ArrayResult &Array : Unwrap(checkUnit(Scop, Sizes, {})).Arrays)
    llvm::outs() << Array.Name << ": " << nameOf(Array.Verdict) << '\n';
}
