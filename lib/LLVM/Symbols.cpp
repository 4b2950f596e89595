//===- Symbols.cpp - Values that are not computed, and facts on them ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"
#include "Library.h"
#include "Variables.h"
#include "polycover/Support/Budget.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

Evaluator::Evaluator(const PreparedFunction &F, const Flow &Graph,
                     Complexity &Tangle, Terms &Atoms, const UserSizes &Sizes,
                     const Value &Root, Purpose Aim)
    : F(F), Graph(Graph), Tangle(Tangle), Atoms(Atoms), Sizes(Sizes),
      Root(Root), Aim(Aim), Entry(&F.function().getEntryBlock()), Start(Entry),
      Context(Atoms.everywhere()) {
  if (!Sizes.assumed().is_null())
    for (const std::string &Name : parameterNames(Sizes.assumed()))
      userSymbol(Name);
}

Evaluator::Memory::Mark Evaluator::Memory::mark() const {
  return {Values.size(), Truths.size(), Reaches.size(),
          Points.size(), Loops.size(),  Facts.size()};
}

void Evaluator::Memory::forgetSince(const Mark &Then) {
  const size_t *Size = Then.data();
  auto Shorten = [&](auto &List) {
    while (List.size() > *Size)
      List.pop_back();
    ++Size;
  };
  Shorten(Values);
  Shorten(Truths);
  Shorten(Reaches);
  Shorten(Points);
  Shorten(Loops);
  Shorten(Facts);
}

unsigned Evaluator::bitsOf(const Value &V) const {
  return F.function().getDataLayout().getTypeSizeInBits(V.getType());
}

/// Whether \p U reads its operand as signed or as unsigned, if that matters.
static std::optional<Reading> readingBy(const User &U) {
  const auto *Test = dyn_cast<ICmpInst>(&U);
  const auto *Op = dyn_cast<OverflowingBinaryOperator>(&U);
  unsigned Opcode = Operator::getOpcode(&U);
  if ((Test && Test->isSigned()) || (Op && Op->hasNoSignedWrap()) ||
      is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr},
                   Opcode) ||
      isa<SExtInst, SIToFPInst>(U))
    return Reading::Signed;
  if ((Test && Test->isUnsigned()) ||
      is_contained({Instruction::UDiv, Instruction::URem}, Opcode))
    return Reading::Unsigned;
  return std::nullopt;
}

/// Whether \p V, and the counters that start at it, are only read as unsigned.
static bool isUsedAsUnsigned(const Value &V) {
  SmallVector<const User *> Users(V.users());
  for (const User *U : V.users())
    if (isa<PHINode>(U))
      append_range(Users, U->users());
  auto Reads = [&](Reading How) {
    return any_of(Users, [&](const User *U) { return readingBy(*U) == How; });
  };
  return Reads(Reading::Unsigned) && !Reads(Reading::Signed);
}

Reading polycover::readingOf(const Value &V) {
  if (V.getType()->isIntegerTy(1) || isDeclaredUnsigned(V) ||
      (isa<Argument>(V) && !variableHolding(V) && isUsedAsUnsigned(V)))
    return Reading::Unsigned;
  // The uses tell for a value that has no variable.
  bool IsUnsigned = !isa<Argument, Constant, PHINode>(V) &&
                    any_of(V.users(), IsaPred<ZExtInst>) &&
                    none_of(V.users(), IsaPred<SExtInst>) &&
                    V.getType()->getIntegerBitWidth() < 32;
  return IsUnsigned ? Reading::Unsigned : Reading::Signed;
}

Interval Evaluator::rangeOfType(const Value &V) const {
  unsigned Bits = V.getType()->getIntegerBitWidth();
  // A string fits in half of the address space, with its terminator.
  if (const auto *Call = dyn_cast<CallBase>(&V))
    if (std::optional<int64_t> Least = lowestResult(*Call))
      return {Integer(*Least),
              Interval::ofSigned(Bits).High - int64_t(measuresString(*Call))};
  // A rewriter's constants have 64 bits and a sign.
  return readingOf(V) == Reading::Signed ||
                 (Aim == Purpose::Rewrite && Bits == 64)
             ? Interval::ofSigned(Bits)
             : Interval::ofUnsigned(Bits);
}

AtomId Evaluator::symbolFor(const Value &Origin, Role Use, const Loop *Scope,
                            const Interval &Range) {
  auto [Found, IsNew] = SymbolIds.try_emplace({&Origin, Use});
  if (IsNew)
    Found->second = Atoms.addSymbol({Atom::Symbol, Range, 0, Scope, &Origin});
  return Found->second;
}

