//===- ScopImporter.cpp - A SCoP to the model -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Polly's relations are exact only at the sizes at which its assumptions hold.
// At all others, the model says that anything may be read and written.
//
//===----------------------------------------------------------------------===//

#include "ScopImporter.h"
#include "Products.h"
#include "Rejected.h"
#include "ScopShape.h"
#include "Surroundings.h"
#include "polly/Simplify.h"
#include "polly/Support/ISLTools.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;
using namespace polycover;
using polly::MemoryAccess;
using polly::ScopArrayInfo;
using polly::ScopStmt;

namespace {
/// An access whose latest relation leads to an array.
struct TimedAccess {
  MemoryAccess *Source;
  std::shared_ptr<const Statement> Stmt;
  isl::map Elements; ///< { Instance[] -> Element[] }, in Polly's shape
};

struct ScopArray {
  const ScopArrayInfo *Info;
  std::optional<Storage> Declared;
  std::string Name;
  Shape Seen;
  DeclaredShape Shaped;
};

class ScopImporter {
public:
  ScopImporter(polly::Scop &S, AAResults &Aliases, uint64_t Operations)
      : S(S), Aliases(Aliases), Operations(Operations), Sizes(S) {}

  Unit run(const UserSizes &Given);

private:
  void collectArrays(const UserSizes &Given);
  void collectAccesses();
  void settleSizes(const EntrySizes &Entry);
  Array importArray(const ScopArray &From);
  std::string addAccesses(const ScopArray &From, Array &To);
  void addAliasedReads(const ScopArray &From, Array &To);
  void addUntrustedSizes(const ScopArray &From, Array &To);

  polly::Scop &S;
  AAResults &Aliases;
  uint64_t Operations;
  ScopSizes Sizes;
  std::vector<ScopArray> Arrays;
  std::vector<TimedAccess> Accesses;
  unsigned TimeDimensions = 1;
  isl::set Valid, Certain, Trusted; ///< { : }
  std::string Obstacle;
  OperandMap Operands;
};
} // namespace

void ScopImporter::collectArrays(const UserSizes &Given) {
  for (const ScopArrayInfo *Info : S.arrays()) {
    if (!Info->isArrayKind() || Info->getNumberOfDimensions() == 0)
      continue;
    // An array that a JSCoP file adds has no pointer.
    const Value *Root = Info->getBasePtr();
    std::optional<Storage> Declared =
        Root ? describeStorage(*Root) : std::nullopt;
    if (Declared && (!Declared->IsArray || Declared->IsFlexibleStruct))
      continue;
    std::string Name = Declared ? Declared->Name
                       : Root   ? sourceName(*Root)
                                : Info->getName();
    Shape Seen = pollyShape(*Info, Sizes);
    Arrays.push_back(
        {Info, Declared, Name, Seen,
         declaredShape(Declared, Given.extentOf(Name), Seen, S, Sizes)});
  }
}

/// Scalars are read first and written last, also when they map to arrays.
static SmallVector<MemoryAccess *, 32> inExecutionOrder(ScopStmt &Stmt) {
  SmallVector<MemoryAccess *, 32> Ordered = polly::getAccessesInOrder(Stmt);
  if (!Stmt.isRegionStmt())
    return Ordered;
  DenseMap<const Instruction *, int64_t> Rank;
  for (const BasicBlock *Block :
       ReversePostOrderTraversal<BasicBlock *>(Stmt.getEntryBlock()))
    if (Stmt.getRegion()->contains(Block))
      for (const Instruction &I : *Block)
        Rank.try_emplace(&I, Rank.size() + 1);
  auto RankOf = [&](const MemoryAccess *Acc) {
    if (Acc->isOriginalArrayKind())
      return Rank.lookup(Acc->getAccessInstruction());
    return Acc->isRead() ? 0 : std::numeric_limits<int64_t>::max();
  };
  stable_sort(Ordered, [&](const MemoryAccess *A, const MemoryAccess *B) {
    return RankOf(A) < RankOf(B);
  });
  return Ordered;
}

