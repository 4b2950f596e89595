//===- RandomProgram.cpp - Random JSCoP programs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RandomProgram.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace polycover::test;

static const char *const Names[] = {"N", "M", "i", "j"};

Expr Expr::operator+(const Expr &Other) const {
  Expr Sum = *this;
  for (unsigned Name = 0; Name < NumVariables; ++Name)
    Sum.Terms[0].Factors[Name] += Other.Terms[0].Factors[Name];
  Sum.Terms[0].Constant += Other.Terms[0].Constant;
  append_range(Sum.Terms, drop_begin(Other.Terms));
  return Sum;
}

Expr Expr::operator*(long Factor) const {
  Expr Product = *this;
  for (long &Each : Product.Terms[0].Factors)
    Each *= Factor;
  Product.Terms[0].Constant *= Factor;
  for (Term &Rounded : drop_begin(Product.Terms))
    Rounded.Scale *= Factor;
  return Product;
}

Expr Expr::floorDiv(long Divisor) const {
  Expr Result;
  Result.Terms.push_back(Terms[0]);
  Result.Terms[1].Rounding = Term::Floor;
  Result.Terms[1].Divisor = Divisor;
  return Result;
}

Expr Expr::mod(long Divisor) const {
  Expr Result = floorDiv(Divisor);
  Result.Terms[1].Rounding = Term::Mod;
  return Result;
}

long Expr::evaluate(const long (&Values)[NumVariables]) const {
  long Sum = 0;
  for (const Term &Each : Terms) {
    long Value = Each.Constant;
    for (unsigned Name = 0; Name < NumVariables; ++Name)
      Value += Each.Factors[Name] * Values[Name];
    long Quotient = divideFloorSigned(Value, Each.Divisor);
    Sum += Each.Scale * (Each.Rounding == Term::Mod
                             ? Value - Quotient * Each.Divisor
                             : Quotient);
  }
  return Sum;
}

std::string Expr::text() const {
  std::vector<std::string> Summands;
  for (const Term &Each : Terms) {
    std::string Sum;
    for (unsigned Name = 0; Name < NumVariables; ++Name)
      if (long Factor = Each.Factors[Name])
        Sum +=
            (Factor == 1 ? "" : std::to_string(Factor)) + Names[Name] + " + ";
    Sum += std::to_string(Each.Constant);
    Summands.push_back(Each.Rounding == Term::Plain
                           ? Sum
                           : formatv(Each.Rounding == Term::Floor
                                         ? "{0}*floor(({1})/{2})"
                                         : "{0}*(({1}) mod {2})",
                                     Each.Scale, Sum, Each.Divisor)
                                 .str());
  }
  return join(Summands, " + ");
}

static std::string list(ArrayRef<Expr> Items) {
  return join(map_range(Items, [](const Expr &Item) { return Item.text(); }),
              ", ");
}

std::string RandomProgram::toJSCoP(const std::string &StatementPrefix) const {
  std::string Parameters =
      "[" + join(Names, Names + Sizes.size(), ", ") + "] -> ";
  std::string Context = "true";
  for (auto [Name, Range] : enumerate(Sizes))
    Context += formatv(" and {0} <= {1} <= {2}", Range.first, Names[Name],
                       Range.second);

  json::Array Dimensions, List;
  for (auto [Dim, Size] : enumerate(Shape))
    Dimensions.push_back(IsOpen && Dim == 0 ? "*" : Size.text());
  json::Object Array{{"name", "A"}, {"sizes", std::move(Dimensions)}};
  if (IsFresh)
    Array["allocation"] = "heap";

  for (auto [Index, Stmt] : enumerate(Statements)) {
    std::string Name = StatementPrefix + std::to_string(Index) +
                       (Stmt.IsRegion ? "__TO__x" : "");
    std::string Start =
        formatv("{0}{{ {1}[{2}]", Parameters, Name,
                join(Names + I, Names + I + Stmt.Begin.size(), ", "));
    std::string Domain = "true";
    for (size_t Loop = 0; Loop < Stmt.Begin.size(); ++Loop)
      Domain += " and " + Stmt.Begin[Loop].text() + " <= " + Names[I + Loop] +
                " < " + Stmt.End[Loop].text();
    for (const Expr &Guard : Stmt.Guards)
      Domain += " and " + Guard.text() + " >= 0";
    json::Array Accesses;
    for (const RandomAccess &Acc : Stmt.Accesses) {
      std::string Element = list(Acc.Subscripts) + "]";
      if (Acc.Width > 1)
        Element = formatv("{0}{1}o] : {2} <= o < {2} + {3}",
                          list(ArrayRef(Acc.Subscripts).drop_back()),
                          Shape.size() > 1 ? ", " : "",
                          Acc.Subscripts.back().text(), Acc.Width);
      Accesses.push_back(json::Object{
          {"kind", Acc.Kind},
          {"relation", (Twine(Start) + " -> A[" + Element + " }").str()}});
    }
    List.push_back(
        json::Object{{"name", Name},
                     {"domain", (Twine(Start) + " : " + Domain + " }").str()},
                     {"schedule", Start + " -> [" + list(Stmt.Time) + "] }"},
                     {"accesses", std::move(Accesses)}});
  }
  return formatv("{0:1}", json::Value(json::Object{
                              {"context", Parameters + "{ : " + Context + " }"},
                              {"arrays", json::Array{std::move(Array)}},
                              {"statements", std::move(List)}}));
}

