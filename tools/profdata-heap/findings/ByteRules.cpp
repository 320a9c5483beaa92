//===- ByteRules.cpp - Findings on bytes that were not used ---------------===//
//
// A byte that lacks a read in one object may have been read elsewhere: after
// realloc moved it, as a part of a pool object, or in a forked child. So these
// rules subtract all that this may have happened to, and report what is left.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/StructView.h"
#include "profile/model/Units.h"
#include "tools/profdata-heap/findings/Rules.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::findings;

// The manual lists these limits. Bytes are per run.
constexpr double MinShare = 0.01;
constexpr double Mostly = 0.75;
constexpr uint64_t MinWastedBytes = 4 * KiB;
constexpr uint64_t MinUntouchedBytes = 32 * KiB;

static uint64_t saturatingSubtract(uint64_t Value, UInt128 Part) {
  return Part < Value ? Value - static_cast<uint64_t>(Part) : 0;
}

std::optional<double> findings::impactOfBytes(const ProfileFacts &P,
                                              const Figures &F,
                                              uint64_t Wasted) {
  const Totals &All = P.V.totals();
  const double Share = std::max(shareOf(Wasted, All.Bytes),
                                shareOf(Wasted, F.Bytes) *
                                    shareOf(F.BytesAtPeak, All.PeakBytes));
  return valueIf(perRun(P, Wasted) >= MinWastedBytes && Share >= MinShare,
                 Share);
}

std::string findings::describeBlindSpots(const ProfileFacts &P) {
  return std::string(P.Exited ? "" : " That is up to the dump.") +
         " Use by uninstrumented code" +
         (P.V.numLeftOut() == 0 ? ""
                                : ", or in contexts that are not selected,") +
         " would not be seen.";
}

static bool isFullySeen(const ProfileFacts &P, const Context &C) {
  return C.Stats.hasFullDetail() && !P.Estimated &&
         !uninstrumentedOwner(P, C) && !isOwnedBySystem(P, C);
}

/// Cannot overflow, as the sum of their bytes does not.
template <typename Counter>
static uint64_t sumOver(const PickedContexts &S, Counter Count) {
  uint64_t Sum = 0;
  for (const Context *C : S.Contexts)
    Sum += Count(*C);
  return Sum;
}

/// Whether \p Wasted is most of \p Whole, if \p PerElement bytes of each
/// element are left out of both.
static bool isMostOf(uint64_t Wasted, uint64_t Whole, const Usage &U,
                     uint64_t PerElement) {
  const UInt128 LeftOut = UInt128{PerElement} * U.numElements();
  return shareOf(saturatingSubtract(Wasted, LeftOut),
                 saturatingSubtract(Whole, LeftOut)) >= Mostly;
}

/// Returns how many bytes of an element a system library may use uncounted.
static uint64_t systemBytes(const Usage &U) {
  uint64_t Bytes = 0;
  if (U.Type)
    for (const Field &F : U.Type->Fields)
      Bytes += isUsedBySystem(F) ? F.Size : 0;
  return Bytes;
}

/// "1 MiB", or "At least 1 MiB".
static std::string describeAmount(uint64_t Certain, uint64_t Counted) {
  return (Certain == Counted ? "" : "At least ") + formatBytes(Certain);
}

/// "12 objects of 16 B hold 192 B"
static std::string describeHoldings(const ProfileFacts &P, const Figures &F) {
  std::string Text = countOf(F.Allocations, "object") + describeSizes(F);
  if (P.V.isOfPools())
    Text += " in a pool";
  return Text + (F.Allocations == 1 ? " holds " : " hold ") +
         percent(shareOf(F.Bytes, P.V.totals().Bytes)) +
         (P.V.isOfPools() ? " of the bytes of all pools" : " of all bytes");
}

//===-- Written, but never read -------------------------------------------===//

static uint64_t onlyWritten(const Context &C) {
  const Usage &U = *C.Stats.Detail;
  return saturatingSubtract(U.OnlyWritten,
                            (UInt128{U.Reallocated} * U.MaxSize) + U.PoolBytes +
                                U.InheritedRead);
}

static bool isWriteOnly(const ProfileFacts &P, const Context &C) {
  if (!isFullySeen(P, C))
    return false;
  const Usage &U = *C.Stats.Detail;
  const uint64_t Wasted = onlyWritten(C);
  return isMostOf(Wasted, U.Touched, U, 0) &&
         isMostOf(Wasted, U.Touched, U,
                  systemBytes(U) + P.InWriteOnlyFields.lookup(&C));
}

static std::optional<double> writeOnlyImpact(const ProfileFacts &P,
                                             const PickedContexts &S) {
  return impactOfBytes(P, S.Sum, sumOver(S, onlyWritten));
}

