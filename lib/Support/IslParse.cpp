//===- IslParse.cpp - Reads users' text with isl --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/IslParse.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "isl/obj.h"
#include "isl/stream.h"

using namespace llvm;
using namespace polycover;

/// isl's parser recurses and allocates without limit, so refuse text that would
/// exhaust the stack or the memory before it sees it.
static Error checkLimits(StringRef Text) {
  if (Text.size() > MaxIslLength)
    return createStringError("longer than the limit of " + Twine(MaxIslLength) +
                             " characters");
  if (Text.contains('\0'))
    return createStringError("holds a null character");
  SmallVector<std::pair<char, unsigned>> Open; // A bracket, and its commas.
  unsigned Digits = 0, Unbracketed = 0, Factors = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    char Letter = Text[At];
    Digits = isDigit(Letter) ? Digits + 1 : 0;
    if (Letter == '(' || Letter == '[' || Letter == '{')
      Open.emplace_back(Letter, 0);
    else if ((Letter == ')' || Letter == ']' || Letter == '}') && !Open.empty())
      Open.pop_back();
    else if (Letter == ',' && !Open.empty() &&
             ++Open.back().second >= MaxParameters)
      return createStringError("a list is longer than the limit of " +
                               Twine(MaxParameters));
    // These nest without a bracket.
    StringRef Rest = Text.drop_front(At);
    Unbracketed += Letter == '?' || Rest.starts_with_insensitive("not") ||
                   Rest.starts_with_insensitive("exists") ||
                   Rest.starts_with_insensitive("implies") ||
                   (Letter == '!' && !Rest.starts_with("!="));
    Factors =
        StringRef("+<>=,;:").contains(Letter) ? 0 : Factors + (Letter == '*');
    unsigned Exponent = 0;
    if (Letter == '^' &&
        (Rest.drop_front().ltrim().take_while(isDigit).getAsInteger(10,
                                                                    Exponent) ||
         Exponent > MaxIslDigits))
      return createStringError(
          "an exponent is not a number from 0 to the limit of " +
          Twine(MaxIslDigits));
    if (Open.size() > MaxIslNesting || Factors > 10 * MaxIslNesting ||
        Unbracketed > 10 * MaxIslNesting)
      return createStringError("nested deeper than the limit of " +
                               Twine(MaxIslNesting));
    if (Digits > MaxIslDigits)
      return createStringError("a number is longer than the limit of " +
                               Twine(MaxIslDigits) + " digits");
  }
  return Error::success();
}

template <typename T>
static Expected<T> parseWith(isl::ctx Ctx, StringRef Text, StringRef What,
                             T (*Read)(isl_stream *)) {
  if (Error Refusal = checkLimits(Text))
    return Refusal;
  std::string Terminated = Text.str();
  Budget Limit(Ctx, DefaultBudget);
  std::unique_ptr<isl_stream, void (*)(isl_stream *)> Stream(
      isl_stream_new_str(Ctx.get(), Terminated.c_str()), isl_stream_free);
  T Result = Read(Stream.get());
  if (Limit.spent())
    return createStringError("too complex for isl to read within its budget");
  if (Result.is_null() || !isl_stream_is_empty(Stream.get()))
    return createStringError("not " + What + ": '" + Text.take_front(120) +
                             (Text.size() > 120 ? "...'" : "'"));
  return Result;
}

static Error checkShape(const isl::map &Map) {
  isl::space Space = Map.get_space();
  auto IsIntegral = [](isl_basic_map *Piece, void *) {
    isl::basic_set Wrapped = isl::manage(isl_basic_map_wrap(Piece));
    return isl_basic_set_is_rational(Wrapped.get()) ? isl_stat_error
                                                    : isl_stat_ok;
  };
  if (isl_map_foreach_basic_map(Map.get(), IsIntegral, nullptr) != isl_stat_ok)
    return createStringError("ranges over rational numbers, not integers");
  if (std::max(numDims(Space, isl::dim::in), numDims(Space, isl::dim::out)) >
      MaxDimensions)
    return createStringError("more dimensions than the limit of " +
                             Twine(MaxDimensions));
  return Error::success();
}

Expected<isl::set> polycover::parseSet(isl::ctx Ctx, StringRef Text) {
  Expected<isl::set> Set = parseWith<isl::set>(
      Ctx, Text, "an affine set in isl's notation",
      [](isl_stream *In) { return isl::manage(isl_stream_read_set(In)); });
  if (Set)
    if (Error Refusal = checkShape(isl::map::from_range(withTuple(*Set))))
      return Refusal;
  return Set;
}

Expected<isl::map> polycover::parseMap(isl::ctx Ctx, StringRef Text) {
  Expected<isl::map> Map = parseWith<isl::map>(
      Ctx, Text, "an affine relation in isl's notation",
      [](isl_stream *In) { return isl::manage(isl_stream_read_map(In)); });
  if (Map)
    if (Error Refusal = checkShape(*Map))
      return Refusal;
  return Map;
}

/// To isl, `n / 2` has no value for an odd `n`. A size rounds down.
static std::string withRoundedQuotients(StringRef Text) {
  struct Parenthesis {
    size_t TermStart = 0;
    bool IsRounded = false;
  };
  SmallVector<Parenthesis> Open(1);
  std::string Result;
  while (!Text.empty()) {
    StringRef Before = StringRef(Result).rtrim();
    bool Rounds = Open.back().IsRounded || Before.ends_with("floor") ||
                  Before.ends_with("ceil");
    char Letter = Text.front();
    Result += Letter;
    Text = Text.drop_front();
    if (Letter == '(') {
      Open.push_back({Result.size(), Rounds});
    } else if (Letter == ')' && Open.size() > 1) {
      Open.pop_back();
    } else if (is_contained({'+', '-', ','}, Letter)) {
      Open.back().TermStart = Result.size();
    } else if (Letter == '/' && Text.consume_front("/")) {
      Result += '/';
    } else if (Letter == '/' && !Rounds) {
      StringRef Divisor = Text.ltrim().take_while(isDigit);
      Text = Text.ltrim().drop_front(Divisor.size());
      Result.insert(Open.back().TermStart, "floor(") += Divisor.str() + ")";
    }
  }
  return Result;
}

Expected<isl::pw_aff> polycover::parseSize(isl::ctx Ctx, StringRef Text) {
  auto Refuse = [&] {
    return createStringError("'" + Text.take_front(120) +
                             "' is not a number or an affine expression");
  };
  if (Text.trim().empty() || Text.find_first_of("[]{}:;#\"") != StringRef::npos)
    return Refuse();

  // isl needs the parameters to be declared.
  SetVector<StringRef> Names;
  auto StartsName = [](char C) { return isAlpha(C) || C == '_'; };
  for (StringRef Rest = Text; !(Rest = Rest.drop_until(StartsName)).empty();) {
    StringRef Name =
        Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
    if (spellForIsl(Name) == Name)
      Names.insert(Name);
    Rest = Rest.drop_front(Name.size());
  }
  Expected<isl::set> Graph =
      parseSet(Ctx, "[" + join(Names, ", ") + "] -> { [(" +
                        withRoundedQuotients(Text) + ")] }");
  if (!Graph) {
    consumeError(Graph.takeError());
    return Refuse();
  }
  Budget Limit(Ctx, DefaultBudget);
  isl::pw_aff Size = isl::manage(isl_set_dim_max(Graph->copy(), 0));
  if (!allSizes(Ctx).is_subset(Graph->params()).is_true() || Limit.failed())
    return Refuse();
  return Size;
}
