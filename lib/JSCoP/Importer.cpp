//===- Importer.cpp - JSCoP files to the model ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/JSCoP/Importer.h"
#include "Document.h"
#include "RelationReader.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "polycover/Support/IslParse.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace polycover;
using namespace polycover::jscop;

/// Whether \p Size is Polly's way to leave a size open: a star, or a scalar
/// evolution such as `%m` or `(zext i32 %m to i64)`.
static bool isOpenSize(StringRef Size) {
  Size = Size.trim();
  bool NamesValue = Size.find_first_of("%@") != StringRef::npos;
  // A scalar evolution is one value, or in brackets; `N % 8` is isl's.
  return Size == "*" ||
         (NamesValue && StringRef("%@({").contains(Size.front()) &&
          !Size.contains("% "));
}

namespace {
struct KindOfAccess {
  AccessKind Kind;
  /// Missing where Polly's format does not say.
  std::optional<Certainty> Sure;
};

class Importer {
public:
  Importer(isl::ctx Ctx, const JSONFile &File, const Document &Doc,
           const UserSizes &Sizes, Schedules Order)
      : Ctx(Ctx), File(File), Doc(Doc), Sizes(Sizes), Order(Order),
        Reader(Ctx) {}

  Expected<Unit> run(StringRef FileName) {
    Result.File = FileName;
    Result.Name = Doc.Name.value_or(sys::path::filename(FileName));
    if (Error Fault = readContext())
      return Fault;
    for (auto [Index, Fields] : enumerate(Doc.Arrays))
      if (Error Fault = declareArray(Fields, "arrays[" + Twine(Index) + "]."))
        return Fault;
    for (auto [Index, Fields] : enumerate(Doc.Statements))
      if (Error Fault =
              readStatement(Fields, "statements[" + Twine(Index) + "]."))
        return Fault;
    for (auto [Arr, Declared] : zip(Result.Arrays, Declarations))
      if (Error Fault = completeArray(Arr, Declared.Name))
        return Fault;
    Reader.finish(Result.Arrays);
    // What has no subscripts is one of Polly's stand-ins for a scalar.
    erase_if(Result.Arrays, [](const Array &Arr) { return Arr.Shape.empty(); });
    return std::move(Result);
  }

private:
  struct Declaration {
    /// Where the array is first named.
    StringRef Name;
    bool HasRank = false;
  };

  Error readContext() {
    Expected<isl::set> Set = parseSet(Ctx, Doc.Context);
    if (!Set)
      return File.error(Doc.Context, "context", toString(Set.takeError()));
    // Early versions of Polly wrote `{ [] }`.
    if (numDims(*Set) != 0)
      return File.error(Doc.Context, "context",
                        "expected sizes, as in '[N] -> { : N > 0 }'");
    Context = Set->params();
    Budget Limit(Ctx, DefaultBudget);
    if (isEmpty(Context))
      return File.error(Doc.Context, "context", "no size is valid");
    return Error::success();
  }

  Array &addArray(StringRef Name, StringRef Place) {
    Numbers[Name] = Result.Arrays.size();
    Declarations.push_back({Place});
    Array &New =
        Result.Arrays.emplace_back(Array{Name.str(), File.locate(Place)});
    New.Open = OpenSize::SpansWrites;
    New.ValidSizes = Context;
    return New;
  }

  Error declareArray(const ArrayFields &Fields, const Twine &Path) {
    if (Numbers.contains(Fields.Name))
      return File.error(Fields.Name, Path + "name",
                        "'" + Fields.Name + "' is declared twice");
    Array &New = addArray(Fields.Name, Fields.Name);
    New.IsFresh = Fields.IsAllocated;
    if (!Fields.Sizes)
      return Error::success();
    Declarations.back().HasRank = true;
    if (Fields.Sizes->size() > MaxDimensions)
      return File.error(Fields.Name, Path + "sizes",
                        "more dimensions than the limit of " +
                            Twine(MaxDimensions));
    for (auto [Dim, Text] : enumerate(*Fields.Sizes)) {
      Expected<isl::pw_aff> Size = readSize(Text);
      if (!Size)
        return File.error(Text, Path + "sizes[" + Twine(Dim) + "]",
                          toString(Size.takeError()));
      New.Shape.push_back(*Size);
    }
    return Error::success();
  }

