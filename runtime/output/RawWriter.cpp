//===- RawWriter.cpp - Writes a .heapraw file -----------------------------===//

#include "runtime/output/RawWriter.h"

#include "format/Packing.h"
#include "runtime/output/Caveats.h"
#include "runtime/stacks/Contexts.h"
#include "runtime/survey/History.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace heapprof::rt {

using raw::SectionKind;

/// A larger file has its tables packed. Older releases can read the others.
static constexpr uint64_t MaxPlainSize = uint64_t{1} << 20;

namespace {

/// Buffers and checksums the bytes of a file, or only counts them.
class Sink {
public:
  explicit Sink(bool Packs) : Packs(Packs) {}

  /// Turns one that has counted a file into one that writes it.
  void rewind(const os::File &To) {
    Out = &To;
    Size = NumSections = 0;
  }

  void putBytes(std::string_view Bytes) {
    while (Out && !Bytes.empty()) {
      const size_t Used = Size % sizeof Buffer;
      const size_t Part = std::min(Bytes.size(), sizeof Buffer - Used);
      std::copy_n(Bytes.data(), Part, Buffer + Used);
      Bytes.remove_prefix(Part);
      Size += Part;
      if (Used + Part == sizeof Buffer)
        flush(sizeof Buffer);
    }
    Size += Bytes.size();
  }

  template <typename T> void put(const T &Value) {
    putBytes({reinterpret_cast<const char *>(&Value), sizeof Value});
  }

  /// \p ForEach passes each element to its argument, and is called twice.
  template <typename T, typename Source>
  void putSection(SectionKind Kind, Source ForEach) {
    uint64_t Count = 0;
    ForEach([&](const T &) { ++Count; });
    put(raw::SectionHeader{Kind, sizeof(T), Count});
    if (Out)
      ForEach([&](const T &Element) { put(Element); });
    else
      Size += Count * sizeof(T);
    endSection();
  }

  /// The same for a section that grows with the number of contexts. Each call
  /// of \p ForEach must pass the very same values.
  template <typename T, typename Source>
  void putTable(SectionKind Kind, Source ForEach) {
    if (!Packs) {
      putSection<T>(Kind, ForEach);
      return;
    }
    HEAPPROF_ASSERT(NumSections < std::size(Tables));
    auto &[Count, PackedSize] = Tables[NumSections];
    if (!Out)
      forEachPacked<T>(ForEach, [&](std::string_view Bytes) {
        ++Count;
        PackedSize += Bytes.size();
      });
    put(raw::SectionHeader{SectionKind::Packed, 1,
                           sizeof(raw::SectionHeader) + PackedSize});
    put(raw::SectionHeader{Kind, sizeof(T), Count});
    if (Out)
      forEachPacked<T>(ForEach,
                       [&](std::string_view Bytes) { putBytes(Bytes); });
    else
      Size += PackedSize;
    endSection();
  }

  /// Writes the trailer, and returns the first error.
  int finish() {
    flush(Size % sizeof Buffer);
    const raw::Trailer Trailer = {Checksum};
    return Error != 0 ? Error : Out->write(&Trailer, sizeof Trailer);
  }

  uint64_t Size = 0;
  uint32_t NumSections = 0;

private:
  template <typename T, typename Source, typename Visitor>
  static void forEachPacked(Source ForEach, Visitor Visit) {
    constexpr size_t NumWords = sizeof(T) / sizeof(uint64_t);
    using Words = std::array<uint64_t, NumWords>;
    Words Last = {};
    ForEach([&](const T &Element) {
      const auto Next = std::bit_cast<Words>(Element);
      char Bytes[raw::packing::maxPackedSize(NumWords)];
      Visit(std::string_view(Bytes,
                             raw::packing::pack(Next, Last.data(), Bytes)));
      Last = Next;
    });
  }

  void endSection() {
    while (Size % 8 != 0)
      put('\0');
    ++NumSections;
  }

  void flush(size_t Used) {
    Checksum = raw::extendChecksum(Checksum, Buffer, Used);
    if (Error == 0)
      Error = Out->write(Buffer, Used);
  }

