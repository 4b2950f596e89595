//===- RelationReader.h - Parses repeated text once -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In generated code, thousands of relations differ only in the statement's name
// and in their constant terms. When a text recurs in that way, its constants
// are replaced by parameters, isl parses the outcome once, and the relations
// share it as their pattern. Only isl gives the text a meaning: a pattern that
// it rejects, as when a number is really a factor, is not used.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_JSCOP_RELATIONREADER_H
#define POLYCOVER_LIB_JSCOP_RELATIONREADER_H

#include "polycover/Model/Model.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace polycover::jscop {

/// All its results have an unnamed tuple for the instance.
class RelationReader {
public:
  explicit RelationReader(isl::ctx Ctx) : Ctx(Ctx) {}

  /// { Instance[] -> [] }
  llvm::Expected<Relation> readDomain(llvm::StringRef Text);
  /// { Instance[] -> Name[] }
  llvm::Expected<Relation> readMap(llvm::StringRef Text);

  /// { Instance[] -> [] }: \p Map, within \p Domain and without the name of its
  /// range. Both have as many instance dimensions.
  Relation restrict(const Relation &Map, const Relation &Domain);

  /// Settles the patterns that restrict() has made. Call it last, with all
  /// arrays that hold its results.
  void finish(llvm::MutableArrayRef<Array> Arrays);

  /// Whether \p Map relates each instance to at most one point, at \p Sizes.
  bool isSingleValued(const Relation &Map, const isl::set &Sizes);
  /// Whether \p Map is defined on all of \p Domain, at \p Sizes.
  bool isTotal(const Relation &Map, const Relation &Domain,
               const isl::set &Sizes);

private:
  using Parser = llvm::Expected<isl::map> (*)(isl::ctx, llvm::StringRef);

  /// A parametric relation costs more than a plain one, so a pattern is made
  /// only for what has recurred this often.
  static constexpr unsigned UsesBeforePattern = 3;

  struct Recurring {
    unsigned Uses = 0;
    std::shared_ptr<Pattern> Shared;
  };
  struct Restriction : Recurring {
    /// The extremes of each constant.
    llvm::SmallVector<int64_t, 16> Least, Greatest;
  };

  bool specialize(Restriction &Seen);

  llvm::Expected<Relation> read(llvm::StringRef Text, char Role, Parser Parse);
  bool
  holdsForPattern(llvm::DenseMap<const isl_map *, bool> &Known,
                  const Relation &Map,
                  llvm::function_ref<isl::boolean(const isl::map &)> Property);

  isl::ctx Ctx;
  llvm::StringMap<Recurring> Texts;
  llvm::DenseMap<std::pair<const isl_map *, const isl_map *>, Restriction>
      Restrictions;
  llvm::DenseMap<const isl_map *, bool> SingleValued, Total;
};

} // namespace polycover::jscop

#endif // POLYCOVER_LIB_JSCOP_RELATIONREADER_H
