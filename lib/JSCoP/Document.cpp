//===- Document.cpp - The fields of a JSCoP file, as text -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Document.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;
using namespace polycover::jscop;

using Object = FieldReader::Object;

static ArrayFields readArray(FieldReader &Read, Object Array) {
  return {Read.text(Array, "name").value_or(""),
          Read.texts(Array, "sizes", FieldReader::Optional),
          Read.find(Array, "allocation", FieldReader::Optional) != nullptr};
}

static StatementFields readStatement(FieldReader &Read, Object Stmt) {
  StatementFields Fields{Read.text(Stmt, "name").value_or(""),
                         Read.text(Stmt, "domain").value_or(""),
                         Read.text(Stmt, "schedule", FieldReader::Optional)};
  // Polly writes null for a statement without accesses.
  bool IsListed = any_of(Stmt.Self.children(), [](const JSONFile::Value *Key) {
    return Key->Source == "accesses";
  });
  Read.forEachObject(
      Read.find(Stmt, "accesses",
                IsListed ? FieldReader::Optional : FieldReader::Required),
      Stmt.Path + "accesses", [&](Object Access) {
        Fields.Accesses.push_back({Read.text(Access, "kind").value_or(""),
                                   Read.text(Access, "relation").value_or("")});
      });
  return Fields;
}

Expected<Document> jscop::readDocument(const JSONFile &File) {
  FieldReader Read(File);
  Object Root{File.root(), ""};
  Document Doc{Read.text(Root, "name", FieldReader::Optional),
               Read.text(Root, "context").value_or("")};
  Read.forEachObject(
      Read.find(Root, "arrays", FieldReader::Optional), "arrays",
      [&](Object Array) { Doc.Arrays.push_back(readArray(Read, Array)); });
  Read.forEachObject(Read.find(Root, "statements", FieldReader::Required),
                     "statements", [&](Object Stmt) {
                       Doc.Statements.push_back(readStatement(Read, Stmt));
                     });
  if (Error Fault = Read.takeError())
    return Fault;
  return Doc;
}
