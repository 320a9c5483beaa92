//===- RawFile.cpp - A checked view of a .heapraw file --------------------===//

#include "profile/io/RawFile.h"
#include "format/Packing.h"
#include "profile/io/InputFile.h"
#include "profile/io/InputLimits.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <bit>

using namespace llvm;
using namespace heapprof;

static_assert(std::endian::native == std::endian::little,
              "raw files are read without swapping bytes");

/// The most bytes of stacks for each byte of the unpacked file.
constexpr uint64_t MaxExpansion = 4096;
/// The limit on a file with its sections unpacked.
constexpr uint64_t MaxUnpackedSize = uint64_t{16} << 30;
/// The limit on all paths, build IDs and names together.
constexpr uint64_t MaxNameBytes = uint64_t{16} << 20;

template <typename T> static T readFront(StringRef Data) {
  return RawSection<T>(Data, sizeof(T))[0];
}

/// Checks the version, the size and the checksum.
static Expected<raw::FileHeader> readHeader(StringRef Data) {
  if (Data.size() < sizeof(raw::FileHeader) + sizeof(raw::Trailer))
    return makeTruncatedError(Data.size());
  auto Header = readFront<raw::FileHeader>(Data);
  if (Header.Magic != raw::Magic)
    return makeCorruptError("wrong magic number");
  if (Header.Version != raw::Version && Header.Version != raw::PackedVersion)
    return makeVersionError(Header.Version, raw::PackedVersion);
  if (Data.size() < Header.FileSize)
    return makeTruncatedError(Data.size());
  if (Data.size() > Header.FileSize || Data.size() % 8 != 0)
    return makeCorruptError("its size differs from that in its header");

  StringRef Covered = Data.drop_back(sizeof(raw::Trailer));
  if (raw::extendChecksum(raw::ChecksumSeed, Covered.data(), Covered.size()) !=
      readFront<raw::Trailer>(Data.drop_front(Covered.size())).Checksum)
    return makeCorruptError("wrong checksum");
  return Header;
}

template <typename T>
static bool setSection(RawSection<T> &Section, StringRef Bytes, size_t Stride,
                       size_t LeastStride = sizeof(T)) {
  if (Stride < LeastStride)
    return false;
  Section = {Bytes, Stride};
  return true;
}

static bool addSection(RawFile &File, const raw::SectionHeader &Header,
                       StringRef Bytes) {
  switch (Header.Kind) {
  case raw::SectionKind::Packed:
    return false;
  case raw::SectionKind::Run:
    if (Header.NumElements != 1 || Bytes.size() < sizeof(raw::Run))
      return false;
    File.Run = readFront<raw::Run>(Bytes);
    return true;
  case raw::SectionKind::Strings:
    File.Strings = Bytes;
    return true;
  case raw::SectionKind::Modules:
    return setSection(File.Modules, Bytes, Header.ElementSize);
  case raw::SectionKind::Nodes:
    return setSection(File.Nodes, Bytes, Header.ElementSize);
  case raw::SectionKind::Contexts:
    return setSection(File.Contexts, Bytes, Header.ElementSize,
                      offsetof(raw::Context, Growths));
  case raw::SectionKind::Usages:
    return setSection(File.Usages, Bytes, Header.ElementSize,
                      offsetof(raw::Usage, Shared));
  case raw::SectionKind::Stretches:
    return setSection(File.Stretches, Bytes, Header.ElementSize);
  case raw::SectionKind::Timeline:
    return setSection(File.Timeline, Bytes, Header.ElementSize);
  case raw::SectionKind::Caveats:
    return setSection(File.Caveats, Bytes, Header.ElementSize);
  case raw::SectionKind::Buckets:
    return setSection(File.Buckets, Bytes, Header.ElementSize);
  case raw::SectionKind::Residencies:
    return Header.NumElements == 2 &&
           setSection(File.Residencies, Bytes, Header.ElementSize);
  case raw::SectionKind::ResidentTimeline:
    return setSection(File.ResidentTimeline, Bytes, Header.ElementSize);
  case raw::SectionKind::Moments:
    return Header.NumElements <= MaxMoments &&
           setSection(File.Moments.emplace(), Bytes, Header.ElementSize);
  case raw::SectionKind::Shares:
    return setSection(File.Shares, Bytes, Header.ElementSize);
  case raw::SectionKind::Threads:
    return setSection(File.Threads, Bytes, Header.ElementSize);
  case raw::SectionKind::Uncertainties:
    return setSection(File.Uncertainties.emplace(), Bytes, Header.ElementSize);
  }
  return true; // A later runtime wrote it.
}

