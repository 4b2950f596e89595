//===- Library.cpp - What instructions and known functions do -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Library.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

/// An operand bundle with the bytes that a call copies.
static constexpr StringLiteral StringBytes = "polycover-bytes";

StringRef polycover::libraryName(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclarationForLinker() ||
      Callee->hasFnAttribute(DefinedElsewhere))
    return "";
  return Callee->getName();
}

bool polycover::isCallTo(const CallBase &Call, StringRef Name) {
  return libraryName(Call) == Name;
}

bool polycover::maySetErrnoAt(const CallBase &Call, const Value &Pointer) {
  const auto *Source = dyn_cast<CallBase>(&Pointer);
  if (is_contained(
          {"__errno_location", "__errno", "__error", "_errno", "errno"},
          Source ? libraryName(*Source) : Pointer.getName()))
    return true;
  // Any `int *` may have been made of it, which matters around input and
  // output.
  StringRef Name = libraryName(Call);
  return isa<Argument, LoadInst, PHINode, SelectInst>(Pointer) &&
         !Name.empty() && !isa<IntrinsicInst>(Call) &&
         !Name.starts_with("mem") && !Name.starts_with("str") &&
         !allocationBy(Call) && !isDeallocation(Call) &&
         any_of(Pointer.users(), [](const User *U) {
           return isa<StoreInst>(U) &&
                  U->getOperand(0)->getType()->isIntegerTy(32);
         });
}

/// The product of the integer arguments at \p Places, if \p Call has them.
static std::optional<Product> productOf(const CallBase &Call,
                                        ArrayRef<unsigned> Places) {
  Product Result;
  for (unsigned Place : Places) {
    if (Place >= Call.arg_size() ||
        !Call.getArgOperand(Place)->getType()->isIntegerTy())
      return std::nullopt;
    Result.multiplyBy(*Call.getArgOperand(Place));
  }
  return Result;
}

std::optional<Allocation> polycover::allocationBy(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  if (!Call || !Call->getType()->isPointerTy())
    return std::nullopt;
  auto Of = [&](ArrayRef<unsigned> Places,
                InitialContents Contents) -> std::optional<Allocation> {
    if (std::optional<Product> Bytes = productOf(*Call, Places))
      return Allocation{*Bytes, Contents};
    return std::nullopt;
  };
  StringRef Name = libraryName(*Call);
  if (Name.consume_front("_Znw") || Name.consume_front("_Zna")) {
    if (is_contained<StringRef>({"", "RKSt9nothrow_t", "St11align_val_t",
                                 "St11align_val_tRKSt9nothrow_t"},
                                Name.substr(1)))
      return Of(0, InitialContents::Unwritten);
    return std::nullopt;
  }
  if (Name == "malloc" || Name == "valloc")
    return Of(0, InitialContents::Unwritten);
  if (Name == "aligned_alloc" || Name == "memalign")
    return Of(1, InitialContents::Unwritten);
  if (Name == "calloc")
    return Of({0, 1}, InitialContents::Zero);
  if (Name == "realloc" || Name == "reallocarray") {
    InitialContents Contents =
        Call->arg_size() && isa<ConstantPointerNull>(Call->getArgOperand(0))
            ? InitialContents::Unwritten
            : InitialContents::Moved;
    return Name == "realloc" ? Of(1, Contents) : Of({1, 2}, Contents);
  }
  Attribute Size = Call->getFnAttr(Attribute::AllocSize);
  if (Name.empty() || !Size.isValid() || !Call->returnDoesNotAlias())
    return std::nullopt;
  auto [First, Second] = Size.getAllocSizeArgs();
  return Second ? Of({First, *Second}, InitialContents::Unknown)
                : Of(First, InitialContents::Unknown);
}

bool polycover::isDeallocation(const CallBase &Call) {
  StringRef Name = libraryName(Call);
  return Call.arg_size() && (Name == "free" || Name.starts_with("_ZdlPv") ||
                             Name.starts_with("_ZdaPv") || Name == "realloc" ||
                             Name == "reallocarray");
}

