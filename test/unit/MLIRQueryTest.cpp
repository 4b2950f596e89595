//===- MLIRQueryTest.cpp - The library call for compiler passes -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "polycover/MLIR/Query.h"
#include "gtest/gtest.h"

using namespace polycover;
using Strings = std::vector<std::string>;

/// Asks whether the operations marked `writer` cover the result of the one
/// marked `asked`, in a function of `%n`, `%v` and `%data` with \p Body.
static WriteCheck ask(const std::string &Body, QueryOptions Options = {}) {
  mlir::DialectRegistry Registry;
  mlir::registerAllDialects(Registry);
  mlir::MLIRContext Context(Registry, mlir::MLIRContext::Threading::DISABLED);
  auto Module = mlir::parseSourceString<mlir::ModuleOp>(R"(
    !line = memref<?xf32>
    !part = memref<?xf32, strided<[1], offset: ?>>
    func.func private @helper(%to: !line, %v: f32) {
      linalg.fill ins(%v : f32) outs(%to : !line)
      return
    }
    func.func @f(%n: index loc("n"), %v: f32, %data: memref<?xindex>) {
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
    )" + Body + "\nreturn }",
                                                        &Context);
  if (!Module) {
    ADD_FAILURE() << "the function does not parse";
    return {};
  }
  mlir::Value Asked;
  llvm::SmallVector<mlir::Operation *> Writers;
  Module->walk([&](mlir::Operation *Op) {
    if (Op->hasAttr("asked"))
      Asked = Op->getResult(0);
    if (Op->hasAttr("writer"))
      Writers.push_back(Op);
  });
  return checkWrites(Asked, Writers, Options);
}

/// Fills `%out` up to \p End, and from \p Start on; both are over `n`.
static std::string halves(const std::string &End, const std::string &Start) {
  return R"(
    %out = memref.alloc(%n) {asked} : !line
    %end = affine.apply affine_map<()[n] -> ()" +
         End + R"()>()[%n]
    %start = affine.apply affine_map<()[n] -> ()" +
         Start + R"()>()[%n]
    %rest = arith.subi %n, %start : index
    %a = memref.subview %out[%c0] [%end] [1] : !line to !part
    %b = memref.subview %out[%start] [%rest] [1] : !line to !part
    linalg.fill ins(%v : f32) outs(%out : !line)
    linalg.fill {writer} ins(%v : f32) outs(%a : !part)
    linalg.fill {writer} ins(%v : f32) outs(%b : !part))";
}

TEST(MLIRQuery, ProvesTwoHalves) {
  WriteCheck Check = ask(halves("n floordiv 2", "n floordiv 2"));
  EXPECT_TRUE(Check.Covers.isProved());
  EXPECT_TRUE(Check.Disjoint.isProved());
}

TEST(MLIRQuery, RefutesCoverageWithTheSmallestWitness) {
  WriteCheck Check = ask(halves("n floordiv 2", "n ceildiv 2"));
  ASSERT_EQ(Check.Covers.Status, Answer::Refuted);
  ASSERT_EQ(Check.Covers.Example.Parameters.size(), 1U);
  EXPECT_EQ(Check.Covers.Example.Parameters[0].Name, "n");
  EXPECT_EQ(Check.Covers.Example.Parameters[0].Value, "1");
  EXPECT_EQ(Check.Covers.Example.Element, Strings{"0"});
  EXPECT_TRUE(Check.Disjoint.isProved());
}

TEST(MLIRQuery, RefutesDisjointness) {
  WriteCheck Check = ask(halves("n ceildiv 2", "n floordiv 2"));
  EXPECT_TRUE(Check.Covers.isProved());
  EXPECT_EQ(Check.Disjoint.Status, Answer::Refuted);
  EXPECT_EQ(Check.Disjoint.Example.Element, Strings{"0"});
}

TEST(MLIRQuery, JudgesAViewInEachIteration) {
  auto Tiles = [](const std::string &Count) {
    return ask(R"(
      %out = memref.alloc() : memref<16xf32>
      affine.for %i = 0 to 16 step 4 {
        %tile = memref.subview %out[%i] [%c4] [1] {asked}
            : memref<16xf32> to !part
        affine.for %j = 0 to )" +
               Count + R"( {
          affine.store %v, %out[%i + %j] : memref<16xf32>
        } {writer}
      })");
  };
  EXPECT_TRUE(Tiles("4").Covers.isProved());
  EXPECT_EQ(Tiles("3").Covers.Example.Element, Strings{"3"});
}

TEST(MLIRQuery, CountsAReductionAsOneWrite) {
  std::string Start = R"(
    %in = memref.alloc() : memref<4x4xf32>
    %out = memref.alloc() {asked} : memref<4x4xf32>)";
  std::string Product = R"(
    linalg.matmul {writer} ins(%in, %in : memref<4x4xf32>, memref<4x4xf32>)
        outs(%out : memref<4x4xf32>))";
  EXPECT_TRUE(ask(Start + Product).Disjoint.isProved());
  EXPECT_EQ(ask(Start + Product + Product).Disjoint.Status, Answer::Refuted);
}

TEST(MLIRQuery, LeavesSubscriptsFromDataUndecided) {
  WriteCheck Check = ask(R"(
    %out = memref.alloc(%n) {asked} : !line
    affine.for %i = 0 to %n {
      %j = affine.load %data[%i] : memref<?xindex> loc("j")
      memref.store %v, %out[%j] {writer} : !line
    })");
  for (const Answer &Each : {Check.Covers, Check.Disjoint}) {
    EXPECT_EQ(Each.Status, Answer::Undecided);
    EXPECT_NE(Each.Reason.find("'j'"), std::string::npos) << Each.Reason;
  }
}

TEST(MLIRQuery, FollowsCallsOnlyWhenAsked) {
  std::string Body = R"(
    %out = memref.alloc(%n) {asked} : !line
    call @helper(%out, %v) {writer} : (!line, f32) -> ())";
  EXPECT_EQ(ask(Body).Covers.Status, Answer::Undecided);
  EXPECT_TRUE(ask(Body, {/*FollowCalls=*/true}).Covers.isProved());
}

TEST(MLIRQuery, RefusesATensor) {
  WriteCheck Check = ask("%out = tensor.empty() {asked} : tensor<4xf32>");
  EXPECT_EQ(Check.Covers.Status, Answer::Undecided);
  EXPECT_EQ(Check.Covers.Reason,
            "the value is not a ranked memref in a function");
}
