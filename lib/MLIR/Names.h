//===- Names.h - Names and places in one unit -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_NAMES_H
#define POLYCOVER_LIB_MLIR_NAMES_H

#include "Expr.h"
#include "mlir/IR/AsmState.h"
#include "polycover/MLIR/Names.h"
#include "polycover/Support/Location.h"
#include "llvm/ADT/StringSet.h"
#include <memory>

namespace polycover::tracing {

class UnitNames {
public:
  explicit UnitNames(SourceNames &Source) : Source(Source) {}

  /// The user's name for \p Named, or else the printer's.
  std::string of(mlir::Value Named);

  /// A name for the parameter that stands for \p Named, or for its size in
  /// \p Dimension. No other parameter has it.
  std::string makeParameterName(mlir::Value Named, int Dimension = -1);
  std::string makeParameterName(llvm::StringRef Wanted);

  /// \p Copy was cloned from \p Original.
  void addCopy(mlir::Value Copy, mlir::Value Original) {
    Originals[Copy] = Original;
  }
  mlir::Value originalOf(mlir::Value Named) const {
    return Originals.lookup_or(Named, Named);
  }

private:
  SourceNames &Source;
  llvm::DenseMap<mlir::Value, mlir::Value> Originals;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<mlir::AsmState>> Printers;
  llvm::StringSet<> Parameters;
};

/// Adds \p Wanted to \p Taken, with a suffix if it is there already.
std::string claimName(llvm::StringSet<> &Taken, llvm::StringRef Wanted);

Location locationOf(mlir::Location Loc);

/// Such as "the call to 'receive'" or "'gpu.memcpy'".
std::string describe(mlir::Operation *Op);

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_NAMES_H