  Expected<isl::pw_aff> readSize(StringRef Text) {
    if (isOpenSize(Text))
      return isl::pw_aff();
    Expected<isl::pw_aff> Size = parseSize(Ctx, Text);
    if (!Size)
      return Size;
    Budget Limit(Ctx, DefaultBudget);
    if (isEmpty(isl::manage(isl_pw_aff_nonneg_set(Size->copy()))
                    .intersect(Context)))
      return createStringError("the size '" + Text + "' is negative");
    return Size;
  }

  /// Reads a relation on the instances of \p Domain.
  Expected<Relation> readMap(StringRef Text, const Twine &Field,
                             const Relation &Domain) {
    Expected<Relation> Map = Reader.readMap(Text);
    if (!Map)
      return File.error(Text, Field, toString(Map.takeError()));
    unsigned Depth = numDims(Domain.pattern(), isl::dim::in);
    if (unsigned Given = numDims(Map->pattern(), isl::dim::in); Given != Depth)
      return File.error(Text, Field,
                        "starts from " + Twine(Given) +
                            " dimensions, but the statement's domain has " +
                            Twine(Depth));
    return Map;
  }

  Error readStatement(const StatementFields &Fields, const Twine &Path) {
    Expected<Relation> Domain = Reader.readDomain(Fields.Domain);
    if (!Domain)
      return File.error(Fields.Domain, Path + "domain",
                        toString(Domain.takeError()));
    auto Stmt = std::make_shared<Statement>(
        Statement{Fields.Name.str(), File.locate(Fields.Name)});
    if (Fields.Schedule && Order == Schedules::Read) {
      Expected<Relation> Schedule =
          readMap(*Fields.Schedule, Path + "schedule", *Domain);
      if (!Schedule)
        return Schedule.takeError();
      // Only one time for each instance gives an order.
      if (Reader.isSingleValued(*Schedule, Context) &&
          Reader.isTotal(*Schedule, *Domain, Context))
        Stmt->Schedule = std::move(*Schedule);
    }

    SmallVector<std::pair<unsigned, size_t>> Added; // Array and access.
    for (auto [Index, Each] : enumerate(Fields.Accesses)) {
      Expected<unsigned> Number = readAccess(
          Each, Path + "accesses[" + Twine(Index) + "].", Stmt, *Domain);
      if (!Number)
        return Number.takeError();
      if (const Array &Arr = Result.Arrays[*Number]; !Arr.Shape.empty())
        Added.emplace_back(*Number, Arr.Accesses.size() - 1);
    }
    proposeProduct(*Stmt, *Domain, Added);
    return Error::success();
  }

  /// Returns the number of the array that the access is added to.
  Expected<unsigned> readAccess(const AccessFields &Fields, const Twine &Path,
                                const std::shared_ptr<Statement> &Stmt,
                                const Relation &Domain) {
    auto Kind =
        StringSwitch<std::optional<KindOfAccess>>(Fields.Kind)
            .Case("read", KindOfAccess{AccessKind::Read})
            .Case("write", KindOfAccess{AccessKind::Write})
            .Case("must_write",
                  KindOfAccess{AccessKind::Write, Certainty::Must})
            .Case("may_write", KindOfAccess{AccessKind::Write, Certainty::May})
            .Default(std::nullopt);
    if (!Kind)
      return File.error(
          Fields.Kind, Path + "kind",
          "'" + Fields.Kind.take_front(120) +
              "' is none of 'read', 'write', 'must_write' and 'may_write'");
    Expected<Relation> Map =
        readMap(Fields.Relation, Path + "relation", Domain);
    if (!Map)
      return Map.takeError();
    Expected<unsigned> Number = findArray(Map->pattern(), Fields.Relation);
    if (!Number)
      return File.error(Fields.Relation, Path + "relation",
                        toString(Number.takeError()));
    Array &Arr = Result.Arrays[*Number];
    if (Arr.Shape.empty())
      return Number;

    Access &New = Arr.Accesses.emplace_back(
        Access{Kind->Kind, Kind->Sure.value_or(Certainty::Must), Stmt,
               Reader.restrict(*Map, Domain)});
    auto Doubt = [&](StringRef Why) {
      New.Sure = Certainty::May;
      New.Doubt = ("'" + Stmt->Name + "' " + Why).str();
    };
    if (Kind->Sure == Certainty::May)
      Doubt("has a may-write to it");
    else if (!Kind->Sure && StringRef(Stmt->Name).contains("__TO__"))
      Doubt("is a region, so its write may not happen; the kind 'must_write' "
            "says that it does");
    else if (!Kind->Sure && !Reader.isSingleValued(New.Cells, Context))
      Doubt("relates one instance to several elements, so it may write any of "
            "them; the kind 'must_write' says that it writes all");
    return Number;
  }

