//===- FieldRules.cpp - Findings on the fields of a type ------------------===//
//
// A change to a type affects all its objects, so these rules look at the sum of
// its contexts, wherever they are allocated.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/StructView.h"
#include "profile/analysis/UsageSummary.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/findings/Rules.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

// The manual lists these limits. Counts and bytes are per run.
constexpr uint64_t MaxHotBytes = 2 * CacheLineBytes;
constexpr double MinHotShare = 0.75;
constexpr double MinAccessShare = 0.05;
constexpr uint64_t MinHotAccesses = 10000;
constexpr uint64_t MinUsesPerElement = 4;
constexpr uint64_t MinHotLineBytes = 16 * KiB;
constexpr uint64_t MallocAlignment = 16;

using Rows = SmallVector<StructRow>;

bool findings::isUsedBySystem(const Field &F) {
  constexpr StringLiteral Opaque[] = {"pthread_",
                                      "sem_t",
                                      "mtx_t",
                                      "cnd_t",
                                      "once_flag",
                                      "mutex",
                                      "condition_variable",
                                      "jmp_buf",
                                      "regex_t",
                                      "ucontext_t",
                                      "stream"};
  const StringRef Type = F.TypeName;
  // The structures of libc are listed by their members, as in "lock.__size".
  return F.Internal || StringRef(F.Name).contains(".__") ||
         (!Type.ends_with("*") &&
          any_of(Opaque, [&](StringRef Name) { return Type.contains(Name); }));
}

static uint64_t sizeOf(ArrayRef<StructRow> Fields) {
  uint64_t Size = 0;
  for (const StructRow &Row : Fields)
    Size += Row.Size;
  return Size;
}

/// The most that a field of up to a word can need at its place.
static uint64_t alignmentOf(const StructRow &Row) {
  return MinAlign(Row.Offset | Row.Size, 8);
}

static bool overlap(const StructRow &A, const StructRow &B) {
  return A.Offset < B.end() && B.Offset < A.end();
}

static uint64_t usesOf(const StructRow &Row) {
  return Row.Use ? SaturatingAdd(Row.Use->Reads, Row.Use->Writes) : 0;
}

/// How many cache lines \p Fields take if their element begins \p Shift bytes
/// into one.
static uint64_t countLines(Rows Fields, uint64_t Shift) {
  std::ranges::sort(Fields, {}, &StructRow::Offset);
  uint64_t Count = 0;
  uint64_t Next = 0;
  for (StructRow &Row : Fields) {
    Row.Offset += Shift;
    Next = std::max(Next, Row.firstLine());
    Count += std::max(Next, Row.lastLine() + 1) - Next;
    Next = std::max(Next, Row.lastLine() + 1);
  }
  return Count;
}

/// Averages countLines over the places at which malloc may put an element.
static double meanLines(const Rows &Fields) {
  uint64_t Sum = 0;
  for (uint64_t Shift = 0; Shift < CacheLineBytes; Shift += MallocAlignment)
    Sum += countLines(Fields, Shift);
  return shareOf(Sum, CacheLineBytes / MallocAlignment);
}

namespace {

/// What may have been done to each declared field, in whichever type it lies:
/// its own, a derived one, a container's node or any other around it.
class DeclaredFields {
public:
  struct Use {
    bool Read = false;
    bool Written = false;
  };

  void add(const Usage &U, bool MayLackReads) {
    for (const StructRow &Row : StructView(U).Rows) {
      if (!Row.Member)
        continue;
      const bool Read = !Row.Use || Row.Use->Reads != 0 || MayLackReads ||
                        isUsedBySystem(*Row.Member);
      const bool Written = Row.Use && Row.Use->Writes != 0;
      for (const std::string &Declaration : Row.Member->Path) {
        Use &Sum = Uses[Declaration];
        Sum.Read |= Read;
        Sum.Written |= Written;
      }
    }
  }