namespace {
class Generator {
public:
  explicit Generator(uint64_t Seed) : Roll(Seed) {}

  RandomProgram run() {
    for (long Left = Roll.between(0, 2); Left > 0; --Left) {
      long Least = Roll.between(-1, 4);
      Program.Sizes.emplace_back(
          Least,
          std::max(Least, 0L) + Roll.between(1, Program.Sizes.empty() ? 7 : 3));
    }
    for (long Left = Roll.between(1, 2); Left > 0; --Left)
      Program.Shape.push_back(Roll.oneIn(2) ? Expr(Roll.between(1, 12))
                                            : size() * Roll.between(1, 2) +
                                                  Roll.between(0, 2));
    Program.IsOpen = Roll.oneIn(8);
    Program.IsFresh = Roll.oneIn(2);

    for (long Passes = Roll.oneIn(2) ? 1 : Roll.between(2, 3); Passes > 0;
         --Passes)
      addPass();
    std::vector<RandomStatement> &All = Program.Statements;
    for (long Faults = Roll.between(0, 2); Faults > 0; --Faults)
      perturb(All[Roll.between(0, All.size() - 1)]);
    if (All.size() > 1 && Roll.oneIn(5))
      All.erase(All.begin() + Roll.between(0, All.size() - 1));
    return Program;
  }

private:
  Expr size() {
    return Program.Sizes.empty()
               ? Expr(Roll.between(1, 6))
               : Expr(Variable(Roll.between(0, Program.Sizes.size() - 1)));
  }

  Expr linear(size_t Depth) {
    Expr Sum = Roll.between(-4, 4);
    for (size_t Loop = 0; Loop < Depth; ++Loop)
      Sum = Sum + Expr(Variable(I + Loop), Roll.between(-2, 2));
    return Roll.oneIn(3) ? Sum + size() * Roll.between(-1, 1) : Sum;
  }

  Expr condition(size_t Depth) {
    switch (Roll.between(0, 4)) {
    case 0:
      return linear(Depth).mod(Roll.between(2, 4)) - Roll.between(1, 2);
    case 1:
      return linear(Depth).floorDiv(Roll.between(2, 4)) * 2 + linear(Depth);
    case 2:
      return linear(Depth);
    default:
      return Depth == 0 ? linear(0)
                        : Expr(Variable(I + Roll.between(0, Depth - 1))) -
                              Roll.between(0, 8);
    }
  }

  /// Adds statements that cover the array together, in one of several ways.
  void addPass() {
    size_t Rank = Program.Shape.size(), First = Program.Statements.size();
    RandomStatement Whole{std::vector<Expr>(Rank), Program.Shape};
    Whole.Accesses = {{"write"}};
    for (size_t Dim = 0; Dim < Rank; ++Dim)
      Whole.Accesses[0].Subscripts.emplace_back(Variable(I + Dim));
    switch (Roll.between(0, 5)) {
    case 0:
      addLanes(Whole);
      break;
    case 1:
      addTiles(Whole);
      break;
    case 2:
      Rank == 1 ? addFlatTiles(Whole) : addTiles(Whole);
      break;
    case 3:
      addScattered();
      break;
    default:
      addCases(Whole, Roll.between(0, 4));
    }

    long Use = Roll.between(0, 7), Clock = Roll.between(0, 5),
         Phase = Roll.between(0, 2);
    for (auto [Index, Stmt] :
         enumerate(drop_begin(Program.Statements, First))) {
      RandomAccess Read = Stmt.Accesses[0];
      Read.Kind = "read";
      Read.Subscripts.back() = Read.Subscripts.back() + (Use == 2 ? -1 : 0);
      if (Use == 0)
        Stmt.Accesses.clear();
      if (Use <= 2)
        Stmt.Accesses.push_back(Read);
      auto Counter = [&, Depth = Stmt.Begin.size()](size_t Loop) {
        return Loop < Depth ? Expr(Variable(I + Loop)) : Expr();
      };
      long Own = First + Index;
      Stmt.Time =
          Clock == 0 ? std::vector<Expr>{Phase, Counter(0), Own, Counter(1)}
          : Clock == 1
              ? std::vector<Expr>{Phase, Counter(0) * -1, Counter(1), Own}
          : Clock == 2 ? std::vector<Expr>{Phase, Counter(1), 0, 0}
                       : std::vector<Expr>{Own, Counter(0), Counter(1), 0};
    }
  }