void ScopImporter::collectAccesses() {
  DenseMap<const void *, isl::map> Schedules;
  for (const isl::map &Schedule : S.getSchedule().get_map_list())
    Schedules[Schedule.get_tuple_id(isl::dim::in).get_user()] = Schedule;

  for (ScopStmt &Stmt : S) {
    if (isEmpty(Stmt.getDomain()))
      continue;
    isl::map Schedule = Sizes.translate(Schedules.lookup(&Stmt));
    unsigned Step = numDims(Schedule, isl::dim::out);
    TimeDimensions = Step + 1;
    // Each access is a statement of its own, since a read can follow a write.
    Schedule = Schedule.add_dims(isl::dim::out, 1);
    for (auto [Position, Acc] : enumerate(inExecutionOrder(Stmt))) {
      if (!Acc->isLatestArrayKind())
        continue;
      auto Own = std::make_shared<Statement>();
      Own->Name = Stmt.getBaseName();
      if (const Instruction *I = Acc->getAccessInstruction())
        Own->Loc = locationOf(*I);
      Own->Schedule = Schedule.fix_si(isl::dim::out, Step, Position);
      isl::map Latest = Acc->getLatestAccessRelation();
      Accesses.push_back(
          {Acc, Own,
           Sizes.translate(Latest.intersect_domain(Stmt.getDomain()))});
    }
  }
}

void ScopImporter::settleSizes(const EntrySizes &Entry) {
  Trusted = Sizes.trusted();
  if (Trusted.is_null()) {
    Obstacle = "Polly's assumptions about the SCoP are too complex to follow";
    return;
  }
  Valid = Sizes.inProgramTerms(
      Sizes.translate(S.getContext()).intersect(Entry.Possible));
  for (const ScopArray &Each : Arrays)
    Valid = Valid.intersect(Each.Shaped.WellTyped);
  Certain = Valid.intersect(Entry.Certain).intersect(Trusted);
}

/// Why \p Acc is not certain; empty if it is.
static std::string doubtAbout(MemoryAccess &Acc, uint64_t ElementSize) {
  const ScopStmt &Stmt = *Acc.getStatement();
  std::string Subject = "'" + std::string(Stmt.getBaseName()) + "' " +
                        (Acc.isRead() ? "reads" : "writes") + " it ";
  if (!Acc.isAffine() && !Acc.hasNewAccessRelation())
    return Subject + "at a place that is not affine";
  const Instruction *I = Acc.getAccessInstruction();
  if (Acc.isRead() && !Acc.isOriginalArrayKind())
    return Subject + "in place of a scalar";
  if (Acc.isMayWrite() || (Acc.isRead() && Stmt.isRegionStmt() &&
                           I->getParent() != Stmt.getEntryBlock()))
    return Subject + "under a condition that is not affine";
  if (!Acc.isOriginalArrayKind())
    return "";
  if (isa<CallBase>(I) && !isa<MemIntrinsic>(I))
    return Subject + "through a call";
  // Polly counts the padding that follows a value, as in <3 x float>.
  const DataLayout &Layout = I->getDataLayout();
  uint64_t Counted = Layout.getTypeAllocSize(Acc.getElementType());
  if (Counted != Layout.getTypeStoreSize(Acc.getElementType()) &&
      Counted != ElementSize)
    return Subject + "with a type that has padding";
  return "";
}

static isl::set paddingOf(const ScopArray &From, isl::ctx Ctx) {
  if (!From.Declared ||
      From.Declared->ElementSize != From.Shaped.Form.ElementSize)
    return {};
  return rangesAsSet(Ctx, From.Declared->Padding);
}