  /// "pos.x" can go if nothing needs the x of any point, or nothing needs any
  /// part of pos.
  Use useOf(const Field &F) const {
    Use Least = {true, true};
    for (const std::string &Declaration : F.Path) {
      const Use Each = Uses.lookup(Declaration);
      Least.Read &= Each.Read;
      Least.Written &= Each.Written;
    }
    return Least;
  }

private:
  DenseMap<StringRef, Use> Uses;
};

class TypeExaminer {
public:
  TypeExaminer(ProfileFacts &P, const TypeUsage &Type, UInt128 AllAccesses,
               std::vector<Finding> &Found)
      : P(P), Type(Type), U(*Type.Sum.Detail), Struct(U),
        Elements(static_cast<uint64_t>(Type.Elements)),
        AllAccesses(AllAccesses), Found(Found) {}

  void findDeadFields(const DeclaredFields &Declared);
  void findScatteredFields();

private:
  bool reportDead(StringLiteral Kind, Rows Fields, StringRef Fault,
                  StringRef Remedy);
  Rows hotFields() const;
  std::string listNames(ArrayRef<StructRow> Fields, size_t Limit) const;
  Finding &add(StringLiteral Kind, double Impact);
  std::string instances() const {
    return countOf(Elements, "instance") +
           (Elements > U.Objects ? " (with any spare capacity)" : "");
  }

  ProfileFacts &P;
  const TypeUsage &Type;
  const Usage &U;
  const StructView Struct;
  uint64_t Elements;
  UInt128 AllAccesses;
  std::vector<Finding> &Found;
};

} // namespace

Finding &TypeExaminer::add(StringLiteral Kind, double Impact) {
  Finding &F = Found.emplace_back();
  F.Kind = Kind;
  F.Impact = Impact;
  F.Contexts = Type.Contexts;
  std::ranges::sort(F.Contexts, std::greater(), [](const Context *C) {
    return std::tuple(C->Stats.Bytes, C->Leaf, C->Kind);
  });
  return F;
}

/// "a, b/c and d", where nothing tells which of b and c was used.
std::string TypeExaminer::listNames(ArrayRef<StructRow> Fields,
                                    size_t Limit) const {
  SmallVector<std::string> Names;
  for (const StructRow &Row : Fields.take_front(Limit)) {
    SmallVector<StringRef> Sharing;
    for (const StructRow &Other : Struct.Rows)
      if (Other.Member && (Other.Member == Row.Member || overlap(Row, Other)))
        Sharing.push_back(Other.Member->Name);
    Names.push_back(join(Sharing, "/"));
  }
  if (Fields.size() > Limit)
    Names.push_back(formatCount(Fields.size() - Limit) + " more");
  const std::string Last = Names.pop_back_val();
  return Names.empty() ? Last : join(Names, ", ") + " and " + Last;
}

bool TypeExaminer::reportDead(StringLiteral Kind, Rows Fields, StringRef Fault,
                              StringRef Remedy) {
  const uint64_t Wasted = sizeOf(Fields) * Elements;
  const std::optional<double> Impact = impactOfBytes(P, Type.Sum, Wasted);
  if (!Impact)
    return false;
  std::ranges::sort(Fields, std::greater(), [](const StructRow &Row) {
    return std::pair(Row.Size, ~Row.Offset);
  });
  const bool One = Fields.size() == 1;
  Finding &F = add(Kind, *Impact);
  F.Title = formatBytes(Wasted) + " is in " +
            (One ? "a field" : formatCount(Fields.size()) + " fields") +
            " of " + U.Type->Name + (One ? " that is " : " that are ") +
            Fault.str();
  F.Evidence = "In " + instances() + ", " + listNames(Fields, 12) +
               (One ? " takes " : " take ") + formatBytes(sizeOf(Fields)) +
               " of " + formatBytes(Struct.Size) + " each." +
               describeBlindSpots(P) +
               " Nor would that of instances on the stack, in another type's "
               "array or library member, or of unknown type.";
  F.Remedy = Remedy;
  return true;
}