  /// Static, since a dump may be taken on a small stack.
  static inline char Buffer[size_t{64} << 10];
  const os::File *Out = nullptr;
  bool Packs;
  /// By the number of the section, as they were counted.
  struct {
    uint64_t Count;
    uint64_t PackedSize;
  } Tables[32] = {};
  uint64_t Checksum = raw::ChecksumSeed;
  int Error = 0;
};

} // namespace

static uint32_t countBuckets(const Histogram &Values) {
  uint32_t Count = 0;
  Values.forEachBucket([&](raw::Bucket) { ++Count; });
  return Count;
}

template <typename Visitor>
static void forEachLevel(const Series &History, uint64_t DurationNs,
                         Visitor Visit) {
  const std::span<const int64_t> Bytes = History.intervals();
  for (size_t Index = 0; Index < Bytes.size(); ++Index)
    if (Index == 0 || Bytes[Index] != Bytes[Index - 1])
      Visit(raw::Level{static_cast<uint64_t>(static_cast<double>(DurationNs) *
                                             History.shareBefore(Index)),
                       static_cast<uint64_t>(Bytes[Index])});
}

/// See Metrics.def. This stays in ticks, as the clock's rate may be refined
/// while the file is written.
static uint64_t runLeft(const Figures::Scalars &Total, os::Clock::Ticks Now) {
  const __uint128_t IfAllWereLive = __uint128_t{Now} * Total.Objects;
  // The clocks of two CPUs may disagree a little.
  if (Total.Ends >= IfAllWereLive || Now <= TheHistory.start())
    return 0;
  const os::Clock::Ticks Duration = Now - TheHistory.start();
  const __uint128_t Mean = (IfAllWereLive - Total.Ends) / Total.Objects;
  return std::min<__uint128_t>(Mean, Duration) * 1000 * Total.Objects /
         Duration;
}

/// Those of a context whose figures are packed are all zero.
static const Tally::ContextTotals &totalsOf(const Tally::Entry &Own) {
  static constexpr Tally::ContextTotals None = {};
  return Own.Totals ? *Own.Totals : None;
}

static raw::Context toRaw(Contexts::Context Stack, const Tally::Entry &Own,
                          os::Clock::Ticks Now) {
  const Tally::ContextTotals &Sum = totalsOf(Own);
  const Figures All = Own.figures();
  const Figures::Scalars &Total = All.Total;
  raw::Context Raw = {};
  Raw.Flags = Stack.Flags |
              (Own.AllocatingAccounts > 1 ? raw::Context::ManyThreads : 0);
  Raw.NumSizeBuckets = countBuckets(All.Sizes);
  Raw.NumLifetimeBuckets = countBuckets(All.Lifetimes);
  Raw.Allocations = Total.Objects;
  Raw.Bytes = Total.Bytes;
  Raw.Size = Total.SizeRange.range();
  Raw.Accesses = Total.Accesses;
  Raw.ObjectAccesses = Total.AccessRange.range();
  Raw.LifetimeNsLow = static_cast<uint64_t>(Total.Nanoseconds);
  Raw.LifetimeNsHigh = static_cast<uint64_t>(Total.Nanoseconds >> 64);
  Raw.LifetimeNs = Total.LifetimeRange.range();
  Raw.BytesAtPeak = static_cast<uint64_t>(Own.BytesAtPeak);
  Raw.RunLeft = runLeft(Total, Now);
  Raw.LostObjects = Sum.LostObjects;
  Raw.LostBytes = Sum.LostBytes;
  Raw.IndirectlyLostBytes = Sum.IndirectlyLostBytes;
  Raw.LostThroughBytes = Sum.LostThroughBytes;
  Raw.PinnedBytes = Sum.PinnedBytes;
  Raw.MappedBytes = Sum.MappedBytes;
  Raw.MappedResidentBytes = Sum.MappedResidentBytes;
#define HEAPPROF_COUNTER(Field, ...) Raw.Field = Total.Field;
#include "format/Metrics.def"
  return Raw;
}

