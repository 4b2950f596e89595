//===- Variables.h - Source variables and their types ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_VARIABLES_H
#define POLYCOVER_LIB_LLVM_VARIABLES_H

#include "polycover/Support/Location.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include <optional>

namespace polycover {

/// A variable, or a part of one that an expression such as `img->data` names.
struct Variable {
  std::string Name;
  const llvm::DIType *Type = nullptr;
  Location Loc;
};

/// The path of \p File, relative only to the folder in which \p Unit was
/// compiled.
std::string pathOf(const llvm::DIFile *File, const llvm::DICompileUnit *Unit);

/// The file in which \p F is defined.
std::string fileOf(const llvm::Function &F);

/// \p Type without typedefs and qualifiers; null for `void`.
const llvm::DIType *plainType(const llvm::DIType *Type);

/// What a pointer or reference points to; null for `void` and other types.
const llvm::DIType *pointeeType(const llvm::DIType *Type);

/// The fields and base classes that take up room in \p Type.
llvm::SmallVector<const llvm::DIDerivedType *>
fieldsOf(const llvm::DIType *Type);

/// The variable that lives at \p Address.
std::optional<Variable> variableAt(const llvm::Value &Address);

/// The first variable that holds \p V; a `void *` only if there is no other.
std::optional<Variable> variableHolding(const llvm::Value &V);

/// The name of \p V in the IR, without its sigil.
std::string irName(const llvm::Value &V);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_VARIABLES_H
