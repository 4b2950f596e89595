//===- ModelBuilder.h - Models from a few strings -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TEST_UNIT_MODELBUILDER_H
#define POLYCOVER_TEST_UNIT_MODELBUILDER_H

#include "Checking.h"

namespace polycover::test {

/// A test with one array, A, whose relations may use the sizes n and m.
class ArrayTest : public testing::Test {
protected:
  static constexpr const char *Sizes = "[n, m, u] -> ";

  isl::set set(const std::string &Text) const {
    return isl::set(Ctx, Sizes + ("{ " + Text + " }"));
  }
  isl::map map(const std::string &Text) const {
    return isl::map(Ctx, Sizes + ("{ " + Text + " }"));
  }
  isl::pw_aff function(const std::string &Text) const {
    return isl::pw_aff(Ctx, Sizes + ("{ " + Text + " }"));
  }

  /// Starts a fresh array that is handed on. A size of `*` is not known.
  void declare(const std::vector<std::string> &Shape,
               const std::string &Valid = "true") {
    Arr = Array{"A"};
    Arr.IsFresh = true;
    Arr.ValidSizes = set(": " + Valid);
    for (const std::string &Size : Shape)
      Arr.Shape.push_back(Size == "*" ? isl::pw_aff()
                                      : function("[(" + Size + ")]"));
    Arr.HandedOn = isl::set::universe(isl::space(Ctx, 0, Shape.size()));
  }

  /// An access by a statement in a loop nest of its own, unless \p Position
  /// puts it into another's.
  Access make(AccessKind Kind, const std::string &Cells,
              const llvm::SmallVector<int64_t, 4> &Position = {},
              LoopKind Loops = LoopKind::Sequential) {
    isl::map Relation = map(Cells);
    auto Stmt = std::make_shared<Statement>(
        Statement{"S" + std::to_string(Statements)});
    Stmt->Loops.assign(numDims(Relation, isl::dim::in), Loops);
    Stmt->Position = Position;
    if (Position.empty())
      Stmt->Position = {Statements};
    Stmt->Position.resize(Stmt->Loops.size() + 1);
    ++Statements;
    return {Kind, Certainty::Must, Stmt, Relation};
  }

  template <typename... Types>
  Access &write(const std::string &Cells,
                const llvm::SmallVector<int64_t, 4> &Position = {},
                Types... More) {
    return Arr.Accesses.emplace_back(
        make(AccessKind::Write, Cells, Position, More...));
  }
  template <typename... Types>
  Access &read(const std::string &Cells,
               const llvm::SmallVector<int64_t, 4> &Position = {},
               Types... More) {
    return Arr.Accesses.emplace_back(
        make(AccessKind::Read, Cells, Position, More...));
  }

  ArrayResult check() { return checkAll({Arr}).front(); }
  std::vector<ArrayResult> checkAll(std::vector<Array> Arrays) {
    UserSizes Given = llvm::cantFail(UserSizes::parse(Ctx, Options.Sizes));
    return llvm::cantFail(
               checkUnit({"test", "test", std::move(Arrays)}, Given, Options))
        .Arrays;
  }

  using Kinds = std::vector<FindingKind>;

  IslContext Ctx;
  Array Arr;
  CheckOptions Options = withSets();
  int64_t Statements = 0;
};

/// Such as `n=1 m=0 u=0 [0]`.
inline std::string describe(const Witness &Example) {
  std::string Text;
  for (const Witness::Parameter &Size : Example.Parameters)
    Text += Size.Name + "=" + Size.Value + " ";
  for (const std::string &Subscript : Example.Element)
    Text += "[" + Subscript + "]";
  return Text;
}

} // namespace polycover::test

#endif // POLYCOVER_TEST_UNIT_MODELBUILDER_H