/// Replaces \p Header and \p Bytes with the section that they stand for, and
/// adds what that gains to \p FileSize.
static Error unpackSection(RawFile &File, raw::SectionHeader &Header,
                           StringRef &Bytes, uint64_t &FileSize) {
  const auto Invalid = [] {
    return makeCorruptError("invalid packed section");
  };
  if (Bytes.size() < sizeof Header)
    return Invalid();
  Header = readFront<raw::SectionHeader>(Bytes);
  std::span<const uint8_t> In(Bytes.bytes_begin() + sizeof Header,
                              Bytes.bytes_end());
  const size_t NumWords = Header.ElementSize / sizeof(uint64_t);
  if (NumWords == 0 || Header.ElementSize % sizeof(uint64_t) != 0 ||
      Header.NumElements > In.size() / raw::packing::numGroups(NumWords))
    return Invalid();
  const uint64_t Size = Header.NumElements * Header.ElementSize;
  FileSize = FileSize - In.size() + Size;
  if (Error E = checkSize("it unpacks to", FileSize, MaxUnpackedSize))
    return E;

  uint64_t *const Words = File.Unpacked
                              .emplace_back(std::make_unique<uint64_t[]>(
                                  Header.NumElements * NumWords))
                              .get();
  for (size_t I = 0; I != Header.NumElements; ++I) {
    uint64_t *const Element = Words + (I * NumWords);
    if (I != 0)
      std::copy_n(Element - NumWords, NumWords, Element);
    if (!raw::packing::unpack(In, {Element, NumWords}))
      return Invalid();
  }
  Bytes = {reinterpret_cast<const char *>(Words), Size};
  return In.empty() ? Error::success() : Invalid();
}

/// Sets the size in \p Whole to that of the file with its sections unpacked.
static Error readSections(RawFile &File, StringRef Body,
                          raw::FileHeader &Whole) {
  SmallSet<raw::SectionKind, 16> Seen;
  for (uint32_t I = 0; I < Whole.NumSections; ++I) {
    if (Body.size() < sizeof(raw::SectionHeader))
      return makeCorruptError("a section is missing");
    auto Header = readFront<raw::SectionHeader>(Body);
    Body = Body.drop_front(sizeof Header);
    auto Size =
        SaturatingMultiply<uint64_t>(Header.ElementSize, Header.NumElements);
    if (Size > Body.size())
      return makeCorruptError("a section is larger than the file");
    StringRef Bytes = Body.take_front(Size);
    if (Header.Kind == raw::SectionKind::Packed &&
        Whole.Version == raw::PackedVersion)
      if (Error E = unpackSection(File, Header, Bytes, Whole.FileSize))
        return E;
    if (!Seen.insert(Header.Kind).second || !addSection(File, Header, Bytes))
      return makeCorruptError("invalid section of kind " +
                              Twine(static_cast<uint32_t>(Header.Kind)));
    Body = Body.drop_front(alignTo(Size, 8));
  }
  if (!Body.empty())
    return makeCorruptError("unexpected bytes follow the last section");
  if (!Seen.contains(raw::SectionKind::Run))
    return makeCorruptError("it describes no run");
  return Error::success();
}