/// \returns the obstacle, if there is one.
std::string ScopImporter::addAccesses(const ScopArray &From, Array &To) {
  const Shape &Form = From.Shaped.Form;
  unsigned Rank = Form.Sizes.size();
  isl::map ToBytes = reshape(From.Seen, Form, Valid.intersect(Trusted));
  if (ToBytes.is_null())
    return "the dimensions that Polly finds in its subscripts are not those "
           "of its extent";
  if (From.Seen.ElementSize % Form.ElementSize != 0)
    To.Bytes = ByteLayout{Form.ElementSize, paddingOf(From, S.getIslCtx())};
  isl::map ToElements = ToBytes.project_out(isl::dim::out, Rank, 1);

  for (const TimedAccess &Each : Accesses) {
    MemoryAccess &Source = *Each.Source;
    if (Source.getLatestScopArrayInfo() != From.Info)
      continue;
    if (numDims(Each.Elements, isl::dim::out) != From.Seen.Sizes.size())
      return "a relation in '" + Each.Stmt->Name +
             "' has another number of dimensions than the array";
    if (!hasSoundSubscripts(Source))
      return "the subscripts that Polly recovers in '" + Each.Stmt->Name +
             "' may not give the address";

    Access Acc;
    Acc.Kind = Source.isRead() ? AccessKind::Read : AccessKind::Write;
    Acc.Stmt = Each.Stmt;
    Acc.Doubt = doubtAbout(Source, Form.ElementSize);
    Acc.Sure = Acc.Doubt.empty() ? Certainty::Must : Certainty::May;
    Acc.IsFill = isa_and_present<MemSetInst>(Source.getAccessInstruction());
    auto Into = [&](const isl::map &Cells) {
      return coalesced(Each.Elements.apply_range(Cells).detect_equalities());
    };
    isl::map Cells = Into(To.Bytes ? ToBytes : ToElements);
    if (!Valid.is_subset(Trusted).is_true())
      Cells = Cells.intersect_params(Trusted.gist(Valid));
    Acc.Cells = Cells;
    if (Acc.Sure == Certainty::Must ||
        (!Source.isOriginalArrayKind() && Source.isRead()))
      Operands[&Source] = {To.Name, Acc.Kind, Into(ToElements)};
    To.Accesses.push_back(std::move(Acc));
  }
  return "";
}

/// { Instance[] -> Cell[] }: every cell of \p To, from each of \p Instances.
static isl::map anyCell(const isl::set &Instances, const Array &To) {
  return isl::map::from_domain(Instances).add_dims(
      isl::dim::out, To.Shape.size() + To.Bytes.has_value());
}

void ScopImporter::addAliasedReads(const ScopArray &From, Array &To) {
  const Value *Root = From.Info->getBasePtr();
  if (!Root || none_of(To.Accesses, std::mem_fn(&Access::isWrite)))
    return;
  for (const TimedAccess &Each : Accesses) {
    const Value *Other = Each.Source->getLatestScopArrayInfo()->getBasePtr();
    if (Each.Source->isRead() && Other && Other != Root &&
        !Aliases.isNoAlias(Root, Other)) {
      To.Accesses.push_back({AccessKind::Read, Certainty::May, Each.Stmt,
                             anyCell(Each.Elements.domain(), To)});
      To.Accesses.back().IsByOtherName = isa<Argument, GlobalVariable>(Other) &&
                                         isa<Argument, GlobalVariable>(Root);
    }
  }
}

/// Whether the code of \p S can write \p Root, whatever Polly made of it.
static bool mayWrite(const polly::Scop &S, const Value *Root) {
  return Root && any_of(S.blocks(), [&](const BasicBlock *Block) {
           return any_of(*Block, [&](const Instruction &I) {
             if (isa<StoreInst, MemIntrinsic>(I))
               return writes(I, Root);
             return I.mayWriteToMemory() && !polly::isIgnoredIntrinsic(&I);
           });
         });
}