  void addCases(const RandomStatement &Stmt, long Depth) {
    if (Depth == 0 || Roll.oneIn(6))
      return Program.Statements.push_back(Stmt);
    Expr Test = condition(Stmt.Begin.size());
    for (const Expr &Side : {Test, Expr(-1) - Test}) {
      RandomStatement Case = Stmt;
      Case.Guards.push_back(Side);
      addCases(Case, Depth - 1);
    }
  }

  /// The last loop, unrolled, with or without its remainder.
  void addLanes(const RandomStatement &Whole) {
    long Lanes = Roll.between(2, 10);
    size_t Last = Whole.Begin.size() - 1;
    for (long Lane = 0; Lane < Lanes; ++Lane) {
      RandomStatement &Stmt = Program.Statements.emplace_back(Whole);
      Stmt.End[Last] = Whole.End[Last].floorDiv(Lanes);
      Stmt.Accesses[0].Subscripts[Last] =
          Expr(Variable(I + Last), Lanes) + Lane;
    }
    if (!Roll.oneIn(3))
      Program.Statements.emplace_back(Whole).Begin[Last] =
          Whole.End[Last].floorDiv(Lanes) * Lanes;
  }

  /// Tiles along a direction that may be skewed, at offsets that may be sizes.
  void addTiles(const RandomStatement &Whole) {
    Expr Along = Expr(I) + (Whole.Begin.size() > 1 ? Expr(J, Roll.between(0, 1))
                                                   : Expr());
    Expr Step = Roll.oneIn(3) ? size() : Expr(Roll.between(1, 4));
    long Halo = Roll.oneIn(4);
    for (long Tile = 0, Tiles = Roll.between(2, 14); Tile < Tiles; ++Tile)
      Program.Statements.emplace_back(Whole).Guards = {
          Along - Step * Tile, Step * (Tile + 1) + Halo - 1 - Along};
  }

  /// Rectangles of a matrix that is stored flat.
  void addFlatTiles(RandomStatement Stmt) {
    long Rows = Roll.between(1, 3), Columns = Roll.between(1, 3),
         Across = Roll.between(1, 3);
    Stmt.Accesses[0].Subscripts = {Expr(I, Across * Columns) + Expr(J)};
    Stmt.Guards = {Program.Shape[0] - 1 - Stmt.Accesses[0].Subscripts[0]};
    for (long Tile = 0; Tile < 4 * Across; ++Tile) {
      Stmt.Begin = {Tile / Across * Rows, Tile % Across * Columns};
      Stmt.End = {Stmt.Begin[0] + Rows, Stmt.Begin[1] + Columns};
      Program.Statements.push_back(Stmt);
    }
  }

  /// One arbitrary statement, repeated with other constants.
  void addScattered() {
    size_t Depth = Roll.between(0, 2);
    RandomStatement Stmt{std::vector<Expr>(Depth)};
    for (size_t Loop = 0; Loop < Depth; ++Loop)
      Stmt.End.push_back(Roll.oneIn(2) ? size() : Expr(Roll.between(1, 4)));
    Stmt.Accesses = {{Roll.oneIn(2) ? "must_write" : "write",
                      {},
                      Roll.oneIn(5) ? Roll.between(2, 3) : 1}};
    for (size_t Dim = 0; Dim < Program.Shape.size(); ++Dim)
      Stmt.Accesses[0].Subscripts.push_back(
          Roll.oneIn(3)   ? linear(Depth).mod(Roll.between(2, 7))
          : Roll.oneIn(4) ? linear(Depth).floorDiv(Roll.between(2, 3))
                          : linear(Depth));
    for (long Copies = Roll.between(1, 8); Copies > 0; --Copies) {
      Program.Statements.push_back(Stmt);
      for (Expr &Subscript : Stmt.Accesses[0].Subscripts)
        Subscript.Terms.back().Constant = Roll.between(-1, 8);
    }
  }

  void perturb(RandomStatement &Stmt) {
    RandomAccess &Acc = Stmt.Accesses[0];
    long Nudge = Roll.oneIn(2) ? 1 : -1;
    switch (Roll.between(0, 7)) {
    case 0:
      Acc.Kind = "may_write";
      break;
    case 1:
      Stmt.IsRegion = true;
      break;
    case 2:
      Stmt.Guards.push_back(condition(Stmt.Begin.size()));
      break;
    case 3:
      Acc.Subscripts.back() = Acc.Subscripts.back() + Nudge;
      break;
    case 4:
      Stmt.Accesses.push_back(RandomAccess(Acc));
      break;
    default:
      if (!Stmt.End.empty())
        Stmt.End.back() = Stmt.End.back() + Nudge;
    }
  }

  Dice Roll;
  RandomProgram Program;
};
} // namespace

RandomProgram polycover::test::randomProgram(uint64_t Seed) {
  return Generator(Seed).run();
}