static bool hasTrailingBytes(const Context *C) {
  return C->Stats.Detail->Type->Form == ObjectType::Shape::Header;
}

/// Its trailing bytes may be more instances.
static bool mayBeArray(const Context *C) {
  const Usage &U = *C->Stats.Detail;
  return hasTrailingBytes(C) && U.MaxSize > U.Type->Size &&
         U.MaxSize % U.Type->Size == 0 && U.Bytes % U.Type->Size == 0;
}

void TypeExaminer::findDeadFields(const DeclaredFields &Declared) {
  const bool IsHeader = any_of(Type.Contexts, hasTrailingBytes);
  Rows Unused;
  Rows WriteOnly;
  uint64_t Alignment = 1;
  for (const StructRow &Row : Struct.Rows) {
    if (!Row.Member)
      continue;
    const DeclaredFields::Use Anywhere = Declared.useOf(*Row.Member);
    const bool IsFlexibleArray = IsHeader &&
                                 Row.Member == &U.Type->Fields.back() &&
                                 Row.Member->TypeName.ends_with(']');
    if (Anywhere.Read || Row.Overlaps || IsFlexibleArray)
      Alignment = std::max(Alignment, alignmentOf(Row));
    else
      (Anywhere.Written ? WriteOnly : Unused).push_back(Row);
  }
  // Padding could take their place.
  if (sizeOf(Unused) + sizeOf(WriteOnly) + Struct.HoleBytes +
          Struct.PaddingBytes <
      MinAlign(Alignment, Struct.Size))
    return;
  if (reportDead("unused-fields", Unused, "never used",
                 "Remove what no input needs. Move the rest to a part that is "
                 "allocated on demand."))
    for (const Context *C : Type.Contexts)
      P.InUnusedFields[C] = sizeOf(Unused);
  if (reportDead(
          "write-only", WriteOnly, "written but never read",
          "Remove what no input reads, with its stores. Move the rest to "
          "a part that is allocated on demand."))
    for (const Context *C : Type.Contexts)
      P.InWriteOnlyFields[C] = sizeOf(WriteOnly);
}

/// Returns the fields with at least a quarter of the uses of the hottest. One
/// field stands for those that it overlaps.
Rows TypeExaminer::hotFields() const {
  uint64_t Most = 0;
  for (const StructRow &Row : Struct.Rows)
    if (Row.Member)
      Most = std::max(Most, usesOf(Row));
  Rows Hot;
  if (Most / MinUsesPerElement < Elements)
    return Hot;
  for (const StructRow &Row : Struct.Rows) {
    if (!Row.Member || usesOf(Row) < Most / 4)
      continue;
    if (Hot.empty() || Row.Offset >= Hot.back().end())
      Hot.push_back(Row);
    else if (Row.end() > Hot.back().end())
      Hot.back().Size = Row.end() - Hot.back().Offset;
  }
  return Hot;
}

