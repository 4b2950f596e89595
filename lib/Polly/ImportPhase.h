//===- ImportPhase.h - Polly's import-jscop, made safe --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_POLLY_IMPORTPHASE_H
#define POLYCOVER_LIB_POLLY_IMPORTPHASE_H

#include "polly/ScopInfo.h"
#include "polycover/Polly/Check.h"
#include "llvm/Support/JSON.h"

namespace polycover {

/// The file in which Polly would look for the SCoP \p R.
std::string jscopPath(const llvm::Region &R, const PollyOptions &Options);

/// A JSCoP file that is well formed, though it may not fit its SCoP.
class JSCoPFile {
public:
  static llvm::Expected<JSCoPFile> read(llvm::StringRef Path);

  /// Whether it was exported with -polly-use-llvm-names. The SCoP has to be
  /// built in the same way.
  bool usesLLVMNames() const;

  /// Runs Polly's importer. After an error, \p S must not be used.
  llvm::Error applyTo(polly::Scop &S) const;

private:
  JSCoPFile(llvm::StringRef Path, llvm::json::Value Root)
      : Path(Path), Root(std::move(Root)) {}

  std::string Path;
  llvm::json::Value Root;
};

} // namespace polycover

#endif // POLYCOVER_LIB_POLLY_IMPORTPHASE_H
