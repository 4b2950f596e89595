//===- JSCoPTest.cpp - Reading JSCoP files --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checking.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace polycover;
using namespace polycover::test;

using Kinds = std::vector<FindingKind>;

/// \p Text, with single quotes turned into JSON's.
static std::string quoted(std::string Text) {
  llvm::replace(Text, '\'', '"');
  return Text;
}

static std::string statement(const std::string &Domain,
                             const std::string &Element,
                             const std::string &Kind = "write",
                             const std::string &Name = "S") {
  return "{'name': '" + Name + "', 'domain': '[N] -> { " + Name +
         "[i] : " + Domain + " }', 'accesses': [{'kind': '" + Kind +
         "', 'relation': '[N] -> { " + Name + "[i] -> " + Element + " }'}]}";
}

static std::string file(const std::string &Sizes,
                        const std::vector<std::string> &Statements) {
  return quoted(
      "{'context': '[N] -> { : N >= 1 }', 'arrays': [{'name': 'A', 'sizes': [" +
      Sizes + "]}],\n'statements': [" + join(Statements, ",\n") + "]}");
}

static ArrayResult first(const std::string &Text,
                         const CheckOptions &Options = withSets()) {
  Expected<UnitResult> Unit = checkJSCoP(Text, Options);
  if (!Unit) {
    ADD_FAILURE() << toString(Unit.takeError());
    return {};
  }
  return Unit->Arrays.at(0);
}

TEST(JSCoP, SizesAreNumbersOrAffine) {
  EXPECT_EQ(first(file("8", {statement("0 <= i < 8", "A[i]")})).Verdict,
            Coverage::Full);
  EXPECT_EQ(
      first(file("'N + 1'", {statement("0 <= i < N", "A[i]")})).MissedCount,
      "1");
  EXPECT_EQ(
      first(file("'N % 8'", {statement("0 <= i < N mod 8", "A[i]")})).Verdict,
      Coverage::Full);
  EXPECT_EQ(
      first(file("100000000000000000000001", {statement("i = 0", "A[i]")}))
          .MissedCount,
      "100000000000000000000000");
}

TEST(JSCoP, AnOpenSizeSpansTheWrites) {
  for (const char *Open : {"'*'", "'%m'", "'(zext i32 %m to i64)'",
                           "'(1 + %m)<nsw>'", "'{1,+,1}<%loop>'"}) {
    ArrayResult Complete = first(file(Open, {statement("0 <= i < N", "A[i]")}));
    EXPECT_EQ(Complete.Reason,
              "elements 0 to N - 1 are complete, but the extent is not known; "
              "--extent 'A=SIZE' decides it");
    ArrayResult Holed = first(file(Open, {statement("1 <= i < N", "A[i]")}));
    EXPECT_EQ(Holed.Verdict, Coverage::Partial);
    EXPECT_EQ(kindsOf(Holed), Kinds{FindingKind::Gap});
  }
}

TEST(JSCoP, AnExtentDecidesAnOpenSize) {
  std::string Text =
      file("'*', '4'", {statement("0 <= i < 4N", "A[floor(i/4), i mod 4]")});
  CheckOptions Options;
  Options.Sizes.Extents = {"A=N,4"};
  EXPECT_EQ(first(Text, Options).Verdict, Coverage::Full);
  Options.Sizes.Extents = {"A=N+1,4"};
  EXPECT_EQ(first(Text, Options).MissedCount, "4");
  for (const char *Wrong : {"A=N,5", "A=N"}) {
    Options.Sizes.Extents = {Wrong};
    EXPECT_NE(toString(checkJSCoP(Text, Options).takeError()).find("--extent"),
              std::string::npos);
  }
}

TEST(JSCoP, AWriteIsCertainOnlyForOneElementOutsideARegion) {
  EXPECT_EQ(first(file("8", {statement("i = 0", "A[o] : 0 <= o < 8")})).Verdict,
            Coverage::Unknown);
  EXPECT_EQ(
      first(file("8", {statement("i = 0", "A[o] : 0 <= o < 8", "must_write")}))
          .Verdict,
      Coverage::Full);
  EXPECT_EQ(
      first(file("8", {statement("0 <= i < 8", "A[i]", "write", "S__TO__T")}))
          .Verdict,
      Coverage::Unknown);
  EXPECT_EQ(
      first(file("8", {statement("0 <= i < 8", "A[i]", "may_write")})).Verdict,
      Coverage::Unknown);
  EXPECT_EQ(
      first(file("8", {statement("0 <= i < 7", "A[i]", "may_write")})).Verdict,
      Coverage::Partial);
}

TEST(JSCoP, ReadsOldFiles) {
  UnitResult Unit = cantFail(checkJSCoP(
      quoted("{'context': '{ [] }', 'statements': [{'name': 'S', 'domain': '{ "
             "S[i] : 0 <= i < 4 }', 'accesses': ["
             "{'kind': 'write', 'relation': '{ Other[i] -> A[2i] }'}, {'kind': "
             "'write', 'relation': '{ S[i] -> s__phi[] }'}]},"
             "{'name': 'T', 'domain': '{ T[] }', 'accesses': null}]}")));
  ASSERT_EQ(Unit.Arrays.size(), 1U) << "a scalar is no array";
  EXPECT_TRUE(sameSet(Unit.Arrays[0].Missed, "{ A[1]; A[3]; A[5] }"));
}

