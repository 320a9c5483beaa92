//===- Reader.cpp - The installed reader library --------------------------===//
//
// Handles over a View, so that names, sites and classes are those of reports.
//
//===----------------------------------------------------------------------===//

#include "heapprof/reader.h"
#include "profile/analysis/Residency.h"
#include "profile/analysis/StructView.h"
#include "profile/analysis/UsageSummary.h"
#include "profile/analysis/View.h"
#include "profile/import/Load.h"
#include "profile/model/Units.h"
#include "llvm/Support/FileSystem.h"
#include <mutex>

namespace core = heapprof;
using namespace heapprof::reader;
using detail::Access;
using detail::Row;

struct detail::Data {
  Data(core::View V, std::vector<std::string> Warnings)
      : V(std::move(V)), Warnings(std::move(Warnings)) {}

  core::View V;
  std::vector<std::string> Warnings;
  /// Guards V.frames(), which demangles on demand.
  mutable std::mutex FramesLock;
};

struct detail::Settings {
  core::SearchPaths Search;
};

struct detail::Access {
  template <typename T, typename... Args> static T make(Args... Arguments) {
    return T(std::move(Arguments)...);
  }
  static Settings settings(const Options &How) {
    return How.Shared ? *How.Shared : Settings();
  }
};

/// The row of totals that is the whole profile's. The others are its runs'.
constexpr size_t AllRuns = SIZE_MAX;

static const core::Profile &tables(Row At) { return At.Owner->V.profile(); }
static const core::Run &runAt(Row At) { return tables(At).Runs[At.Index]; }
static const core::Node &nodeAt(Row At) { return tables(At).Nodes[At.Index]; }
static const core::Frame &frameAt(Row At) {
  return tables(At).frame(nodeAt(At));
}
/// The rows of pool contexts follow those of the heap.
static const core::View &viewAt(Row At) {
  const core::View &Heap = At.Owner->V;
  return At.Index < tables(At).Contexts.size() ? Heap : *Heap.pools();
}
static const core::Context &contextAt(Row At) {
  const core::View &V = viewAt(At);
  const size_t First = V.isOfPools() ? tables(At).Contexts.size() : 0;
  return V.profile().Contexts[At.Index - First];
}
static const core::Figures &figuresAt(Row At) { return contextAt(At).Stats; }
static const core::Totals &totalsAt(Row At) {
  return At.Index == AllRuns ? At.Owner->V.totals() : runAt(At).Sum;
}

template <typename T> static std::optional<T> unlessZero(T Value) {
  return core::valueIf(Value != 0, Value);
}

unsigned v1::minorVersion() { return HEAPPROF_READER_VERSION_MINOR; }

std::string v1::toString(Sum Value) { return core::formatInteger(Value); }

// The public enumerations can never be renumbered.
static constexpr bool same(auto Public, auto Own) {
  return llvm::to_underlying(Public) == llvm::to_underlying(Own);
}
static_assert(same(Hotness::Unknown, core::Hotness::Unknown) &&
              same(Hotness::Cold, core::Hotness::Cold) &&
              same(Hotness::Warm, core::Hotness::Warm) &&
              same(Hotness::Hot, core::Hotness::Hot));
static_assert(same(Longevity::Unknown, core::Longevity::Unknown) &&
              same(Longevity::Short, core::Longevity::Short) &&
              same(Longevity::Medium, core::Longevity::Medium) &&
              same(Longevity::Long, core::Longevity::Long));

std::string_view v1::toString(Hotness Class) {
  return core::toString(static_cast<core::Hotness>(Class));
}
std::string_view v1::toString(Longevity Class) {
  return core::toString(static_cast<core::Longevity>(Class));
}

std::optional<Sum> Totals::allocations() const {
  return totalsAt(At).Allocations;
}
std::optional<Sum> Totals::bytes() const { return totalsAt(At).Bytes; }
std::optional<Sum> Totals::accesses() const { return totalsAt(At).Accesses; }
std::optional<Sum> Totals::temporary() const { return totalsAt(At).Temporary; }
std::optional<Sum> Totals::leakedObjects() const {
  return totalsAt(At).LeakedObjects;
}
std::optional<Sum> Totals::leakedBytes() const {
  return totalsAt(At).LeakedBytes;
}
std::optional<Sum> Totals::peakBytes() const { return totalsAt(At).PeakBytes; }
std::optional<Sum> Totals::lostBytes() const { return totalsAt(At).LostBytes; }
std::optional<Sum> Totals::pinnedBytes() const {
  return totalsAt(At).PinnedBytes;
}
std::optional<Sum> Totals::mappedBytes() const {
  return totalsAt(At).MappedBytes;
}
std::optional<Sum> Totals::peakResidentBytes() const {
  return totalsAt(At).PeakResidentBytes;
}