static Error checkReferences(const RawFile &File) {
  auto InRange = [&](raw::String S) {
    return uint64_t{S.Offset} + S.Size <= File.Strings.size();
  };
  if (!InRange(File.Run.Program) || !InRange(File.Run.Host))
    return makeCorruptError("a string is out of range");
  for (const raw::Module &M : File.Modules.elements())
    if (!InRange(M.Path) || !InRange(M.BuildId))
      return makeCorruptError("a string is out of range");
  for (const raw::Caveat &C : File.Caveats.elements())
    if (!InRange(C.Kind) || !InRange(C.Message))
      return makeCorruptError("a string is out of range");

  const size_t NumModules = File.Modules.size();
  if (NumModules > raw::Node::NoModule)
    return makeCorruptError("it has more modules than frames can refer to");
  const size_t NumNodes = File.Nodes.size();
  for (size_t I = 0; I != NumNodes; ++I) {
    raw::Node N = File.Nodes[I];
    if (N.Caller > I)
      return makeCorruptError("the stacks do not form a tree");
    if (N.Module != raw::Node::NoModule && N.Module >= NumModules)
      return makeCorruptError("a frame's module is out of range");
  }

  uint64_t NumBuckets = 0;
  for (const raw::Context &C : File.Contexts.elements()) {
    if (C.Leaf > NumNodes)
      return makeCorruptError("a context's stack is out of range");
    NumBuckets += uint64_t{C.NumSizeBuckets} + C.NumLifetimeBuckets;
  }
  if (NumBuckets != File.Buckets.size())
    return makeCorruptError("the histograms do not match the contexts");
  return Error::success();
}

static Error checkHistograms(const RawFile &File) {
  size_t Next = 0;
  Histogram Scratch;
  auto IsValid = [&](uint32_t Size) {
    Scratch.clear();
    return File.readHistogram(Next, Size, Scratch);
  };
  for (const raw::Context &C : File.Contexts.elements()) {
    if (!IsValid(C.NumSizeBuckets) || !IsValid(C.NumLifetimeBuckets))
      return makeCorruptError("invalid histogram");
  }
  return Error::success();
}

bool RawFile::readUsage(size_t Context, size_t &Next, Usage &U) const {
  const raw::Context C = Contexts[Context];
  const raw::Usage Raw = Usages[Context];
  U.Objects = C.Allocations;
  U.Bytes = C.Bytes;
  U.Accesses = C.Accesses - Raw.Totals.PlainAccesses;
  U.PlainAccesses = Raw.Totals.PlainAccesses;
  U.Read = Raw.Totals.Read;
  U.Written = Raw.Totals.Written;
  U.Touched = Raw.Totals.Touched;
  U.OnlyWritten = Raw.Totals.OnlyWritten;
  U.Reallocated = Raw.Totals.Reallocated;
  U.PoolAccesses = Raw.Shared.PoolAccesses;
  U.PoolBytes = Raw.Shared.PoolBytes;
  U.InheritedRead = Raw.Shared.InheritedRead;
  U.InheritedWritten = Raw.Shared.InheritedWritten;
  U.MaxSize = C.Allocations == 0 ? 0 : C.Size.Max;
  U.MixedTypes = (Raw.Flags & raw::Usage::NoOffsets) != 0;
  U.Type = Types.lookup(string(Raw.Type));
  uint32_t Begin = 0;
  for (uint32_t I = 0; I != Raw.NumStretches; ++I) {
    const raw::Stretch S = Stretches[Next++];
    if (S.Length > U.offsetLimit() - Begin)
      return false;
    const uint32_t End = Begin + S.Length;
    U.Offsets.append(std::exchange(Begin, End), {End, S.Reads, S.Writes});
  }
  return U.PlainAccesses <= C.Accesses && U.isConsistent();
}

static Error readTypes(RawFile &File, uint64_t FileSize) {
  uint64_t Bytes = 0;
  for (const raw::Usage &U : File.Usages.elements())
    Bytes += U.Type.Size;
  if (Error E = checkSize("its types expand to", Bytes,
                          expansionLimit(FileSize, /*Ratio=*/1)))
    return E;

  for (const raw::Usage &U : File.Usages.elements()) {
    const raw::String Where = U.Type;
    const StringRef Text = File.string(Where);
    if (Text.size() != Where.Size)
      return makeCorruptError("a string is out of range");
    if (Text.empty())
      continue;
    std::shared_ptr<const ObjectType> &Type = File.Types[Text];
    if (!Type && Text.size() >= sizeof(heapprof::detail::Type))
      Type =
          ObjectType::create(readFront<heapprof::detail::Type>(Text),
                             Text.drop_front(sizeof(heapprof::detail::Type)));
    if (!Type)
      return makeCorruptError("invalid layout of a type");
  }
  return Error::success();
}

