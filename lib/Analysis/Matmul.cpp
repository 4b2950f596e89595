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

namespace {
/// Compares relations within one statement's domain. Most are equal as they
/// stand, which is far cheaper to see.
class Matcher {
public:
  explicit Matcher(const isl::set &Domain) : Domain(Domain) {}

  bool same(const isl::map &Left, const isl::map &Right) const {
    return isl_map_plain_is_equal(Left.get(), Right.get()) == isl_bool_true ||
           Left.intersect_domain(Domain)
               .is_equal(Right.intersect_domain(Domain))
               .is_true();
  }

  /// Whether each instance has exactly one element.
  bool isFunction(const isl::map &Elements) const {
    return (isl_map_plain_is_single_valued(Elements.get()) == isl_bool_true ||
            Elements.intersect_domain(Domain).is_single_valued().is_true()) &&
           Domain.is_subset(Elements.domain()).is_true();
  }

  bool isInvariant(const isl::map &Elements) const {
    return isl_set_is_singleton(Domain.apply(Elements).get()) == isl_bool_true;
  }

  /// Whether no one of \p Indices, { Instance[] -> [i, j, k] }, is tied to the
  /// others or to a constant.
  bool areFree(const isl::map &Indices) const {
    isl::basic_set Hull = isl::manage(isl_basic_set_remove_divs(
        Domain.apply(Indices).affine_hull().release()));
    return isl_basic_set_involves_dims(Hull.get(), isl_dim_set, 0, 3) ==
               isl_bool_false &&
           isInhabited(Hull);
  }

private:
  const isl::set &Domain;
};
} // namespace

std::optional<Matmul>
polycover::matchMatmul(const ProductCandidate &Candidate) {
  using Operand = ProductCandidate::Operand;
  auto IsMatrix = [](const Operand &Each) {
    return numDims(Each.Elements, isl::dim::out) == 2;
  };
  auto Result = find_if(Candidate.Operands, [](const Operand &Each) {
    return Each.Kind == AccessKind::Write;
  });
  if (Result == Candidate.Operands.end() || !IsMatrix(*Result))
    return std::nullopt;

  // { Instance[] -> Element[] }. After DeLICM, several accesses may each serve
  // a part of the domain.
  Matcher Match(Candidate.Domain);
  isl::map Written = isl::map::empty(Result->Elements.get_space()),
           Read = Written;
  SmallVector<Operand, 2> Factors;
  for (const Operand &Each : Candidate.Operands) {
    if (Each.Array == Result->Array && IsMatrix(Each)) {
      isl::map &All = Each.Kind == AccessKind::Write ? Written : Read;
      All = All.unite(Each.Elements);
    } else if (Each.Kind == AccessKind::Write) {
      return std::nullopt;
    } else if (none_of(Factors, [&](const Operand &Known) {
                 return Known.Array == Each.Array &&
                        Match.same(Known.Elements, Each.Elements);
               })) {
      Factors.push_back(Each);
    }
  }
  // Any further factors have to be scalars.
  if (Factors.size() > 2)
    erase_if(Factors, [&](const Operand &Each) {
      return Match.isInvariant(Each.Elements);
    });
  if (Factors.size() != 2 || !all_of(Factors, IsMatrix) ||
      !Match.same(Read, Written) || !Match.isFunction(Written))
    return std::nullopt;

  isl::map I = subscript(Written, 0), J = subscript(Written, 1);
  for (unsigned Left : {0, 1}) {
    const Operand &A = Factors[Left], &B = Factors[1 - Left];
    isl::map K = subscript(A.Elements, 1);
    if (Match.same(A.Elements, I.flat_range_product(K)) &&
        Match.same(B.Elements, K.flat_range_product(J)) &&
        Match.isFunction(K) && Match.areFree(Written.flat_range_product(K)))
      return Matmul{Candidate.Statement, Result->Array, A.Array, B.Array,
                    Candidate.Loc};
  }
  return std::nullopt;
}