static void putHistory(Sink &Out, const Snapshot &Figures,
                       uint64_t DurationNs) {
  const os::Clock::Ticks Start = TheHistory.start();
  // The dump's own reading comes a little after its moment. The rate of the
  // clock is still being refined, so one ratio serves all times.
  const auto TimeOf = [&](os::Clock::Ticks Time) {
    const auto Length = static_cast<double>(Figures.Time - Start);
    const auto Part = static_cast<double>(std::max(Time, Start) - Start);
    return Part >= Length
               ? DurationNs
               : static_cast<uint64_t>(static_cast<double>(DurationNs) * Part /
                                       Length);
  };
  Out.putSection<raw::Moment>(SectionKind::Moments, [&](auto Put) {
    for (const auto &[Time, Each] : TheHistory.Heap.samples())
      Put({TimeOf(Time), Each->Bytes, Each->Cutoff,
           static_cast<uint64_t>(std::count_if(
               Each->Leaders, Each->Leaders + Each->NumLeaders,
               [&](ContextId Id) { return Figures.isWritten(Id); }))});
  });
  Out.putSection<raw::Share>(SectionKind::Shares, [&](auto Put) {
    for (const auto &[Time, Each] : TheHistory.Heap.samples())
      for (size_t Index = 0; Index < Each->NumLeaders; ++Index)
        if (const ContextId Id = Each->Leaders[Index]; Figures.isWritten(Id))
          Put({Figures.Entries[Id].Position, Each->Shares[Index]});
  });
  if (!Figures.WasRead)
    return;
  const Readings &Resident = TheHistory.Resident;
  Out.putSection<raw::Residency>(SectionKind::Residencies, [&](auto Put) {
    for (raw::Residency Each : {Resident.peak(), Resident.latest()}) {
      Each.TimeNs = TimeOf(Each.TimeNs);
      Put(Each);
    }
  });
  Out.putSection<raw::Level>(SectionKind::ResidentTimeline, [&](auto Put) {
    for (const auto &[Time, Bytes] : Resident.samples())
      Put({TimeOf(Time), *Bytes});
  });
}

