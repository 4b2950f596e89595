//===- RelationReader.cpp - Parses repeated text once ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RelationReader.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Image.h"
#include "polycover/Support/Isl.h"
#include "polycover/Support/IslParse.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace polycover;
using namespace polycover::jscop;

namespace {
/// A text without its constant terms and the name of its statement.
struct Outline {
  static constexpr char Hole = '\1';
  static constexpr StringLiteral PlaceholderPrefix = "__";
  static constexpr unsigned MaxConstants = 24;

  SmallString<160> Text;
  SmallVector<int64_t, 8> Constants;

  bool extract(StringRef Source);
  std::string withPlaceholders(char Role) const;
};
} // namespace

static bool isNameLetter(char Letter) {
  return isAlnum(Letter) || Letter == '_' || Letter == '\'';
}

static bool isConnective(StringRef Word) {
  return Word == "and" || Word == "or";
}

/// Whether a number between \p Before and \p After is a term of its own, which
/// no operator binds more tightly than a sum does.
static bool isTerm(StringRef Before, StringRef After) {
  Before = Before.rtrim(' ');
  After = After.ltrim(' ');
  if (Before.empty() || After.empty())
    return false;
  size_t Word = Before.size();
  while (Word > 0 && isNameLetter(Before[Word - 1]))
    --Word;
  return (StringRef("<=>[(,+-:").contains(Before.back()) ||
          isConnective(Before.substr(Word))) &&
         (StringRef("<=>!]),+-;}").contains(After.front()) ||
          isConnective(After.take_while(isNameLetter)));
}

/// False for a text that is better left as it is.
bool Outline::extract(StringRef Source) {
  std::optional<StringRef> Statement;
  for (size_t At = 0; At < Source.size();) {
    char Letter = Source[At];
    if (!isNameLetter(Letter)) {
      // Comments, strings and line breaks have rules of their own.
      if (Letter < ' ' || Letter == '#' || Letter == '"' || Letter == '\\')
        return false;
      Text.push_back(Letter);
      ++At;
      continue;
    }
    StringRef Before = Source.take_front(At);
    StringRef Word = Source.substr(At).take_while(isNameLetter);
    At += Word.size();
    StringRef After = Source.substr(At);
    if (Word.starts_with(PlaceholderPrefix))
      return false;

    int64_t Value = 0;
    if (isDigit(Letter) && Constants.size() < MaxConstants &&
        isTerm(Before, After) && !Word.getAsInteger(10, Value)) {
      Text.push_back(Hole);
      Constants.push_back(Value);
    } else if (StringRef Opening = Before.rtrim(' ').take_back();
               After.starts_with("[") && !isDigit(Letter) &&
               (Opening == "{" || Opening == ";")) {
      if (Statement.value_or(Word) != Word)
        return false;
      Statement = Word;
      Text.push_back('S');
    } else {
      Text += Word;
    }
  }
  return true;
}

std::string Outline::withPlaceholders(char Role) const {
  std::string Body;
  SmallVector<std::string> Names;
  for (char Letter : Text) {
    if (Letter == Hole)
      Body +=
          Names.emplace_back(
              (PlaceholderPrefix + Twine(Role) + Twine(Names.size())).str()) +
          " ";
    else
      Body += Letter;
  }
  StringRef Rest = StringRef(Body).ltrim(' ');
  if (Names.empty())
    return Body;
  if (!Rest.consume_front("["))
    return "[" + join(Names, ", ") + "] -> " + Body;
  return "[" + join(Names, ", ") +
         (Rest.ltrim(' ').starts_with("]") ? "" : ", ") + Rest.str();
}

static isl::map withoutTuple(isl::map Map, isl::dim Tuple) {
  auto *Flatten =
      Tuple == isl::dim::in ? isl_map_flatten_domain : isl_map_flatten_range;
  return isl::manage(isl_map_reset_tuple_id(Flatten(Map.release()),
                                            static_cast<isl_dim_type>(Tuple)));
}

Expected<Relation> RelationReader::read(StringRef Text, char Role,
                                        Parser Parse) {
  Outline Shape;
  if (Text.size() <= MaxIslLength && Shape.extract(Text)) {
    Shape.Text.push_back(Role);
    Recurring &Seen = Texts[Shape.Text];
    Shape.Text.pop_back();
    if (++Seen.Uses == UsesBeforePattern) {
      if (Expected<isl::map> Map = Parse(Ctx, Shape.withPlaceholders(Role)))
        Seen.Shared =
            std::make_shared<Pattern>(withoutTuple(*Map, isl::dim::in));
      else
        consumeError(Map.takeError());
    }
    if (Seen.Shared)
      return Relation(Seen.Shared, Shape.Constants);
  }
  Expected<isl::map> Map = Parse(Ctx, Text);
  if (!Map)
    return Map.takeError();
  return withoutTuple(*Map, isl::dim::in);
}