static void describeWriteOnly(const ProfileFacts &P, const PickedContexts &S,
                              Finding &Out) {
  const Usage &U = *S.Sum.Detail;
  Out.Title = describeAmount(sumOver(S, onlyWritten), U.OnlyWritten) +
              " is written but never read";
  Out.Evidence =
      describeHoldings(P, S.Sum) + ". Of the " + formatBytes(U.Touched) +
      " that were touched, " +
      (U.Read == 0 ? "none" : formatBytes(U.Touched - U.OnlyWritten)) +
      " were read." + describeBlindSpots(P);
  Out.Remedy = U.Read == 0
                   ? "Stop producing the data, or produce it on demand."
                   : "Fill or clear only the part that is needed, and allocate "
                     "no more than that.";
}

//===-- Capacity that is mostly untouched ---------------------------------===//

static uint64_t untouched(const Context &C) {
  const Usage &U = *C.Stats.Detail;
  return saturatingSubtract(U.Bytes - U.Touched,
                            UInt128{C.Stats.GrownFromBytes} + U.PoolBytes +
                                U.InheritedRead + U.InheritedWritten);
}

static bool isMostlyUntouched(const ProfileFacts &P, const Context &C) {
  if (!isFullySeen(P, C))
    return false;
  const Usage &U = *C.Stats.Detail;
  // Without any access, it is a case for "unused".
  if (U.Touched == 0 && !isArena(C.Stats))
    return false;
  const uint64_t Wasted = untouched(C);
  if (!isMostOf(Wasted, U.Bytes, U, 0))
    return false;
  const StructView Struct(U);
  return isMostOf(Wasted, U.Bytes, U,
                  Struct.HoleBytes + Struct.PaddingBytes + systemBytes(U) +
                      P.InUnusedFields.lookup(&C));
}

static std::optional<double> untouchedImpact(const ProfileFacts &P,
                                             const PickedContexts &S) {
  const uint64_t Wasted = sumOver(S, untouched);
  if (perRun(P, Wasted) < MinUntouchedBytes)
    return std::nullopt;
  return impactOfBytes(P, S.Sum, Wasted);
}

/// Names the field or the offsets with the most bytes that no object used, if
/// those are much of an element.
static std::string describeLargestGap(const Usage &U) {
  const StructView Struct(U);
  const StructRow *Largest = nullptr;
  uint64_t Most = Struct.Size / 4;
  for (const StructRow &Row : Struct.Rows) {
    const bool Counts = Row.Member
                            ? !isUsedBySystem(*Row.Member) && !Row.Overlaps
                            : Row.What == StructRow::Kind::Range;
    if (Counts && Row.Use && Row.Size - Row.Use->UsedOffsets > Most) {
      Largest = &Row;
      Most = Row.Size - Row.Use->UsedOffsets;
    }
  }
  if (!Largest)
    return "";
  if (Largest->Member)
    return " No object used " + formatBytes(Most) + " of the " +
           formatBytes(Largest->Size) + " of field " + Largest->Member->Name +
           ".";
  return " No object used offsets " + formatCount(Largest->Offset) + " to " +
         formatCount(Largest->end() - 1) + ".";
}

static void describeUntouched(const ProfileFacts &P, const PickedContexts &S,
                              Finding &Out) {
  // From this size on, glibc may map a block by itself.
  constexpr uint64_t MappedBytes = 128 * KiB;
  const Usage &U = *S.Sum.Detail;
  const uint64_t Wasted = sumOver(S, untouched);
  Out.Title = describeAmount(Wasted, U.Bytes - U.Touched) + " of " +
              formatBytes(U.Bytes) + " of capacity is never touched";
  Out.Evidence = describeHoldings(P, S.Sum) + ". " + formatBytes(U.Touched) +
                 " (" + percent(shareOf(U.Touched, U.Bytes)) +
                 ") were read or written";
  if (isArena(S.Sum))
    Out.Evidence +=
        ", besides " + formatBytes(U.PoolBytes) + " of pool objects.";
  else
    Out.Evidence += "." + (S.Sum.Growths == 0 ? describeLargestGap(U) : "");
  Out.Evidence += describeBlindSpots(P);
  Out.Remedy = "Allocate the size that is needed, or start small and grow.";
  if (S.Sum.Size.Min >= MappedBytes)
    Out.Remedy +=
        " Untouched pages of so large a block may cost only address space.";
}

ArrayRef<Rule> findings::byteRules() {
  static constexpr Rule Rules[] = {{"write-only", isWriteOnly, &Figures::Bytes,
                                    writeOnlyImpact, describeWriteOnly},
                                   {"untouched", isMostlyUntouched,
                                    &Figures::Bytes, untouchedImpact,
                                    describeUntouched}};
  return Rules;
}