static Error checkUsages(const RawFile &File) {
  const size_t NumUsages = File.Usages.size();
  uint64_t NumStretches = 0;
  for (size_t I = 0; I != NumUsages; ++I)
    NumStretches += File.Usages[I].NumStretches;
  if ((NumUsages != 0 && NumUsages != File.Contexts.size()) ||
      NumStretches != File.Stretches.size())
    return makeCorruptError("the byte counts do not match the contexts");
  for (size_t I = 0, Next = 0; I != NumUsages; ++I)
    if (Usage Scratch; !File.readUsage(I, Next, Scratch))
      return makeCorruptError("invalid byte counts");
  return Error::success();
}

static Error checkUncertainties(const RawFile &File) {
  // A NaN fails this too.
  const auto IsValid = [](const raw::Uncertainty &V) {
    return V.Allocations >= 0 && V.Bytes >= 0 && V.Accesses >= 0;
  };
  if (File.Uncertainties &&
      (File.Uncertainties->size() != File.Contexts.size() ||
       !all_of(File.Uncertainties->elements(), IsValid)))
    return makeCorruptError("invalid variances");
  return Error::success();
}

template <typename T> static bool isInOrderOfTime(const RawSection<T> &Series) {
  return is_sorted(Series.elements(),
                   [](const T &A, const T &B) { return A.TimeNs < B.TimeNs; });
}

static Error checkTimeline(const RawFile &File) {
  const RawSection<raw::Moment> Moments =
      File.Moments.value_or(RawSection<raw::Moment>());
  if (!isInOrderOfTime(File.Timeline) ||
      !isInOrderOfTime(File.ResidentTimeline) || !isInOrderOfTime(Moments))
    return makeCorruptError("the timeline is out of order");
  UInt128 NumShares = 0;
  for (const raw::Moment &M : Moments.elements())
    NumShares += M.NumShares;
  if (NumShares != File.Shares.size() ||
      any_of(File.Shares.elements(), [&](const raw::Share &S) {
        return S.Context >= File.Contexts.size();
      }))
    return makeCorruptError("the timeline does not match the contexts");
  return Error::success();
}

static Error checkNamesAndStacks(const RawFile &File, uint64_t FileSize) {
  uint64_t NameBytes = uint64_t{File.Run.Program.Size} + File.Run.Host.Size;
  for (const raw::Module &M : File.Modules.elements())
    NameBytes += uint64_t{M.Path.Size} + M.BuildId.Size;
  for (const raw::Caveat &C : File.Caveats.elements())
    NameBytes += uint64_t{C.Kind.Size} + C.Message.Size;
  if (Error E = checkSize("its names come to", NameBytes, MaxNameBytes))
    return E;

  StackMeter Stacks(File.Nodes.size());
  for (const raw::Node &N : File.Nodes.elements())
    Stacks.addNode(N.Caller, N.Module == raw::Node::NoModule
                                 ? 0
                                 : File.Modules[N.Module].Path.Size);
  for (const raw::Context &C : File.Contexts.elements())
    Stacks.addContext(C.Leaf);
  return Stacks.check(expansionLimit(FileSize, MaxExpansion));
}

Expected<RawFile> RawFile::parse(StringRef Data) {
  Expected<raw::FileHeader> Header = readHeader(Data);
  if (!Header)
    return Header.takeError();
  RawFile File{};
  StringRef Body =
      Data.drop_front(sizeof(raw::FileHeader)).drop_back(sizeof(raw::Trailer));
  if (Error E = readSections(File, Body, *Header))
    return E;
  if (Error E = checkReferences(File))
    return E;
  if (Error E = checkTimeline(File))
    return E;
  if (Error E = checkHistograms(File))
    return E;
  if (Error E = readTypes(File, Header->FileSize))
    return E;
  if (Error E = checkUsages(File))
    return E;
  if (Error E = checkUncertainties(File))
    return E;
  if (Error E = checkNamesAndStacks(File, Header->FileSize))
    return E;
  return File;
}
