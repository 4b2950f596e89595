//===- Document.h - The fields of a JSCoP file, as text -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_JSCOP_DOCUMENT_H
#define POLYCOVER_LIB_JSCOP_DOCUMENT_H

#include "polycover/Support/JSONFile.h"

namespace polycover::jscop {

// Each text is a slice of the JSONFile, which tells its place from that.

struct AccessFields {
  llvm::StringRef Kind, Relation;
};

struct StatementFields {
  llvm::StringRef Name, Domain;
  std::optional<llvm::StringRef> Schedule;
  llvm::SmallVector<AccessFields, 2> Accesses;
};

struct ArrayFields {
  llvm::StringRef Name;
  /// Missing if not even their number is known.
  std::optional<llvm::SmallVector<llvm::StringRef>> Sizes;
  bool IsAllocated = false;
};

struct Document {
  std::optional<llvm::StringRef> Name;
  llvm::StringRef Context;
  std::vector<ArrayFields> Arrays;
  std::vector<StatementFields> Statements;
};

/// Checks that the fields are there, and of the right types.
llvm::Expected<Document> readDocument(const JSONFile &File);

} // namespace polycover::jscop

#endif // POLYCOVER_LIB_JSCOP_DOCUMENT_H