static void putSections(Sink &Out, raw::Run Run, std::string_view Program,
                        std::string_view Host, const Snapshot &Figures,
                        std::span<const Caveat> Notes) {
  // Strings are stored in the order in which they are referred to.
  uint32_t StringsSize = 0;
  const auto Refer = [&](std::string_view String) {
    const auto Size = static_cast<uint32_t>(String.size());
    return raw::String{std::exchange(StringsSize, StringsSize + Size), Size};
  };
  const auto ForEachModule = [&](auto Visit) {
    for (uint32_t Index = 0; Index < Figures.NumModules; ++Index)
      Visit(Contexts::Modules[Index]);
  };
  const auto ForEachContext = [&](auto Visit) {
    for (ContextId Id = 0; Id < Figures.Entries.size(); ++Id)
      if (Figures.isWritten(Id))
        Visit(Contexts::All[Id], Figures.Entries[Id]);
  };
  const auto ForEachTotals = [&](auto Visit) {
    ForEachContext([&](auto, const auto &Own) { Visit(totalsOf(Own)); });
  };

  Run.Program = Refer(Program);
  Run.Host = Refer(Host);
  Out.putSection<raw::Run>(SectionKind::Run, [&](auto Put) { Put(Run); });
  Out.putSection<char>(SectionKind::Strings, [&](auto Put) {
    std::ranges::for_each(Program, Put);
    std::ranges::for_each(Host, Put);
    ForEachModule([&](const Contexts::Module &Each) {
      std::ranges::for_each(Each.Path, Put);
      std::ranges::for_each(Each.BuildId, Put);
    });
    for (const Caveat &Each : Notes) {
      std::ranges::for_each(Each.Kind, Put);
      std::ranges::for_each(Each.Message, Put);
    }
    ForEachTotals([&](const auto &Sum) {
      if (Sum.Usage)
        std::ranges::for_each(Sum.Usage->Type, Put);
    });
  });
  Out.putSection<raw::Module>(SectionKind::Modules, [&](auto Put) {
    StringsSize = Run.Host.Offset + Run.Host.Size;
    ForEachModule([&](const Contexts::Module &Each) {
      Put({Refer(Each.Path), Refer(Each.BuildId), Each.Flags});
    });
  });
  const uint32_t FirstCaveat = StringsSize;
  Out.putSection<raw::Caveat>(SectionKind::Caveats, [&](auto Put) {
    StringsSize = FirstCaveat;
    for (const Caveat &Each : Notes)
      Put({Refer(Each.Kind), Refer(Each.Message)});
  });
  Out.putTable<raw::Node>(SectionKind::Nodes,
                          [&](auto Put) { Figures.Nodes.forEach(Put); });
  Out.putTable<raw::Context>(SectionKind::Contexts, [&](auto Put) {
    ForEachContext([&](auto Stack, const auto &Own) {
      raw::Context Raw = toRaw(Stack, Own, Figures.Time);
      Raw.Leaf = Figures.Nodes.numberOf(Stack.Leaf);
      Put(Raw);
    });
  });
  Out.putTable<raw::Bucket>(SectionKind::Buckets, [&](auto Put) {
    ForEachContext([&](auto, const auto &Own) {
      const auto All = Own.figures();
      All.Sizes.forEachBucket(Put);
      All.Lifetimes.forEachBucket(Put);
    });
  });
  Out.putSection<raw::Level>(SectionKind::Timeline, [&](auto Put) {
    forEachLevel(Figures.History, Run.DurationNs, Put);
  });
  putHistory(Out, Figures, Run.DurationNs);
  if ((Run.Flags & raw::Run::Sampled) != 0)
    Out.putTable<raw::Uncertainty>(SectionKind::Uncertainties, [&](auto Put) {
      ForEachTotals([&](const auto &Sum) {
        Put(Sum.All.Error ? *Sum.All.Error : raw::Uncertainty());
      });
    });
  if (!Figures.ByName.empty())
    Out.putSection<raw::NamedThreads>(SectionKind::Threads, [&](auto Put) {
      std::ranges::for_each(Figures.ByName, Put);
    });
  if (!Figures.hasUsages())
    return;

  // A context that only maps memory has none.
  const auto UsageOf = [](const Tally::ContextTotals &Sum) {
    return Sum.Usage ? *Sum.Usage : Tally::ByteUsage();
  };
  const uint32_t FirstType = StringsSize;
  Out.putTable<raw::Usage>(SectionKind::Usages, [&](auto Put) {
    StringsSize = FirstType;
    ForEachTotals([&](const auto &Sum) {
      raw::Usage Header = UsageOf(Sum).Header;
      Header.Type = Refer(UsageOf(Sum).Type);
      Put(Header);
    });
  });
  Out.putTable<raw::Stretch>(SectionKind::Stretches, [&](auto Put) {
    ForEachTotals([&](const auto &Sum) {
      std::ranges::for_each(UsageOf(Sum).Stretches, Put);
    });
  });
}

int writeRawProfile(const os::File &Out, raw::Run Run, std::string_view Program,
                    std::string_view Host, const Snapshot &Figures,
                    std::span<const Caveat> Notes) {
  // A dry run gives the header, as the output may be a pipe.
  const auto DryRun = [&](bool Packs) {
    Sink Counter(Packs);
    putSections(Counter, Run, Program, Host, Figures, Notes);
    return Counter;
  };
  bool Packs = Figures.NumWritten * sizeof(raw::Context) > MaxPlainSize;
  Sink File = DryRun(Packs);
  if (!Packs && File.Size > MaxPlainSize) {
    Packs = true;
    File = DryRun(Packs);
  }

  const raw::FileHeader Header = {
      raw::Magic, Packs ? raw::PackedVersion : raw::Version, File.NumSections,
      sizeof(raw::FileHeader) + File.Size + sizeof(raw::Trailer)};
  File.rewind(Out);
  File.put(Header);
  putSections(File, Run, Program, Host, Figures, Notes);
  return File.finish();
}

bool isDumpOf(const raw::Run &Run, const char *Path) {
  uint64_t Id[2];
  return os::File::openToRead(Path).readAt(sizeof(raw::FileHeader) +
                                               sizeof(raw::SectionHeader) +
                                               offsetof(raw::Run, Id),
                                           Id, sizeof Id) == sizeof Id &&
         Id[0] == Run.Id[0] && Id[1] == Run.Id[1];
}

} // namespace heapprof::rt