std::string_view Process::program() const {
  return tables(At).string(runAt(At).Program);
}
std::string_view Process::host() const {
  return tables(At).string(runAt(At).Host);
}
std::optional<uint32_t> Process::pid() const {
  return unlessZero(runAt(At).Pid);
}
std::optional<uint64_t> Process::rank() const {
  return core::valueIf<uint64_t>(runAt(At).Rank >= 0, runAt(At).Rank);
}
std::optional<uint64_t> Process::durationNs() const {
  return unlessZero(runAt(At).DurationNs);
}
bool Process::exited() const { return runAt(At).Exited; }
Totals Process::totals() const { return Access::make<Totals>(At); }

/// Null unless it has its parts.
static const core::Footprint *footprintAt(Row At) {
  const core::Run &R = runAt(At);
  return R.Resident && R.has(core::Measure::Resident) ? &*R.Resident : nullptr;
}

static std::vector<Level> toLevels(const auto &Series) {
  std::vector<Level> Levels;
  Levels.reserve(Series.size());
  for (const auto &Each : Series)
    Levels.push_back({Each.TimeNs, Each.Bytes});
  return Levels;
}

std::optional<uint64_t> Process::residentBytes() const {
  const std::optional<Footprint> &Known = runAt(At).Resident;
  return Known ? std::optional(Known->Last.Resident) : std::nullopt;
}
std::optional<uint64_t> Process::profilerBytes() const {
  const Footprint *Known = footprintAt(At);
  return Known ? std::optional(Known->Last.Profiler) : std::nullopt;
}
std::vector<ResidentPart> Process::residentParts() const {
  std::vector<ResidentPart> Parts;
  if (const Footprint *Known = footprintAt(At)) {
    for (const core::ResidentPart &Each : core::ResidentParts)
      Parts.push_back(
          {Each.Key, Known->Peak.*Each.Bytes, Known->Last.*Each.Bytes});
    Parts.push_back({"unitemized_bytes", unitemizedBytes(Known->Peak),
                     unitemizedBytes(Known->Last)});
  }
  return Parts;
}
std::vector<Level> Process::residentTimeline() const {
  return toLevels(runAt(At).ResidentTimeline);
}
std::vector<Level> Process::moments() const {
  return toLevels(runAt(At).Moments);
}
std::vector<NamedThreads> Process::threads() const {
  std::vector<NamedThreads> All;
  for (const core::NamedThreads &T : runAt(At).Threads)
    All.push_back({T.Name, T.Allocations, T.Bytes, T.LiveObjects, T.LiveBytes});
  return All;
}

std::string_view Frame::function() const {
  const std::scoped_lock Guard(At.Owner->FramesLock);
  return At.Owner->V.frames().fullName(nodeAt(At).Callee);
}
std::string_view Frame::shortFunction() const {
  const std::scoped_lock Guard(At.Owner->FramesLock);
  return At.Owner->V.frames().shortName(nodeAt(At).Callee);
}
std::string_view Frame::linkageName() const {
  return tables(At).string(frameAt(At).Function);
}
std::string_view Frame::file() const {
  return tables(At).string(frameAt(At).File);
}
std::optional<uint32_t> Frame::line() const {
  return unlessZero(frameAt(At).Line);
}
std::optional<uint32_t> Frame::column() const {
  return unlessZero(frameAt(At).Column);
}
std::string_view Frame::module() const {
  return tables(At).string(frameAt(At).Module);
}
bool Frame::isInlined() const { return nodeAt(At).Inlined; }

std::vector<Frame> Context::stack() const {
  std::vector<Frame> Stack;
  for (Row Node = {At.Owner, contextAt(At).Leaf}; Node.Index != core::RootNode;
       Node.Index = nodeAt(Node).Caller)
    Stack.push_back(Access::make<Frame>(Node));
  return Stack;
}

std::optional<Frame> Context::site() const {
  const std::scoped_lock Guard(At.Owner->FramesLock);
  const core::NodeId Site = At.Owner->V.siteOf(contextAt(At));
  return core::valueIf(Site != core::RootNode,
                       Access::make<Frame>(Row{At.Owner, Site}));
}

bool Context::isTruncated() const {
  return contextAt(At).Kind == StackKind::Truncated;
}
bool Context::isRecursionFolded() const {
  return contextAt(At).Kind == StackKind::Folded;
}
bool Context::isOverflow() const {
  return contextAt(At).Kind == StackKind::Overflow;
}

template <typename T>
static std::optional<T> figure(Row At, core::Measure Kind,
                               T core::Figures::*Member) {
  return figuresAt(At).ifMeasured(Kind, figuresAt(At).*Member);
}

static std::optional<Range> toPublic(std::optional<core::Range> Values) {
  if (!Values || Values->empty())
    return std::nullopt;
  return Range{Values->Min, Values->Max};
}