std::optional<AtomId> Evaluator::symbolOf(const Argument &Arg) const {
  auto Found = SymbolIds.find({&Arg, Role::Value});
  return Found == SymbolIds.end() ? std::nullopt : std::optional(Found->second);
}

/// The loop in whose iterations \p V can change.
const Loop *Evaluator::scopeOf(const Value &V, unsigned Depth) const {
  const auto *I = dyn_cast<Instruction>(&V);
  const Loop *Scope = I ? Graph.loopOf(I->getParent()) : nullptr;
  if (!Scope || Depth > 3 || isa<PHINode, AllocaInst, FreezeInst>(I) ||
      I->isEHPad() || I->mayReadOrWriteMemory())
    return Scope;
  const Loop *Deepest = nullptr;
  for (const Value *Operand : I->operands()) {
    const Loop *Other = scopeOf(*Operand, Depth + 1);
    while (!isWithin(Scope, Other))
      Other = Other->getParentLoop();
    if (depthOf(Other) > depthOf(Deepest))
      Deepest = Other;
  }
  return Deepest;
}

AtomId Evaluator::userSymbol(StringRef Name) {
  for (const auto &[Id, Given] : UserNames)
    if (Given == Name)
      return Id;
  // An argument has the first claim to a name.
  const Value *Named = nullptr;
  auto Consider = [&](const Value &V) {
    if (!Named && V.getType()->isIntegerTy() &&
        !SymbolIds.count({&V, Role::Value}) && F.parameterNameOf(V) == Name)
      Named = &V;
  };
  for_each(F.function().args(), Consider);
  for (const BasicBlock &B : F.function())
    for (const Instruction &I : B)
      if (isa<LoadInst, CallBase>(I) && !isa<IntrinsicInst>(I) &&
          !I.use_empty() && !Graph.loopOf(&B))
        Consider(I);
  AtomId Id = Named
                  ? symbolFor(*Named, Role::Value, nullptr, rangeOfType(*Named))
                  : Atoms.addSymbol({Atom::Symbol, Interval::ofSigned(128)});
  UserNames[Id] = Name.str();
  return Id;
}

StringRef Evaluator::userNameOf(AtomId Symbol) const {
  const auto *Found = UserNames.find(Symbol);
  return Found == UserNames.end() ? StringRef() : Found->second;
}

Symbols Evaluator::mentionedByUser() const {
  Symbols Own(make_first_range(UserNames));
  erase_if(Own, [&](AtomId Id) { return !Atoms[Id].Origin; });
  return Own;
}

isl::set Evaluator::fromUser(const isl::set &Given) {
  isl::set Renamed = Given;
  for (auto [Index, Name] : enumerate(parameterNames(Given)))
    Renamed = Renamed.set_dim_id(
        isl::dim::param, Index,
        isl::id::alloc(Atoms.ctx(), Terms::parameterName(userSymbol(Name)),
                       nullptr));
  return Atoms.everywhere().intersect_params(Renamed);
}

Polynomial Evaluator::fromUser(const isl::pw_aff &Size) {
  isl::pw_aff Renamed = Size;
  for (auto [Index, Name] : enumerate(parameterNames(Size.domain()))) {
    isl::val Fixed = Sizes.fixedValue(Name);
    if (!Fixed.is_null())
      Renamed = Renamed.gist(
          fixDimension(isl::set::universe(Renamed.domain().get_space()),
                       isl::dim::param, Index, Fixed));
    Renamed = isl::manage(isl_pw_aff_set_dim_id(
        Renamed.release(), isl_dim_param, Index,
        isl_id_alloc(Atoms.ctx().get(),
                     Terms::parameterName(userSymbol(Name)).c_str(), nullptr)));
  }
  return Atoms.fromIsl(Renamed.insert_domain(Atoms.everywhere().get_space()),
                       Interval::ofSigned(128));
}

