//===- Matmul.cpp - Recognises matrix products ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A product's instances can be named (i, j, k) so that it updates C[i, j] and
// reads A[i, k] and B[k, j]. The names are taken from the subscripts of C and
// of one choice of A; the model of each operand follows from them, and is
// compared with its relation within the statement's domain. So the loops may
// come in any order, run backwards or be tiled.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

/// { Instance[] -> [subscript] }
static isl::map subscript(const isl::map &Elements, unsigned Dim) {
  return Elements.project_out(isl::dim::out, 1 - Dim, 1);
}

/// Whether \p Index, { Instance[] -> [index] }, takes several values while
/// \p One and \p Other stay the same.
static bool variesFreely(const isl::map &Index, const isl::map &One,
                         const isl::map &Other) {
  return One.flat_range_product(Other)
      .reverse()
      .apply_range(Index)
      .is_single_valued()
      .is_false();
}

std::optional<Matmul>
polycover::matchMatmul(const ProductCandidate &Candidate) {
  using Operand = ProductCandidate::Operand;
  auto Result = find_if(Candidate.Operands, [](const Operand &Each) {
    return Each.Kind == AccessKind::Write;
  });
  if (Result == Candidate.Operands.end() ||
      numDims(Result->Elements, isl::dim::out) != 2)
    return std::nullopt;

  // { Instance[] -> Element[] }. After DeLICM, several accesses may each serve
  // a part of the domain.
  isl::map Written = isl::map::empty(Result->Elements.get_space()),
           Read = Written;
  SmallVector<Operand, 2> Factors;
  for (Operand Each : Candidate.Operands) {
    Each.Elements = Each.Elements.intersect_domain(Candidate.Domain);
    bool IsMatrix = numDims(Each.Elements, isl::dim::out) == 2;
    if (Each.Array == Result->Array && IsMatrix) {
      isl::map &All = Each.Kind == AccessKind::Write ? Written : Read;
      All = All.unite(Each.Elements);
    } else if (Each.Kind == AccessKind::Write) {
      return std::nullopt;
    } else if (isl::manage(isl_set_is_singleton(Each.Elements.range().get()))
                   .is_true()) {
      continue; // A scale factor.
    } else if (!IsMatrix) {
      return std::nullopt;
    } else if (none_of(Factors, [&](const Operand &Known) {
                 return Known.Array == Each.Array &&
                        Known.Elements.is_equal(Each.Elements).is_true();
               })) {
      Factors.push_back(std::move(Each));
    }
  }
  auto IsFunctionOnDomain = [&](const isl::map &Elements) {
    return Elements.is_single_valued().is_true() &&
           Candidate.Domain.is_subset(Elements.domain()).is_true();
  };
  if (Factors.size() != 2 || !IsFunctionOnDomain(Written) ||
      !Read.is_equal(Written).is_true())
    return std::nullopt;

  isl::map I = subscript(Written, 0), J = subscript(Written, 1);
  for (unsigned Left : {0, 1}) {
    const Operand &A = Factors[Left], &B = Factors[1 - Left];
    isl::map K = subscript(A.Elements, 1);
    if (IsFunctionOnDomain(K) &&
        A.Elements.is_equal(I.flat_range_product(K)).is_true() &&
        B.Elements.is_equal(K.flat_range_product(J)).is_true() &&
        variesFreely(I, J, K) && variesFreely(J, I, K) && variesFreely(K, I, J))
      return Matmul{Candidate.Statement, Result->Array, A.Array, B.Array,
                    Candidate.Loc};
  }
  return std::nullopt;
}