void ScopImporter::addUntrustedSizes(const ScopArray &From, Array &To) {
  isl::set Untrusted = coalesced(To.ValidSizes.subtract(Trusted));
  if (isEmpty(Untrusted))
    return;
  isl::set Once = isl::manage(isl_set_from_params(Untrusted.copy()));
  isl::map Start =
      isl::map::from_domain(Once).add_dims(isl::dim::out, TimeDimensions);
  for (unsigned Dim = 0; Dim < TimeDimensions; ++Dim)
    Start = Start.fix_si(isl::dim::out, Dim, 0);
  auto Stmt = std::make_shared<Statement>();
  Stmt->Name = S.getNameStr();
  Stmt->Loc = locationOf(*S.getEntry()->getTerminator());
  Stmt->Schedule = Start;

  bool IsWritten = any_of(To.Accesses, std::mem_fn(&Access::isWrite)) ||
                   mayWrite(S, From.Info->getBasePtr());
  Access Anything{AccessKind::Read, Certainty::May, Stmt, anyCell(Once, To)};
  Anything.Doubt = "Polly's model holds only at the sizes " +
                   toString(coalesced(Trusted.gist(To.ValidSizes))) +
                   ", which it would check at run time";
  To.Accesses.push_back(Anything);
  Anything.Kind = AccessKind::Write;
  if (IsWritten)
    To.Accesses.push_back(Anything);
}

Array ScopImporter::importArray(const ScopArray &From) {
  Array To;
  To.Name = From.Name;
  if (From.Declared)
    To.Loc = From.Declared->Loc;
  const Value *Root = From.Info->getBasePtr();
  To.Obstacle = Obstacle;
  if (Root && isRenewedIn(S, *Root))
    To.Obstacle = "it is a new array in each iteration of a loop, which Polly "
                  "does not model";
  if (!To.Obstacle.empty())
    return To;

  To.IsFresh = !Root;
  if (From.Declared && From.Declared->IsFresh && !From.Declared->IsZeroed) {
    OutsideLife Life = outsideLife(*Root, S);
    To.IsFresh = Life.IsUnwrittenAtEntry;
    if (Life.HandedOnAt && !From.Declared->MayHidePadding) {
      To.HandedOn = isl::set::universe(
          isl::space(S.getIslCtx(), 0, From.Shaped.Form.Sizes.size()));
      To.HandedOnAt = locationOf(*Life.HandedOnAt);
    }
  }

  Budget Work(S.getIslCtx(), Operations);
  To.Shape = From.Shaped.Form.Sizes;
  To.OpaqueParameters = Sizes.opaqueParameters();
  To.ValidSizes = Valid.intersect(From.Shaped.Allocatable);
  if (!To.ValidSizes.is_subset(Certain).is_true())
    To.CertainSizes = To.ValidSizes.intersect(Certain);
  To.Obstacle = addAccesses(From, To);
  addAliasedReads(From, To);
  addUntrustedSizes(From, To);
  if (Work.failed())
    To.Obstacle = "the budget is spent on reading Polly's relations";
  return To;
}

Unit ScopImporter::run(const UserSizes &Given) {
  // These two ask Polly for more expressions, so they come before the budgets.
  collectArrays(Given);
  EntrySizes Entry = entrySizes(S, Sizes);
  {
    Budget Work(S.getIslCtx(), Operations * (1 + Arrays.size()));
    collectAccesses();
    settleSizes(Entry);
    if (Work.failed())
      Obstacle = "the budget is spent on reading Polly's relations";
  }

  Unit Result;
  for (const ScopArray &Each : Arrays)
    Result.Arrays.push_back(importArray(Each));
  Budget Work(S.getIslCtx(), Operations);
  for (ScopStmt &Stmt : S) {
    Result.ModifiedWrites += count_if(Stmt, [](const MemoryAccess *Acc) {
      return Acc->isWrite() && Acc->hasNewAccessRelation();
    });
    for (ProductCandidate &Product : productsIn(Stmt, Operands)) {
      Product.Domain =
          Sizes.translate(Stmt.getDomain()).intersect_params(Trusted);
      if (!Work.failed())
        Result.Products.push_back(std::move(Product));
    }
  }
  return Result;
}

Unit polycover::importScop(polly::Scop &S, AAResults &Aliases,
                           const UserSizes &Given, uint64_t Operations) {
  return ScopImporter(S, Aliases, Operations).run(Given);
}