/// The ends of a range, such as a vector's, differ by a number of elements.
/// That number, and not the address of the end, is what is unknown.
void Evaluator::relateAddresses(const Instruction &Difference, const Term &End,
                                const Term &Begin) {
  auto AddressIn = [&](const Term &X) -> const Value * {
    Symbols Parts = Atoms.symbolsOf(X.Value);
    if (Parts.size() != 1 || X.Value != Polynomial::atom(Parts[0]) ||
        Atoms[Parts[0]].Scope)
      return nullptr;
    const Value *Origin = Atoms[Parts[0]].Origin;
    return isa_and_nonnull<Argument, LoadInst, CallBase>(Origin) &&
                   !allocationBy(*Origin) && Origin->getType()->isPointerTy()
               ? Origin
               : nullptr;
  };
  const Value *Last = AddressIn(End), *First = AddressIn(Begin);
  if (!Last || !First || Last == First || Last == &Root ||
      Ends.contains(Last) || Ends.contains(First) ||
      any_of(Ends, [&](const auto &Other) {
        return Other.second.mentions(Atoms.symbolsOf(End.Value)[0]);
      }))
    return;
  const Value *Count = &Difference;
  int64_t Size = 1;
  const APInt *By = nullptr;
  if (Difference.hasOneUse() &&
      match(Difference.user_back(),
            m_Exact(m_BinOp(m_Specific(&Difference), m_APInt(By)))) &&
      By->ult(1 << 20) && !By->isZero()) {
    Count = Difference.user_back();
    Size = Difference.user_back()->isShift()
               ? int64_t(1) << By->getLimitedValue(20)
               : By->getSExtValue();
  }
  Interval Range = Interval::ofSigned(bitsOf(Difference));
  Range = {Range.Low / Size, Range.High / Size};
  Ends[Last] =
      Begin.Value +
      Polynomial::atom(symbolFor(*Count, Role::Count, nullptr, Range)) * Size;
  HasNewEnd = true;
}

Term Evaluator::unknown(const Value &V) {
  if (auto End = Ends.find(&V); End != Ends.end())
    return term(End->second);
  auto Found = SymbolIds.find({&V, Role::Value});
  if (Found != SymbolIds.end()) {
    Term Symbol = term(Polynomial::atom(Found->second));
    StringRef Name = userNameOf(Found->second);
    isl::val Fixed = Name.empty() ? isl::val() : Sizes.fixedValue(Name);
    return Fixed.is_null() ? Symbol : term(Terms::fromIsl(Fixed));
  }
  unsigned Bits = bitsOf(V);
  if (!V.getType()->isPointerTy())
    return term(Polynomial::atom(
        symbolFor(V, Role::Value, scopeOf(V), rangeOfType(V))));

  Interval Range = Interval::ofUnsigned(Bits);
  const auto *Global = dyn_cast<GlobalValue>(&V);
  const auto *Arg = dyn_cast<Argument>(&V);
  if (&V == &Root || isa<AllocaInst>(V) || (Arg && Arg->hasNonNullAttr()) ||
      (Global && !Global->hasExternalWeakLinkage()) ||
      (Aim == Purpose::Check && allocationBy(V)))
    Range.Low = Integer(1);
  return term(Polynomial::atom(symbolFor(V, Role::Value, scopeOf(V), Range)));
}

/// One symbol for all instructions that do the same to the same numbers.
Term Evaluator::unknownResult(const Instruction &I, const Term &Left,
                              const Term &Right, const Interval &Range) {
  const Loop *At = Graph.loopOf(I.getParent());
  const Loop *Scope = Atoms.scopeOf(Left.Value, At);
  if (const Loop *Other = Atoms.scopeOf(Right.Value, At);
      depthOf(Other) > depthOf(Scope))
    Scope = Other;
  auto [Found, IsNew] = Results.try_emplace(
      {I.getOpcode(), bitsOf(I), Left.Value, Right.Value, Scope});
  if (IsNew)
    Found->second = Atoms.addSymbol({Atom::Symbol,
                                     Range,
                                     0,
                                     Scope,
                                     &I,
                                     {},
                                     {},
                                     nullptr,
                                     {Left.Value, Right.Value}});
  else if (I.getOpcode() == Instruction::Shl)
    Atoms.narrow(Found->second, Range);
  return term(Polynomial::atom(Found->second));
}

/// { Point[] }: where \p At runs, at \p Points, in the first iteration of each
/// loop around it.
isl::set Evaluator::inFirstIteration(isl::set Points, Block At) {
  Points = Points.intersect(pointsOf(At));
  for (const Loop *L = Graph.loopOf(At); L; L = L->getParentLoop()) {
    Points = Points.intersect(Atoms.whereZero(Terms::counter(depthOf(L) - 1)));
    if (const Stride *By = strideOf(L))
      Points = forSome(Points, By->IsReal);
  }
  return inAnyIteration(Points);
}

void Evaluator::focus(Block NewStart, const isl::set &Given) {
  Start = NewStart;
  Context = Given;
  Known.forgetSince({});
  for (AtomId Id : Terms::symbolsOf(Context)) {
    isl::pw_aff Value =
        Atoms.toIsl(Polynomial::atom(Id)).intersect_domain(Context);
    isl::val Least = leastOf(Value);
    isl::val Greatest = greatestOf(Value);
    if (Least.is_int().is_true() && Greatest.is_int().is_true())
      Atoms.narrow(Id, {Terms::fromIsl(Least), Terms::fromIsl(Greatest)});
  }
}