std::optional<uint64_t> Context::allocations() const {
  return figure(At, Measure::Allocations, &Figures::Allocations);
}
std::optional<uint64_t> Context::bytes() const {
  return figure(At, Measure::Allocations, &Figures::Bytes);
}
std::optional<Range> Context::sizeRange() const {
  return toPublic(figure(At, Measure::Sizes, &Figures::Size));
}
std::optional<uint64_t> Context::accesses() const {
  const std::optional<AccessCounts> &Counts = figuresAt(At).Accesses;
  return Counts ? std::optional(Counts->Total) : std::nullopt;
}
std::optional<Range> Context::accessRange() const {
  const std::optional<AccessCounts> &Counts = figuresAt(At).Accesses;
  return Counts ? toPublic(Counts->PerObject) : std::nullopt;
}
std::optional<Sum> Context::totalLifetimeNs() const {
  return figure(At, Measure::Lifetimes, &Figures::TotalLifetimeNs);
}
std::optional<Range> Context::lifetimeRangeNs() const {
  return toPublic(figure(At, Measure::Lifetimes, &Figures::LifetimeNs));
}
std::optional<bool> Context::overlapped() const {
  return figuresAt(At).overlapped();
}
std::optional<uint64_t> Context::migrated() const {
  return figure(At, Measure::Migrated, &Figures::Migrated);
}
std::optional<uint64_t> Context::temporary() const {
  return figure(At, Measure::Temporary, &Figures::Temporary);
}
std::optional<uint64_t> Context::leakedObjects() const {
  return figure(At, Measure::Leaks, &Figures::LeakedObjects);
}
std::optional<uint64_t> Context::leakedBytes() const {
  return figure(At, Measure::Leaks, &Figures::LeakedBytes);
}
bool Context::isPermanent() const {
  return viewAt(At).leakKind(contextAt(At)) == LeakKind::Permanent;
}
std::optional<uint64_t> Context::bytesAtPeak() const {
  return figure(At, Measure::Peak, &Figures::BytesAtPeak);
}
std::optional<uint64_t> Context::lostBytes() const {
  return figure(At, Measure::Lost, &Figures::LostBytes);
}
std::optional<uint64_t> Context::pinnedBytes() const {
  return figure(At, Measure::Pinned, &Figures::PinnedBytes);
}
std::optional<uint64_t> Context::mappedBytes() const {
  return figure(At, Measure::Mapped, &Figures::MappedBytes);
}
std::optional<uint64_t> Context::steadyGrowthBytes() const {
  return figure(At, Measure::Moments, &Figures::SteadyGrowth);
}
std::optional<uint64_t> Context::reachableBytes() const {
  return figuresAt(At).reachableBytes();
}
std::vector<Level> Context::history() const {
  return toLevels(figuresAt(At).History);
}
Hotness Context::hotness() const {
  return static_cast<Hotness>(viewAt(At).classes().hotness(figuresAt(At)));
}
Longevity Context::longevity() const {
  return static_cast<Longevity>(viewAt(At).classes().longevity(figuresAt(At)));
}

std::optional<Usage> Context::usage() const {
  return core::valueIf(static_cast<bool>(figuresAt(At).Detail),
                       Access::make<Usage>(At));
}

static const core::Usage &usageAt(Row At) { return *figuresAt(At).Detail; }

static bool hasBytes(Row At) {
  const std::optional Sum = core::UsageSummary::of(figuresAt(At));
  return Sum && Sum->hasBytes();
}

bool Usage::isComplete() const { return figuresAt(At).hasFullDetail(); }
uint64_t Usage::objects() const { return usageAt(At).Objects; }
uint64_t Usage::bytes() const { return usageAt(At).Bytes; }
std::optional<uint64_t> Usage::bytesRead() const {
  return core::valueIf(hasBytes(At), usageAt(At).Read);
}
std::optional<uint64_t> Usage::bytesWritten() const {
  return core::valueIf(hasBytes(At), usageAt(At).Written);
}
std::optional<uint64_t> Usage::bytesTouched() const {
  return core::valueIf(hasBytes(At), usageAt(At).Touched);
}
std::optional<uint64_t> Usage::bytesOnlyWritten() const {
  return core::valueIf(hasBytes(At), usageAt(At).OnlyWritten);
}
std::string_view Usage::typeName() const {
  return usageAt(At).Type ? usageAt(At).Type->Name : std::string_view();
}
std::optional<uint64_t> Usage::typeSize() const {
  return unlessZero<uint64_t>(usageAt(At).Type ? usageAt(At).Type->Size : 0);
}

std::vector<Field> Usage::fields() const {
  std::vector<Field> Fields;
  if (const core::ObjectType *Type = usageAt(At).Type.get())
    for (size_t Index = 0; Index < Type->Fields.size(); ++Index)
      Fields.push_back(Access::make<Field>(At, Index));
  return Fields;
}

