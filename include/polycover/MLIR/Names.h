//===- Names.h - The user's names for values ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_MLIR_NAMES_H
#define POLYCOVER_MLIR_NAMES_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"
#include <mutex>
#include <string>

namespace mlir {
class AsmParserState;
} // namespace mlir

namespace polycover {

/// MLIR forgets the `%names` once a file is parsed. This finds them again, from
/// the places that the locations point to. It may be shared between threads.
class SourceNames {
public:
  /// Gives the text of \p File, which must outlive this object. Other files are
  /// read when they are needed.
  void addFile(llvm::StringRef File, llvm::MemoryBufferRef Text);

  /// For text in which `loc(...)` has replaced the locations.
  void addParsed(const mlir::AsmParserState &State);

  /// The name without its `%`, or an empty string.
  std::string lookup(mlir::Value Named);

private:
  /// The text before and from the place that \p Loc points to.
  std::pair<llvm::StringRef, llvm::StringRef> textAround(mlir::Location Loc);

  llvm::DenseMap<mlir::Value, std::string> Parsed;
  std::mutex Lock;
  llvm::SourceMgr Sources;
  /// The buffer of each file; 0 if it cannot be read.
  llvm::StringMap<unsigned> Buffers;
};

} // namespace polycover

#endif // POLYCOVER_MLIR_NAMES_H