/// The effects of library functions. Each word is a letter, the place of a
/// pointer, and the places of the integers whose product is the length. `R`,
/// `W` and `F` (a fill) touch exactly that much; `r` and `w` at most that much.
/// `S` copies the string at the second place, and `*` reads all other pointers.
/// `G` gets at most the last count, and at least as many as it returns.
static const StringMap<StringRef> &libraryEffects() {
  static const StringMap<StringRef> Effects = [] {
    StringMap<StringRef> Table;
    auto Add = [&](StringRef Effect, ArrayRef<StringRef> Names) {
      for (StringRef Name : Names)
        Table[Name] = Effect;
    };
    Add("R12 W02", {"memcpy", "memmove", "mempcpy", "__memcpy_chk",
                    "__memmove_chk", "__mempcpy_chk"});
    Add("R02 W12", {"bcopy"});
    Add("F02", {"memset", "__memset_chk"});
    Add("F01", {"bzero"});
    Add("W01 r01", {"explicit_bzero"});
    Add("r12 W02", {"strncpy", "stpncpy", "__strncpy_chk"});
    Add("r1 S01", {"strcpy", "stpcpy", "__strcpy_chk"});
    Add("r0 r1 w0", {"strcat", "strncat"});
    Add("r02 r12", {"memcmp", "bcmp", "strncmp"});
    Add("r02", {"memchr"});
    Add("R012", {"fwrite", "fwrite_unlocked"});
    Add("R12", {"write", "pwrite", "pwrite64", "send"});
    Add("w012 G012", {"fread", "fread_unlocked"});
    Add("w12 G12", {"read", "pread", "pread64"});
    // With MSG_TRUNC, it returns more than it stores.
    Add("w12", {"recv"});
    Add("w01", {"fgets"});
    Add("w01 *", {"snprintf", "__snprintf_chk"});
    Add("w0 *", {"sprintf", "__sprintf_chk"});
    Add("*", {"strlen",      "strnlen",      "strcmp",        "strcasecmp",
              "strncasecmp", "strchr",       "strrchr",       "strstr",
              "strspn",      "strcspn",      "strdup",        "strndup",
              "atoi",        "atol",         "atoll",         "atof",
              "puts",        "fputs",        "perror",        "printf",
              "fprintf",     "__printf_chk", "__fprintf_chk", "fopen",
              "open",        "getenv",       "__assert_fail"});
    Add("", {"putchar", "fputc", "putc", "getchar", "fgetc", "getc", "fflush",
             "fclose", "feof", "ferror", "fseek", "ftell", "rand", "abort"});
    return Table;
  }();
  return Effects;
}

/// The places in the effect of \p Call that starts with \p Letter; empty if it
/// has none, or too few arguments.
static StringRef placesOf(const CallBase &Call, char Letter) {
  for (StringRef Word : split(libraryEffects().lookup(libraryName(Call)), ' '))
    if (Word.starts_with(Letter) &&
        unsigned(Word.back() - '0') < Call.arg_size())
      return Word.drop_front();
  return "";
}

bool polycover::measuresString(const CallBase &Call) {
  return isCallTo(Call, "strlen") && Call.arg_size() == 1 &&
         Call.getArgOperand(0)->getType()->isPointerTy() &&
         Call.getType()->isIntegerTy();
}

bool polycover::copiesString(const CallBase &Call) {
  return !placesOf(Call, 'S').empty();
}

bool polycover::parsesNumber(const CallBase &Call) {
  StringRef Name = libraryName(Call);
  Name.consume_front("__isoc23_");
  return !Call.arg_empty() && Call.getArgOperand(0)->getType()->isPointerTy() &&
         is_contained({"atoi", "atol", "atoll", "strtol", "strtoll", "strtoul",
                       "strtoull"},
                      Name);
}