  Expected<unsigned> findArray(const isl::map &Map, StringRef Place) {
    const char *Name =
        isl_map_has_tuple_name(Map.get(), isl_dim_out) == isl_bool_true
            ? isl_map_get_tuple_name(Map.get(), isl_dim_out)
            : nullptr;
    if (!Name)
      return createStringError("names no array, as in '{ S[i] -> A[i] }'");
    if (!Numbers.contains(Name))
      addArray(Name, Place);
    unsigned Number = Numbers[Name];
    std::vector<isl::pw_aff> &Shape = Result.Arrays[Number].Shape;
    unsigned Rank = numDims(Map, isl::dim::out);
    if (!std::exchange(Declarations[Number].HasRank, true))
      Shape.resize(Rank);
    if (Shape.size() != Rank)
      return createStringError("has " + Twine(Rank) + " subscripts, but '" +
                               Name + "' has " + Twine(Shape.size()) +
                               " dimensions");
    return Number;
  }

  void proposeProduct(const Statement &Stmt, const Relation &Domain,
                      ArrayRef<std::pair<unsigned, size_t>> Accesses) {
    constexpr unsigned ProductLoops = 3, ProductAccesses = 4;
    if (Accesses.size() < ProductAccesses ||
        numDims(Domain.pattern(), isl::dim::in) < ProductLoops)
      return;
    ProductCandidate Candidate{Stmt.Name, Stmt.Loc,
                               Domain.get().domain().intersect_params(Context)};
    for (auto [Number, Index] : Accesses) {
      const Access &Acc = Result.Arrays[Number].Accesses[Index];
      if (Acc.Sure != Certainty::Must)
        return;
      Candidate.Operands.push_back(
          {Result.Arrays[Number].Name, Acc.Kind, Acc.Cells.get()});
    }
    Result.Products.push_back(std::move(Candidate));
  }

  Error completeArray(Array &Arr, StringRef Place) {
    Budget Limit(Ctx, DefaultBudget);
    if (any_of(Arr.Accesses, [&](const Access &Acc) {
          return Acc.isWrite() &&
                 !isEmpty(Acc.Cells.get().intersect_params(Context));
        }))
      Arr.HandedOn = isl::set::universe(isl::space(Ctx, 0, Arr.Shape.size()));

    ArrayRef<isl::pw_aff> Given = Sizes.extentOf(Arr.Name);
    if (Given.empty() || Arr.Shape.empty())
      return Error::success();
    if (Given.size() != Arr.Shape.size())
      return File.error(Place, "--extent",
                        "gives " + Twine(Given.size()) + " sizes, but '" +
                            Arr.Name + "' has " + Twine(Arr.Shape.size()) +
                            " dimensions");
    for (auto [Dim, Size] : enumerate(Arr.Shape)) {
      if (Size.is_null())
        Size = Given[Dim];
      else if (isInhabited(Size.ne_set(Given[Dim]).intersect(Context)))
        return File.error(
            Place, "--extent",
            "contradicts the size that the file gives to dimension " +
                Twine(Dim) + " of '" + Arr.Name + "'");
    }
    return Error::success();
  }

  isl::ctx Ctx;
  const JSONFile &File;
  const Document &Doc;
  const UserSizes &Sizes;
  Schedules Order;
  RelationReader Reader;
  isl::set Context;
  Unit Result;
  /// In step with Result.Arrays.
  std::vector<Declaration> Declarations;
  StringMap<unsigned> Numbers;
};
} // namespace

Expected<Unit> polycover::importJSCoP(isl::ctx Ctx, MemoryBufferRef File,
                                      const UserSizes &Sizes, Schedules Order) {
  Expected<std::unique_ptr<JSONFile>> Json = JSONFile::parse(File);
  if (!Json)
    return Json.takeError();
  Expected<Document> Doc = readDocument(**Json);
  if (!Doc)
    return Doc.takeError();
  return Importer(Ctx, **Json, *Doc, Sizes, Order)
      .run(File.getBufferIdentifier());
}