std::vector<OffsetRange> Usage::offsets() const {
  std::vector<OffsetRange> Ranges;
  if (hasBytes(At))
    for (const core::StructRow &Each :
         core::StructView(usageAt(At), core::StructView::ByOffset).Rows)
      if (const std::optional<core::RangeUse> &Use = Each.Use)
        Ranges.push_back({Each.Offset, Each.Size, Use->Reads, Use->Writes});
  return Ranges;
}

static const core::Field &fieldAt(Row At, size_t Index) {
  return usageAt(At).Type->Fields[Index];
}

static std::optional<uint64_t> countAt(Row At, const core::Field &F,
                                       uint64_t core::RangeUse::*Count) {
  const std::optional Use = core::useOfRange(usageAt(At), F.Offset, F.Size);
  return Use ? core::valueIf(hasBytes(At), *Use.*Count) : std::nullopt;
}

std::string_view Field::name() const { return fieldAt(At, Index).Name; }
std::string_view Field::typeName() const { return fieldAt(At, Index).TypeName; }
uint64_t Field::offset() const { return fieldAt(At, Index).Offset; }
uint64_t Field::size() const { return fieldAt(At, Index).Size; }
std::optional<uint64_t> Field::reads() const {
  return countAt(At, fieldAt(At, Index), &RangeUse::Reads);
}
std::optional<uint64_t> Field::writes() const {
  return countAt(At, fieldAt(At, Index), &RangeUse::Writes);
}

template <typename Handle>
static std::vector<Handle> allRows(const detail::Data &Owner, size_t Count,
                                   size_t First = 0) {
  std::vector<Handle> Rows;
  Rows.reserve(Count);
  for (size_t Index = 0; Index < Count; ++Index)
    Rows.push_back(Access::make<Handle>(Row{&Owner, First + Index}));
  return Rows;
}

Totals Profile::totals() const {
  return Access::make<Totals>(Row{Shared.get(), AllRuns});
}
bool Profile::isEstimated() const { return Shared->V.profile().isEstimated(); }
std::vector<Caveat> Profile::caveats() const {
  std::vector<Caveat> All;
  for (const core::Caveat &Each : Shared->V.caveats())
    All.push_back({Each.Kind, Each.Message});
  return All;
}
std::vector<Process> Profile::processes() const {
  return allRows<Process>(*Shared, Shared->V.profile().Runs.size());
}
std::vector<Context> Profile::contexts() const {
  return allRows<Context>(*Shared, Shared->V.profile().Contexts.size());
}
std::vector<Context> Profile::poolContexts() const {
  const View *Pools = Shared->V.pools();
  return allRows<Context>(*Shared, Pools ? Pools->profile().Contexts.size() : 0,
                          Shared->V.profile().Contexts.size());
}
const std::vector<std::string> &Profile::warnings() const {
  return Shared->Warnings;
}

Options &Options::addBinaryDir(std::string Folder) {
  detail::Settings Changed = Access::settings(*this);
  Changed.Search.BinaryDirs.push_back(std::move(Folder));
  Shared = std::make_shared<detail::Settings>(std::move(Changed));
  return *this;
}

Options &Options::setSysroot(std::string Folder) {
  detail::Settings Changed = Access::settings(*this);
  Changed.Search.Sysroot = std::move(Folder);
  Shared = std::make_shared<detail::Settings>(std::move(Changed));
  return *this;
}

static llvm::Expected<core::View> loadView(llvm::ArrayRef<std::string> Paths,
                                           const core::SearchPaths &Search,
                                           core::WarningHandler Warn) {
  if (Paths.empty())
    return llvm::createStringError(
        "no input: name a profile, or a folder of them");
  std::vector<std::string> Folders = Search.BinaryDirs;
  if (!Search.Sysroot.empty())
    Folders.push_back(Search.Sysroot);
  for (const std::string &Folder : Folders)
    if (!llvm::sys::fs::is_directory(Folder))
      return llvm::createStringError("'" + Folder + "' is not a folder");

  llvm::Expected<core::Profile> P = core::loadProfiles(
      Paths, *core::createElfSymbolizer(Search, std::move(Warn)));
  if (!P)
    return P.takeError();
  return core::View::create(std::move(*P));
}

Result v1::load(const std::vector<std::string> &Paths, const Options &How) {
  std::vector<std::string> Warnings;
  llvm::Expected<core::View> V =
      loadView(Paths, Access::settings(How).Search,
               [&](const std::string &Text) { Warnings.push_back(Text); });
  if (!V)
    return Access::make<Result>(llvm::toString(V.takeError()));
  return Access::make<Result>(Access::make<Profile>(
      std::make_shared<detail::Data>(std::move(*V), std::move(Warnings))));
}