bool polycover::passesInputOn(const CallBase &Call) {
  StringRef Name = libraryName(Call);
  return Name.ends_with("scanf") || Name == "recv" || limitOfResult(Call);
}

void polycover::setStringLength(CallBase &Copy, Value &Length) {
  Value *Bytes = BinaryOperator::CreateAdd(
      &Length, ConstantInt::get(Length.getType(), 1), "", Copy.getIterator());
  Copy.replaceAllUsesWith(CallBase::Create(
      &Copy, OperandBundleDef(StringBytes.str(), Bytes), Copy.getIterator()));
  Copy.eraseFromParent();
}

std::optional<int64_t> polycover::lowestResult(const CallBase &Call) {
  StringRef Name = libraryName(Call);
  if (!Call.getType()->isIntegerTy())
    return std::nullopt;
  if (measuresString(Call) || Name == "rand" || Name == "random" ||
      (limitOfResult(Call) && Name.starts_with("fread")))
    return 0;
  return limitOfResult(Call) || Name == "ftell" ? std::optional(-1)
                                                : std::nullopt;
}

const Value *polycover::limitOfResult(const CallBase &Call) {
  StringRef Places = placesOf(Call, 'G');
  const Value *Count =
      Places.empty() ? nullptr : Call.getArgOperand(Places.back() - '0');
  return Count && Count->getType() == Call.getType() ? Count : nullptr;
}

static std::optional<SmallVector<Touch, 2>> touchesFrom(const CallBase &Call,
                                                        StringRef Effects) {
  SmallVector<Touch, 2> Touches;
  for (StringRef Word : split(Effects, ' ')) {
    if (Word == "*") {
      for (const Value *Arg : Call.args())
        if (Arg->getType()->isPointerTy() &&
            (Touches.empty() || Arg != Touches[0].Pointer ||
             count(Call.args(), Arg) > 1))
          Touches.push_back({&Call, AccessKind::Read, Arg, std::nullopt,
                             mayTouch(Call, AccessKind::Read)});
      // `%n` stores through its argument.
      StringRef Format;
      if (Call.getFunctionType()->isVarArg() &&
          any_of(Call.args(), [&](const Value *Arg) {
            return Arg->getType()->isPointerTy() &&
                   getConstantStringInfo(Arg, Format) && Format.contains("%n");
          }))
        return std::nullopt;
      continue;
    }
    if (Word.empty())
      continue;
    SmallVector<unsigned> Places;
    for (char Digit : Word.drop_front())
      Places.push_back(Digit - '0');
    if (*max_element(Places) >= Call.arg_size())
      return std::nullopt;
    char Letter = Word.front();
    Touch Next{&Call,
               toLower(Letter) == 'r' ? AccessKind::Read : AccessKind::Write,
               Call.getArgOperand(Places[0])};
    Next.IsFill = Letter == 'F' &&
                  (Places[1] == 1 || isa<Constant>(Call.getArgOperand(1)));
    if (Letter == 'G') {
      Next.Bytes = productOf(Call, ArrayRef(Places).drop_front().drop_back());
      if (!Next.Bytes || Call.use_empty() || !limitOfResult(Call))
        continue;
      Next.Bytes->multiplyBy(Call);
    } else if (Letter != 'S') {
      if (Places.size() > 1)
        Next.Bytes = productOf(Call, ArrayRef(Places).drop_front());
    } else if (uint64_t Length = GetStringLength(Call.getArgOperand(1))) {
      Next.Bytes = Product{Length, {}};
    } else if (auto Bytes = Call.getOperandBundle(StringBytes)) {
      Next.Bytes = Product{1, {Bytes->Inputs.front()}};
    }
    if (isLower(Letter) || !Next.Bytes)
      Next.Doubt = mayTouch(Call, Next.Kind);
    Touches.push_back(std::move(Next));
  }
  return Touches;
}