void TypeExaminer::findScatteredFields() {
  const Rows Hot = hotFields();
  if (Hot.size() < 2 || sizeOf(Hot) > MaxHotBytes)
    return;
  UInt128 HotUses = 0;
  for (const StructRow &Row : Hot)
    HotUses += usesOf(Row);
  UInt128 AllUses = HotUses;
  for (const StructRow &Row : Struct.Rows)
    if (Row.Member && none_of(Hot, [&](const StructRow &Other) {
          return overlap(Row, Other);
        }))
      AllUses += usesOf(Row);

  // A library's fields stay, and the others go where the first of the user's
  // is.
  Rows Gathered;
  Rows Movable;
  for (const StructRow &Row : Hot)
    (Row.Member->Internal ? Gathered : Movable).push_back(Row);
  if (Movable.empty())
    return;
  // Words go first, so that the order makes no holes.
  std::ranges::sort(Movable, std::greater(), [](const StructRow &Row) {
    return std::tuple(MinAlign(Row.Size, 8), usesOf(Row), ~Row.Offset);
  });
  StructRow Block = *find_if(Struct.Rows, [](const StructRow &Row) {
    return Row.Member && !Row.Member->Internal;
  });
  Block.Size = sizeOf(Movable);
  Gathered.push_back(Block);

  const uint64_t LinesNow = countLines(Hot, 0);
  const uint64_t LinesAfter = countLines(Gathered, 0);
  // A vector access counts once, but for several fields.
  const double Share =
      std::min(shareOf(HotUses, AllAccesses), shareOf(U.Accesses, AllAccesses));
  const bool OneAtATime =
      Elements == U.Objects && !Type.Sum.overlapped().value_or(true);
  if (LinesAfter >= LinesNow || meanLines(Hot) - meanLines(Gathered) < 0.5 ||
      OneAtATime || shareOf(HotUses, AllUses) < MinHotShare ||
      Share < MinAccessShare || perRun(P, U.Accesses) < MinHotAccesses ||
      perRun(P, Elements) * LinesNow * CacheLineBytes < MinHotLineBytes)
    return;

  Finding &F =
      add("scattered-fields", Share * shareOf(LinesNow - LinesAfter, LinesNow));
  F.Title = formatCount(Hot.size()) + " hot fields of " + U.Type->Name +
            " are spread over " + formatCount(LinesNow) +
            " cache lines, where " + formatCount(LinesAfter) + " would do";
  const UInt128 PerLine = UInt128{Elements} * CacheLineBytes;
  F.Evidence = listNames(Hot, 12) + " take " + formatBytes(sizeOf(Hot)) +
               " of " + formatBytes(Struct.Size) + ", and have " +
               percent(shareOf(HotUses, AllUses)) +
               " of the uses of its fields. A visit to them in all " +
               instances() + " loads " + formatBytes(LinesNow * PerLine) +
               " instead of " + formatBytes(LinesAfter * PerLine) +
               ", if each begins a line.";
  F.Remedy = "If they are used together, declare first, in this order: " +
             listNames(Movable, MaxHotBytes) + ".";
  if (sizeOf(Hot) <= Struct.Size / 2)
    F.Remedy += " Or split the type into those and a cold part.";
  if (Type.Sum.OverlapsMayBeMissed && any_of(Hot, [&](const StructRow &Row) {
        return Row.Use && Row.Use->Writes > Elements;
      }))
    F.Remedy += " Keep apart what different threads write.";
}

std::vector<Finding> findings::findFieldProblems(ProfileFacts &P) {
  const UInt128 AllAccesses = P.V.totals().Accesses.value_or(0);
  auto MayLackAccesses = [&](const Context *C) {
    return uninstrumentedOwner(P, *C) || isArena(C->Stats);
  };

  auto IsFullySeen = [&](const TypeUsage &Type) {
    return !P.Estimated && Type.Sum.hasFullDetail() &&
           none_of(Type.Contexts, MayLackAccesses);
  };

  const std::vector<TypeUsage> Types = sumByType(P.V);
  DeclaredFields Declared;
  for (const TypeUsage &Type : Types) {
    // Unless realloc's results have this type too, their reads are missing.
    const bool MayLackReads = Type.Sum.Detail->Reallocated > Type.Sum.Growths ||
                              any_of(Type.Contexts, mayBeArray);
    Declared.add(*Type.Sum.Detail, MayLackReads || !IsFullySeen(Type));
  }

  std::vector<Finding> Found;
  for (const TypeUsage &Type : Types) {
    // A type of which nothing is read is a case for the rules on bytes.
    if (!IsFullySeen(Type) || Type.Sum.Detail->Read == 0)
      continue;
    TypeExaminer Examiner(P, Type, AllAccesses, Found);
    Examiner.findDeadFields(Declared);
    Examiner.findScatteredFields();
  }
  return Found;
}
