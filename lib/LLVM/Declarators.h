//===- Declarators.h - The bounds in a parameter such as `out[16]` --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C turns an array parameter into a pointer, and debug information shows only
// that. The bounds are read from the source file, if its checksum still
// matches.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_DECLARATORS_H
#define POLYCOVER_LIB_LLVM_DECLARATORS_H

#include "polycover/LLVM/Source.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/MemoryBuffer.h"

namespace polycover {

class Declarators {
public:
  /// The number of elements with which \p Arg is declared. Each bound has to be
  /// a product of literals, named constants and integer parameters.
  std::optional<Product> elementsOf(const llvm::Argument &Arg);

private:
  struct Source {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
    std::optional<bool> IsCurrent;
  };

  Source &sourceOf(const llvm::DIFile &File);
  bool multiply(Product &Count, llvm::StringRef Bound, const llvm::Function &F,
                unsigned Depth);

  llvm::DenseMap<const llvm::DIFile *, Source> Sources;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_DECLARATORS_H