Expected<Relation> RelationReader::readDomain(StringRef Text) {
  return read(Text, 'd',
              [](isl::ctx Ctx, StringRef Text) -> Expected<isl::map> {
                Expected<isl::set> Set = parseSet(Ctx, Text);
                if (!Set)
                  return Set.takeError();
                return isl::map::from_domain(withTuple(*Set));
              });
}

Expected<Relation> RelationReader::readMap(StringRef Text) {
  return read(Text, 'm', parseMap);
}

Relation RelationReader::restrict(const Relation &Map, const Relation &Domain) {
  auto Combine = [&](const isl::map &Map, const isl::map &Domain) {
    Budget Limit(Ctx, DefaultBudget);
    return withoutTuple(Map, isl::dim::out).intersect_domain(Domain.domain());
  };
  if (!Map.shared() || !Domain.shared())
    return Combine(Map.get(), Domain.get());

  SmallVector<int64_t, 16> Constants(Map.constants());
  append_range(Constants, Domain.constants());
  Restriction &Seen =
      Restrictions[{Map.pattern().get(), Domain.pattern().get()}];
  if (Seen.Uses++ == 0) {
    // The placeholders of both have to come first.
    isl::space Placeholders = allSizes(Ctx).get_space();
    for (const Relation *Part : {&Map, &Domain})
      for (unsigned Dim = 0; Dim < Part->constants().size(); ++Dim)
        Placeholders = Placeholders.add_param(
            Part->pattern().get_space().get_dim_id(isl::dim::param, Dim));
    Seen.Shared = std::make_shared<Pattern>(
        Combine(Map.pattern(), Domain.pattern()).align_params(Placeholders));
    Seen.Least = Seen.Greatest = Constants;
  }
  for (auto [Index, Value] : enumerate(Constants)) {
    Seen.Least[Index] = std::min(Seen.Least[Index], Value);
    Seen.Greatest[Index] = std::max(Seen.Greatest[Index], Value);
  }
  return Relation(Seen.Shared, Constants);
}

/// Limits the placeholders of \p Seen to the values that they were given, which
/// can show that a counter stays within its row. False if its range is then
/// still harder than those of the relations would be.
bool RelationReader::specialize(Restriction &Seen) {
  if (Seen.Uses < UsesBeforePattern)
    return false;
  constexpr int MostPieces = 24;
  Budget Limit(Ctx, DefaultBudget / 20);
  isl::set Values = isl::set::universe(Seen.Shared->Map.get_space().params());
  for (auto [Dim, Least, Greatest] : enumerate(Seen.Least, Seen.Greatest))
    Values =
        Values.lower_bound_val(isl::dim::param, Dim, isl::val(Ctx, Least))
            .upper_bound_val(isl::dim::param, Dim, isl::val(Ctx, Greatest));
  isl::map Simple = coalesced(Seen.Shared->Map).intersect_params(Values);
  if (explicitRange(Simple).n_basic_set().release() > MostPieces ||
      Limit.failed())
    return false;
  Seen.Shared->Map = Simple;
  return true;
}

void RelationReader::finish(MutableArrayRef<Array> Arrays) {
  DenseSet<const Pattern *> Unfit;
  for (auto &[Parts, Seen] : Restrictions)
    if (!specialize(Seen))
      Unfit.insert(Seen.Shared.get());
  for (Array &Arr : Arrays)
    for (Access &Acc : Arr.Accesses)
      if (Unfit.contains(Acc.Cells.shared()))
        Acc.Cells = Acc.Cells.get();
}

bool RelationReader::holdsForPattern(
    DenseMap<const isl_map *, bool> &Known, const Relation &Map,
    function_ref<isl::boolean(const isl::map &)> Property) {
  if (!Map.shared())
    return false;
  auto [Entry, IsNew] = Known.try_emplace(Map.pattern().get());
  if (IsNew) {
    Budget Limit(Ctx, DefaultBudget / 20);
    Entry->second = Property(Map.pattern()).is_true() && !Limit.failed();
  }
  return Entry->second;
}

bool RelationReader::isSingleValued(const Relation &Map,
                                    const isl::set &Sizes) {
  if (holdsForPattern(SingleValued, Map, [](const isl::map &Shared) {
        return Shared.is_single_valued();
      }))
    return true;
  Budget Limit(Ctx, DefaultBudget);
  return isl_map_plain_is_single_valued(Map.get().get()) == isl_bool_true ||
         (Map.get().intersect_params(Sizes).is_single_valued().is_true() &&
          !Limit.failed());
}

bool RelationReader::isTotal(const Relation &Map, const Relation &Domain,
                             const isl::set &Sizes) {
  if (holdsForPattern(Total, Map, [](const isl::map &Shared) {
        return isl::manage(isl_set_plain_is_universe(Shared.domain().get()));
      }))
    return true;
  Budget Limit(Ctx, DefaultBudget);
  isl::set Defined = Map.get().domain();
  return isl_set_plain_is_universe(Defined.get()) == isl_bool_true ||
         (Domain.get()
              .domain()
              .intersect_params(Sizes)
              .is_subset(Defined)
              .is_true() &&
          !Limit.failed());
}