TEST(JSCoP, WithoutAScheduleOnlyOrderIsSkipped) {
  std::vector<std::string> Twice(2, statement("0 <= i < 8", "A[i]"));
  ArrayResult Result = first(file("8", Twice));
  EXPECT_EQ(kindsOf(Result), Kinds{FindingKind::Overlap});
  EXPECT_EQ(Result.Skipped,
            std::vector<std::string>{
                "the check for dead writes was skipped: there is no schedule"});
  Twice.push_back(statement("i = 0", "A[i]", "read"));
  EXPECT_EQ(kindsOf(first(file("8", Twice))), Kinds{});
}

// Each line is repeated with other numbers for `#`, so that it would become a
// pattern; it must mean what it means when it stands alone.
TEST(JSCoP, RepeatedTextMeansTheSame) {
  for (StringRef Element :
       {"A[i + #]", "A[#i]", "A[# * i]", "A[i * -#]", "A[(#) * i]",
        "A[-# mod 5]", "A[i -# mod 5]", "A[i mod #]", "A[i mod (#)]",
        "A[floord(i, #)]", "A[floor((i + #)/#)]", "A[max(i, #)]", "A[#:9]",
        "A[i > # ? # : i]", "A[o] : exists e : o = #e + # and 0 <= e <= #",
        "A[i] : i < #; S[i] -> A[i + #] : i > #", "A[# - -#]", "A[i] : i != #",
        "A[i + 18446744073709551616#]"}) {
    std::vector<std::string> Statements;
    for (char Digit = '1'; Digit <= '9'; ++Digit) {
      std::string Text = Element.str();
      llvm::replace(Text, '#', Digit);
      Statements.push_back(statement(std::string("0 <= i <= ") + Digit, Text));
    }
    IslContext Ctx;
    auto Import = [&](const std::vector<std::string> &Some) {
      return importJSCoP(Ctx, {file("'N'", Some), "test"}, {});
    };
    Expected<Unit> Together = Import(Statements);
    for (auto [Index, Each] : enumerate(Statements)) {
      Expected<Unit> Alone = Import({Each});
      ASSERT_EQ(bool(Alone), bool(Together)) << Element.str();
      if (!Alone) {
        consumeError(Alone.takeError());
        continue;
      }
      const Access &Wanted = Alone->Arrays[0].Accesses[0],
                   &Actual = Together->Arrays[0].Accesses[Index];
      EXPECT_TRUE(Actual.Cells.get().is_equal(Wanted.Cells.get()).is_true())
          << Each;
      EXPECT_EQ(Actual.Sure, Wanted.Sure) << Each;
    }
    consumeError(Together.takeError());
  }
}

TEST(JSCoP, ReadsAFileHoweverItWasSaved) {
  std::string Clean = file("8", {statement("1 <= i < 8", "A[i]")}),
              Windows = "\xEF\xBB\xBF", Wide = "\xFF\xFE";
  for (char Letter : Clean) {
    Windows += Letter == '\n' ? "\r\n" : std::string(1, Letter);
    Wide += {Letter, '\0'};
  }
  for (const std::string &Text :
       {Windows, Wide,
        quoted("{'more': [1.5, {'a': null}], ") + Clean.substr(1)})
    EXPECT_EQ(first(Text).MissedCount, "1");
}

TEST(JSCoP, AnErrorNamesThePlaceTheFieldAndTheCause) {
  std::string Good = statement("i = 0", "A[i]");
  for (const auto &[Text, Message] :
       std::vector<std::pair<std::string, std::string>>{
           {"", "1:1: invalid JSON: the document is empty"},
           {"{\n  \"a\" 1}", "2:7: invalid JSON: missing a colon"},
           {"{\"a\": \"\xE9\"}", "1:8: invalid JSON: not UTF-8"},
           {std::string(100000, '['),
            "invalid JSON: nested deeper than the limit of 100"},
           {"[]", "top level: expected an object"},
           {quoted("{'statements': []}"), "context: is missing"},
           {quoted("{'context': '{ : }', 'context': '{ : }'}"),
            "context: is given twice"},
           {quoted("{'context': '{ : false }', 'statements': []}"),
            "context: no size is valid"},
           {quoted("{'context': '{ S[n] }', 'statements': []}"),
            "context: expected sizes"},
           {quoted("{'context': '{ : }', 'statements': [1]}"),
            "statements[0]: expected an object"},
           {quoted("{'context': '{ : }', 'statements': [{'name': 'S', "
                   "'domain': '{ S[] }'}]}"),
            "statements[0].accesses: is missing"},
           {file("'-3'", {}), "arrays[0].sizes[0]: the size '-3' is negative"},
           {file("'N * N'", {}), "arrays[0].sizes[0]: 'N * N' is not a number "
                                 "or an affine expression"},
           {file("1.5", {}), "arrays[0].sizes[0]: '1.5' is not a number"},
           {file("8", {Good, statement("i >", "A[i]")}),
            "3:26: statements[1].domain: not an affine set"},
           {file("8", {statement("i = 0", "A[i, i]")}),
            "statements[0].accesses[0].relation: has 2 subscripts, but 'A' has "
            "1"},
           {file("8", {statement("i = 0", "[i]")}), "relation: names no array"},
           {file("8", {statement("i = 0", "A[i]", "store")}),
            "accesses[0].kind: 'store' is none of"}}) {
    std::string Actual = toString(checkJSCoP(Text).takeError());
    EXPECT_TRUE(StringRef(Actual).starts_with("test.jscop:") &&
                StringRef(Actual).contains(Message))
        << Actual << "\nlacks: " << Message;
  }
}