static Touch touchOfType(const Instruction &I, AccessKind Kind,
                         const Value *Pointer, Type *Ty) {
  TypeSize Size = I.getDataLayout().getTypeStoreSize(Ty);
  if (Size.isScalable())
    return {&I, Kind, Pointer, std::nullopt, mayTouch(I, Kind)};
  return {&I, Kind, Pointer, Product{Size.getFixedValue(), {}}};
}

static std::optional<SmallVector<Touch, 2>>
intrinsicTouches(const IntrinsicInst &Call) {
  if (isa<AnyMemSetInst>(Call))
    return touchesFrom(Call, "F02");
  if (isa<AnyMemTransferInst>(Call))
    return touchesFrom(Call, "R12 W02");
  auto Masked = [&](AccessKind Kind, unsigned Pointer, Type *Vector) {
    Touch Lane = touchOfType(Call, Kind, Call.getArgOperand(Pointer),
                             Vector->getScalarType());
    Lane.Mask = Call.getArgOperand(Pointer + 1);
    return SmallVector<Touch, 2>{Lane};
  };
  // AVX has masks of its own, which go by the sign of each lane.
  if (StringRef Name = Call.getCalledFunction()->getName();
      Name.consume_front("llvm.x86.avx.") ||
      Name.consume_front("llvm.x86.avx2.")) {
    if (Name.starts_with("maskload."))
      return Masked(AccessKind::Read, 0, Call.getType());
    if (Name.starts_with("maskstore."))
      return Masked(AccessKind::Write, 0, Call.getArgOperand(2)->getType());
  }
  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_load:
    return Masked(AccessKind::Read, 0, Call.getType());
  case Intrinsic::masked_store:
    return Masked(AccessKind::Write, 1, Call.getArgOperand(0)->getType());
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
  case Intrinsic::prefetch:
  case Intrinsic::fake_use:
    return SmallVector<Touch, 2>();
  default:
    if (Call.isAssumeLikeIntrinsic())
      return SmallVector<Touch, 2>();
    return std::nullopt;
  }
}

/// The value of which \p V keeps some bits or lanes, or null.
static const Value *keptFrom(const Value &V) {
  Value *Old = nullptr;
  auto Masked = m_And(m_Value(Old), m_ConstantInt());
  if (match(&V, m_c_Or(Masked, m_Value())) || match(&V, Masked) ||
      match(&V, m_InsertElt(m_Value(Old), m_Value(), m_Value())))
    return Old;
  return nullptr;
}

/// The load of the same place whose other bits or lanes \p Store puts back.
static const LoadInst *loadPutBackBy(const StoreInst &Store) {
  for (const Value *Old = keptFrom(*Store.getValueOperand()); Old;
       Old = keptFrom(*Old))
    if (const auto *Load = dyn_cast<LoadInst>(Old);
        Load && Load->getPointerOperand() == Store.getPointerOperand())
      return Load;
  return nullptr;
}

bool polycover::needsNoValue(const LoadInst &Load) {
  if (Load.getType()->isAggregateType())
    return true;
  if (!Load.hasOneUse())
    return false;
  auto PutsBack = [&](const User *U) {
    return isa<StoreInst>(U) && loadPutBackBy(*cast<StoreInst>(U)) == &Load;
  };
  // The store uses the masked value, or that with the new bits added.
  return any_of(Load.user_back()->users(), [&](const User *U) {
    return PutsBack(U) || any_of(U->users(), PutsBack);
  });
}

std::optional<BitRange> polycover::replacedPart(const StoreInst &Store) {
  const DataLayout &Layout = Store.getDataLayout();
  const Value *New = Store.getValueOperand();
  if (!loadPutBackBy(Store))
    return std::nullopt;
  const APInt *Kept = nullptr;
  if (match(New, m_c_Or(m_And(m_Value(), m_APInt(Kept)), m_Value())) &&
      !Kept->isAllOnes()) {
    APInt Changed = Layout.isLittleEndian() ? ~*Kept : (~*Kept).reverseBits();
    return Changed.isShiftedMask()
               ? BitRange{Changed.countr_zero(), Changed.getActiveBits()}
               : BitRange{0, 0};
  }
  if (!isa<InsertElementInst>(New))
    return std::nullopt;
  uint64_t Lane = 0,
           Bits = Layout.getTypeSizeInBits(New->getType()->getScalarType());
  if (!match(New, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(Lane))))
    return BitRange{0, 0};
  return BitRange{Lane * Bits, (Lane + 1) * Bits};
}