void Evaluator::addFact(const Loop *Scope, const isl::set &Points) {
  Known.Facts.push_back({Scope, Points, Terms::symbolsOf(Points)});
}

void Evaluator::addBound(const Polynomial &Value, const Interval &Range) {
  Interval &Bound = Bounds.try_emplace(Value, Range).first->second;
  Bound = Bound.within(Range);
}

isl::set Evaluator::possibleValues(Symbols &Chosen, const Loop *Scope,
                                   function_ref<bool(AtomId)> Stays) {
  isl::set Possible = Atoms.everywhere();
  std::vector<bool> IsUsed(Known.Facts.size());
  auto Include = [&](ArrayRef<AtomId> Others) {
    for (AtomId Other : Others)
      if (!Stays(Other) && !is_contained(Chosen, Other))
        Chosen.push_back(Other);
  };
  for (size_t Next = 0; Next < Chosen.size(); ++Next) {
    isl::set Range = Atoms.rangesOf(Chosen[Next]);
    if (Tangle.isAmple() && !Atoms[Chosen[Next]].Factors.empty())
      Range = Range.intersect(Atoms.signOf(Chosen[Next]));
    if (!Strides.empty())
      Range = Range.intersect(factsOfDivision(Chosen[Next]));
    Possible = Possible.intersect(Range);
    if (!Atoms[Chosen[Next]].Factors.empty() || !Strides.empty())
      Include(Terms::symbolsOf(Range));
    for (auto [Index, Each] : enumerate(Known.Facts))
      if (Each.Scope == Scope && !IsUsed[Index] &&
          is_contained(Each.About, Chosen[Next])) {
        IsUsed[Index] = true;
        Possible = Possible.intersect(Each.Points);
        Include(Each.About);
      }
  }
  return Possible;
}

isl::set Evaluator::withRanges(const isl::set &Points) const {
  return Points.intersect(Atoms.rangesOf(Terms::symbolsOf(Points)));
}

bool Evaluator::isImpossible(const isl::set &Points) const {
  return isEmpty(Points) ||
         (!Guards.is_null() && isEmpty(Points.intersect(Guards)));
}

/// Whether \p X lies in \p Range whenever \p At runs, as far as is known yet.
bool Evaluator::takeToLieIn(const Term &X, const Interval &Range,
                            Guess::Site Where, Block At) {
  if (Range.contains(X.Range))
    return true;
  if (X.Range.High < Range.Low || X.Range.Low > Range.High)
    return false;
  if (!Graph.loopOf(At) && X.Value.isAffine()) {
    isl::set Outside =
        withRanges(Atoms.whereOutside(X.Value, Range).intersect(Context));
    return isEmpty(Outside) || isImpossible(Outside.intersect(knownAt(At)));
  }
  if (Restarts >= MaxRestarts || Refuted.count(Where))
    return false;
  Guesses.push_back({Where, X.Value, Range, At});
  return true;
}

bool Evaluator::confirmGuesses(function_ref<bool(const Guess &)> Prove) {
  bool AllHold = true;
  std::set<std::tuple<Block, Polynomial, Integer, Integer>> Proved;
  // The points of a block can bring further guesses.
  while (!Guesses.empty() && !hasFailed(Atoms.ctx())) {
    Guess Next = std::move(Guesses.back());
    Guesses.pop_back();
    std::tuple Key(Graph.leaderOf(Next.Block), Next.Value, Next.Range.Low,
                   Next.Range.High);
    if (Refuted.count(Next.Where) || Proved.count(Key) ||
        Graph.isDoomed(Next.Block))
      continue;
    isl::set Outside = Atoms.whereOutside(
        Atoms.linearize(Next.Value, Graph.loopOf(Next.Block)), Next.Range);
    Outside = Outside.intersect(pointsOf(Next.Block)).intersect(Context);
    for (const Loop *L = Graph.loopOf(Next.Block); L; L = L->getParentLoop())
      if (const Stride *By = strideOf(L))
        Outside = Outside.intersect(
            whereMayBeReal(Terms::counter(depthOf(L) - 1), *By));
    if (isImpossible(withRanges(Outside)) ||
        (!Next.Value.isAffine() && Prove(Next))) {
      Proved.insert(std::move(Key));
    } else {
      Refuted.insert(Next.Where);
      AllHold = false;
    }
  }
  Restarts += !AllHold;
  AllHold &= !std::exchange(HasNewEnd, false);
  if (!AllHold)
    Known.forgetSince({});
  return AllHold;
}