std::optional<SmallVector<Touch, 2>>
polycover::knownTouches(const Instruction &I) {
  SmallVector<Touch, 2> Touches;
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    Touches.push_back(touchOfType(I, AccessKind::Read,
                                  Load->getPointerOperand(), I.getType()));
    if (needsNoValue(*Load))
      Touches[0].Doubt = mayTouch(I, AccessKind::Read);
  } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    Touches.push_back(touchOfType(I, AccessKind::Write,
                                  Store->getPointerOperand(),
                                  Store->getValueOperand()->getType()));
    Touches[0].IsFill = isa<Constant>(Store->getValueOperand());
    if (std::optional<BitRange> Part = replacedPart(*Store)) {
      // What it only puts back is as unset as it was before.
      Touches[0].Bits = Part;
      Touch Certain = Touches[0];
      Certain.Skipped = Part->Begin / 8;
      Certain.Bytes = Product{divideCeil(Part->End, 8) - Certain.Skipped, {}};
      Touches[0].Doubt = describe(I) + " sets only a bit-field or a lane";
      Touches.push_back(std::move(Certain));
    }
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    for (AccessKind Kind : {AccessKind::Read, AccessKind::Write})
      Touches.push_back(
          touchOfType(I, Kind, I.getOperand(0), I.getOperand(1)->getType()));
    if (isa<AtomicCmpXchgInst>(I))
      Touches[1].Doubt = mayTouch(I, AccessKind::Write);
  } else if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I)) {
    return intrinsicTouches(*Intrinsic);
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    std::optional<Allocation> Made = allocationBy(I);
    if (Made && Made->Contents == InitialContents::Moved)
      return touchesFrom(*Call, "r0");
    if (isDeallocation(*Call) ||
        (Made && Made->Contents != InitialContents::Unknown))
      return Touches;
    auto Known = libraryEffects().find(libraryName(*Call));
    if (Known == libraryEffects().end())
      return std::nullopt;
    return touchesFrom(*Call, Known->second);
  } else if (isa<VAArgInst>(I)) {
    return std::nullopt;
  }
  return Touches;
}

std::string polycover::statementName(const Instruction &I) {
  if (isa<AnyMemSetInst>(I))
    return "memset";
  if (isa<AnyMemTransferInst>(I))
    return isa<AnyMemCpyInst>(I) ? "memcpy" : "memmove";
  if (isa<IntrinsicInst>(I))
    if (auto Touches = knownTouches(I);
        Touches && !Touches->empty() && Touches->front().Mask)
      return Touches->front().Kind == AccessKind::Write ? "masked store"
                                                        : "masked load";
  if (const auto *Call = dyn_cast<CallBase>(&I))
    if (const Function *Callee = Call->getCalledFunction())
      return sourceName(*Callee);
  return I.getOpcodeName();
}

std::string polycover::describe(const Instruction &I) {
  std::string Text = "the " + statementName(I);
  if (const auto *Call = dyn_cast<CallBase>(&I))
    Text = Call->getCalledFunction() ? "the call to '" + statementName(I) + "'"
           : Call->isInlineAsm()     ? "the inline assembly"
                                     : "the call through a pointer";
  if (unsigned Line = locationOf(I).Line)
    Text += " at line " + std::to_string(Line);
  return Text;
}

std::string polycover::mayTouch(const Instruction &I, AccessKind Kind) {
  return describe(I) +
         (Kind == AccessKind::Read ? " may read it" : " may write it");
}
