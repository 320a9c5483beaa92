//===- MergedFile.cpp - Read and write .heapdata files --------------------===//
//
// Each map function below pairs the fields of a row with their columns in
// format/heapdata.proto. It serves both directions: a RowWriter appends each
// field to its column, and a RowReader fills it from there.
//
//===----------------------------------------------------------------------===//

#include "profile/io/MergedFile.h"
#include "profile/io/Columns.h"
#include "profile/io/Container.h"
#include "profile/io/InputFile.h"
#include "profile/io/InputLimits.h"
#include "profile/io/Payload.h"
#include "profile/io/StoredPlan.h"
#include "profile/io/StoredSurvey.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::columns;

static void mapWideSum(auto &IO, proto::WideSums *Table, auto &Sum) {
  IO.map(Table->mutable_high(), Table->mutable_low(), Sum);
}

static void mapTotal(auto &IO, proto::OptionalSums *Table, auto &Total) {
  if (!IO.isAbsent(Table->known()))
    IO.mapOptional(Table->mutable_known(), Total, [&](auto &&Sum) {
      mapWideSum(IO, Table->mutable_value(), Sum);
    });
}

static void mapRow(auto &IO, proto::Runs &Table, auto &R) {
  IO.map(Table.mutable_id_high(), Table.mutable_id_low(), R.Id);
  IO.map(Table.mutable_program(), R.Program);
  IO.map(Table.mutable_host(), R.Host);
  IO.map(Table.mutable_pid(), R.Pid);
  IO.map(Table.mutable_rank(), R.Rank);
  IO.map(Table.mutable_dump_number(), R.DumpNumber);
  IO.map(Table.mutable_duration_ns(), R.DurationNs);
  IO.map(Table.mutable_peak_bytes(), R.PeakBytes);
  IO.map(Table.mutable_counts_accesses(), R.CountsAccesses);
  IO.map(Table.mutable_exited(), R.Exited);
  IO.map(Table.mutable_timeline(), R.Timeline);
  IO.map(Table.mutable_unmeasured(), Table.mutable_unmeasured_more(),
         R.Unmeasured);
  IO.mapOr(Table.mutable_estimated(), R.Estimated);
  mapTotal(IO, Table.mutable_allocations(), R.Sum.Allocations);
  mapTotal(IO, Table.mutable_bytes(), R.Sum.Bytes);
  mapTotal(IO, Table.mutable_accesses(), R.Sum.Accesses);
  mapTotal(IO, Table.mutable_temporary(), R.Sum.Temporary);
  mapTotal(IO, Table.mutable_leaked_objects(), R.Sum.LeakedObjects);
  mapTotal(IO, Table.mutable_leaked_bytes(), R.Sum.LeakedBytes);
  mapTotal(IO, Table.mutable_lost_bytes(), R.Sum.LostBytes);
  mapTotal(IO, Table.mutable_pinned_bytes(), R.Sum.PinnedBytes);
  mapTotal(IO, Table.mutable_mapped_bytes(), R.Sum.MappedBytes);
  IO.map(Table.mutable_resident_timeline(), R.ResidentTimeline);
}

static void mapRow(auto &IO, proto::Frames &Table, auto &F) {
  IO.map(Table.mutable_function(), F.Function);
  IO.map(Table.mutable_file(), F.File);
  IO.map(Table.mutable_module(), F.Module);
  IO.map(Table.mutable_line(), F.Line);
  IO.map(Table.mutable_column(), F.Column);
  IO.map(Table.mutable_function_line(), F.FunctionLine);
  IO.map(Table.mutable_offset(), F.Offset);
}

static void mapRange(auto &IO, proto::Ranges *Table, auto &R) {
  IO.map(Table->mutable_min(), R.Min);
  IO.map(Table->mutable_max(), R.Max);
}

static void mapMetric(auto &IO, Column<uint64_t> *Values, auto &Value,
                      Presence Stored) {
  if (Stored == Presence::Optional)
    IO.mapOr(Values, Value);
  else
    IO.map(Values, Value);
}

static void mapRow(auto &IO, proto::Contexts &Table, auto &C) {
  auto &F = C.Stats;
  IO.map(Table.mutable_leaf(), C.Leaf);
  IO.map(Table.mutable_kind(), C.Kind);
#define HEAPPROF_METRIC(Field, Kind, Sampled, Pool, Column, Stored, JsonKey)   \
  mapMetric(IO, Table.mutable_##Column(), F.Field, Presence::Stored);
#include "format/Metrics.def"
  mapRange(IO, Table.mutable_size(), F.Size);
  IO.map(Table.mutable_size_histogram(), F.SizeHistogram);
  IO.mapOptional(Table.mutable_accesses_measured(), F.Accesses, [&](auto &&A) {
    IO.map(Table.mutable_accesses(), A.Total);
    mapRange(IO, Table.mutable_object_accesses(), A.PerObject);
    IO.mapOr(Table.mutable_accesses_partial(), A.Partial);
  });
  mapWideSum(IO, Table.mutable_total_lifetime_ns(), F.TotalLifetimeNs);
  mapRange(IO, Table.mutable_lifetime_ns(), F.LifetimeNs);
  IO.map(Table.mutable_lifetime_histogram(), F.LifetimeHistogram);
  mapWideSum(IO, Table.mutable_total_run_ns(), F.TotalRunNs);
  IO.map(Table.mutable_overlaps_may_be_missed(), F.OverlapsMayBeMissed);
  IO.map(Table.mutable_unmeasured(), Table.mutable_unmeasured_more(),
         F.Unmeasured);
  IO.mapOr(Table.mutable_steady_growth(), F.SteadyGrowth);
  IO.map(Table.mutable_history(), F.History);
  IO.mapOr(Table.mutable_num_stacks(), F.NumStacks);
}

static void mapRow(auto &IO, proto::Uncertainties &Table, auto &V) {
  mapWideSum(IO, Table.mutable_allocations(), V.Allocations);
  mapWideSum(IO, Table.mutable_bytes(), V.Bytes);
  mapWideSum(IO, Table.mutable_accesses(), V.Accesses);
  IO.map(Table.mutable_unseen_bytes(), V.UnseenBytes);
  IO.map(Table.mutable_unseen_accesses(), V.UnseenAccesses);
  IO.mapList(Table.mutable_sketch_length(), Table.mutable_sketch(), V.Sketch);
}

/// Maps all columns but those of the context and the type.
static void mapRow(auto &IO, proto::Usages &Table, auto &U) {
  IO.map(Table.mutable_objects(), U.Objects);
  IO.map(Table.mutable_bytes(), U.Bytes);
  IO.map(Table.mutable_max_size(), U.MaxSize);
  IO.map(Table.mutable_accesses(), U.Accesses);
  IO.map(Table.mutable_plain_accesses(), U.PlainAccesses);
  IO.map(Table.mutable_may_lack_accesses(), U.MayLackAccesses);
  IO.map(Table.mutable_read(), U.Read);
  IO.map(Table.mutable_written(), U.Written);
  IO.map(Table.mutable_touched(), U.Touched);
  IO.map(Table.mutable_only_written(), U.OnlyWritten);
  IO.map(Table.mutable_reallocated(), U.Reallocated);
  IO.mapOr(Table.mutable_pool_accesses(), U.PoolAccesses);
  IO.mapOr(Table.mutable_pool_bytes(), U.PoolBytes);
  IO.mapOr(Table.mutable_inherited_read(), U.InheritedRead);
  IO.mapOr(Table.mutable_inherited_written(), U.InheritedWritten);
  IO.map(Table.mutable_mixed_types(), U.MixedTypes);
  IO.map(Table.mutable_stretches(), U.Offsets);
}

template <typename Row>
static void writeTable(auto &Table, const std::vector<Row> &Rows) {
  RowWriter Writer;
  for (const Row &R : Rows)
    mapRow(Writer, Table, R);
}

/// \p Size is the length of any one column.
template <typename Row>
static bool readTable(auto &Table, int Size, std::vector<Row> &Rows,
                      auto IsValid) {
  // Size is not to be trusted until the other columns are found to match it.
  constexpr size_t MaxReservedRows = size_t{1} << 20;
  Rows.reserve(std::min<size_t>(Size, MaxReservedRows));
  RowReader Reader;
  for (int I = 0; I < Size; ++I, Reader.nextRow()) {
    mapRow(Reader, Table, Rows.emplace_back());
    if (Reader.failed() || !IsValid(Rows.back()))
      return false;
  }
  return true;
}

static void writeUsages(proto::Profile &Message, const Profile &P) {
  std::map<decltype(ObjectType().key()), uint32_t> TypeNumbers;
  auto NumberOf = [&](const ObjectType &T) {
    auto [It, IsNew] = TypeNumbers.try_emplace(T.key(), TypeNumbers.size() + 1);
    if (IsNew) {
      proto::Type &Added = *Message.add_types();
      Added.set_size(T.Size);
      Added.set_prefix(T.Prefix);
      Added.set_shape(to_underlying(T.Form));
      Added.set_layout(T.Layout);
    }
    return It->second;
  };
  auto Write = [&](proto::Contexts &Owner, ArrayRef<Context> Contexts) {
    RowWriter Writer;
    for (auto [Index, C] : enumerate(Contexts))
      if (const OptionalUsage &U = C.Stats.Detail) {
        proto::Usages &Table = *Owner.mutable_usages();
        Table.add_context(Index);
        Table.add_type(U->Type ? NumberOf(*U->Type) : 0);
        mapRow(Writer, Table, *U);
      }
  };
  Write(*Message.mutable_contexts(), P.Contexts);
  Write(*Message.mutable_pool_contexts(), P.PoolContexts);
}

static bool readUsages(proto::Usages &Table,
                       ArrayRef<std::shared_ptr<const ObjectType>> Types,
                       MutableArrayRef<Context> Contexts) {
  if (Table.type_size() != Table.context_size())
    return false;
  RowReader Reader;
  for (auto [Index, Type] : zip_equal(Table.context(), Table.type())) {
    if (Index >= Contexts.size() || Contexts[Index].Stats.Detail ||
        Type >= Types.size())
      return false;
    Figures &F = Contexts[Index].Stats;
    Usage &U = F.Detail.emplace();
    U.Type = Types[Type];
    mapRow(Reader, Table, U);
    if (Reader.failed() || !U.isConsistent() || U.Objects > F.Allocations)
      return false;
    Reader.nextRow();
  }
  return true;
}

static Error readUsages(proto::Profile &Message, Profile &P) {
  std::vector<std::shared_ptr<const ObjectType>> Types = {nullptr};
  for (const proto::Type &T : Message.types()) {
    Types.push_back(ObjectType::create(
        {T.size(), T.prefix(), static_cast<ObjectType::Shape>(T.shape()),
         static_cast<uint32_t>(T.layout().size())},
        T.layout()));
    if (!Types.back())
      return makeCorruptError("invalid layout of a type");
  }
  if (!readUsages(*Message.mutable_contexts()->mutable_usages(), Types,
                  P.Contexts) ||
      !readUsages(*Message.mutable_pool_contexts()->mutable_usages(), Types,
                  P.PoolContexts))
    return makeCorruptError("invalid byte counts");
  return Error::success();
}

static void writeUncertainties(proto::Contexts &Owner, const Profile &P) {
  RowWriter Writer;
  if (P.isEstimated())
    for (const Context &C : P.Contexts)
      mapRow(Writer, *Owner.mutable_uncertainties(), C.Stats.Error);
}

static bool readUncertainties(proto::Contexts &Owner, Profile &P) {
  RowReader Reader;
  const bool AreStored = Owner.has_uncertainties();
  const bool AreMissing = !AreStored && P.isEstimated();
  for (Context &C : P.Contexts) {
    if (AreStored)
      mapRow(Reader, *Owner.mutable_uncertainties(), C.Stats.Error);
    if (AreMissing)
      C.Stats.Unmeasured |= Measure::Uncertainty;
    Reader.nextRow();
  }
  return !Reader.failed();
}

static void writeNodes(proto::Nodes &Table, const Profile &P) {
  for (NodeId Id = RootNode + 1; Id < P.Nodes.size(); ++Id) {
    const Node &N = P.Nodes[Id];
    Table.add_caller_distance(Id - N.Caller);
    Table.add_frame(N.Callee);
    Table.add_inlined(N.Inlined);
  }
}

static bool readNodes(const proto::Nodes &Table, Profile &P) {
  int Size = Table.frame_size();
  if (Table.caller_distance_size() != Size || Table.inlined_size() != Size)
    return false;
  P.Nodes.reserve(Size + 1);
  for (auto [Distance, Callee, Inlined] :
       zip_equal(Table.caller_distance(), Table.frame(), Table.inlined())) {
    NodeId Id = P.Nodes.size();
    if (Distance == 0 || Distance > Id || Callee >= P.Frames.size())
      return false;
    P.Nodes.push_back({Id - Distance, Callee, Inlined});
  }
  return true;
}

static void writeThresholds(proto::Thresholds &Message, const Thresholds &T) {
  Message.set_hot_percent(T.HotPercent);
  Message.set_hot_density(T.HotDensity);
  Message.set_cold_percent(T.ColdPercent);
  Message.set_sparse_percent(T.SparsePercent);
  Message.set_sparse_density(T.SparseDensity);
  Message.set_short_percent(T.ShortPercent);
  Message.set_long_percent(T.LongPercent);
}

static Thresholds readThresholds(const proto::Thresholds &Message) {
  return {.HotPercent = Message.hot_percent(),
          .HotDensity = Message.hot_density(),
          .ColdPercent = Message.cold_percent(),
          .SparsePercent = Message.sparse_percent(),
          .SparseDensity = Message.sparse_density(),
          .ShortPercent = Message.short_percent(),
          .LongPercent = Message.long_percent()};
}

Expected<std::string> heapprof::encodeUnchecked(const Profile &P,
                                                const hints::Plan &Hints) {
  proto::Profile Message;
  for (const std::string &Text : P.Strings)
    appendString(*Message.mutable_strings(), Text);
  writeTable(*Message.mutable_runs(), P.Runs);
  writeSurveys(*Message.mutable_runs(), P.Runs);
  writeTable(*Message.mutable_frames(), P.Frames);
  writeNodes(*Message.mutable_nodes(), P);
  writeTable(*Message.mutable_contexts(), P.Contexts);
  writeTable(*Message.mutable_pool_contexts(), P.PoolContexts);
  writeUsages(Message, P);
  writeUncertainties(*Message.mutable_contexts(), P);
  Message.mutable_instrumented_modules()->Add(P.InstrumentedModules.begin(),
                                              P.InstrumentedModules.end());
  for (const Caveat &Each : P.Caveats) {
    proto::Caveat &Added = *Message.add_caveats();
    Added.set_kind(Each.Kind);
    Added.set_message(Each.Message);
  }
  writeThresholds(*Message.mutable_thresholds(), P.ClassThresholds);
  hints::writePlan(*Message.mutable_hint_plan(), Hints);
  std::string Payload;
  if (!Message.SerializeToString(&Payload))
    return createStringError("the profile is too large to encode");
  return packContainer(Payload);
}

Expected<std::string> heapprof::encodeMergedFile(const Profile &P,
                                                 const hints::Plan &Hints) {
  Expected<std::string> File = encodeUnchecked(P, Hints);
  if (!File)
    return File;
  if (Error E = checkExpansion(P, File->size()))
    return E;
  if (Error E = hints::checkCallSites(Hints, File->size()))
    return E;
  return File;
}

/// A file from before a metric was added has neither its column nor its bit.
static void noteMissingMetrics(const proto::Profile &Message, Profile &P) {
  const proto::Contexts &Table = Message.contexts();
  // These came together. A file without contexts has no column to show it.
  Measure Missing = Message.runs().survey().empty()
                        ? Measure::Lost | Measure::Pinned | Measure::Mapped |
                              Measure::Resident | Measure::Moments
                        : Measure::None;
#define HEAPPROF_METRIC(Field, Kind, Sampled, Pool, Column, ...)               \
  if (Table.Column##_size() != Table.leaf_size())                              \
    Missing |= Measure::Kind;
#include "format/Metrics.def"
  for (Run &R : P.Runs)
    R.Unmeasured |= Missing;
  for (Context &C : concat<Context>(P.Contexts, P.PoolContexts))
    C.Stats.Unmeasured |= Missing;
}

Expected<Profile> heapprof::decodeMergedFile(StringRef Data) {
  proto::Profile Message;
  if (Error E = parsePayload(Data, Message))
    return E;

  Profile P;
  auto IsValidRun = [&](const Run &R) {
    return std::max(R.Program, R.Host) < P.Strings.size();
  };
  auto IsValidFrame = [&](const Frame &F) {
    return std::max({F.Function, F.File, F.Module}) < P.Strings.size();
  };
  auto IsValidContext = [&](const Context &C) {
    return C.Leaf < P.Nodes.size() && C.Kind <= StackKind::Folded &&
           C.Stats.History.size() <= MaxMoments + 1;
  };
  proto::Runs &Runs = *Message.mutable_runs();
  proto::Frames &Frames = *Message.mutable_frames();
  proto::Contexts &Contexts = *Message.mutable_contexts();
  proto::Contexts &Pools = *Message.mutable_pool_contexts();
  const std::vector<StringRef> Strings =
      readStrings(Message.strings(), Message.strings().data());
  P.Strings = std::vector<std::string>(Strings.begin(), Strings.end());
  if (Strings.empty())
    return makeCorruptError("invalid table of strings");
  if (!readTable(Runs, Runs.pid_size(), P.Runs, IsValidRun) || P.Runs.empty() ||
      !readSurveys(Runs, P.Runs))
    return makeCorruptError("invalid table of runs");
  for (Run &R : P.Runs)
    R.Sum.PeakBytes = valueIf(R.has(Measure::Peak), R.PeakBytes);
  if (!readTable(Frames, Frames.line_size(), P.Frames, IsValidFrame))
    return makeCorruptError("invalid table of frames");
  if (!readNodes(Message.nodes(), P))
    return makeCorruptError("the stacks do not form a tree");
  if (!readTable(Contexts, Contexts.leaf_size(), P.Contexts, IsValidContext) ||
      !readTable(Pools, Pools.leaf_size(), P.PoolContexts, IsValidContext) ||
      !readUncertainties(Contexts, P))
    return makeCorruptError("invalid table of contexts");
  if (Error E = readUsages(Message, P))
    return E;
  noteMissingMetrics(Message, P);
  append_range(P.InstrumentedModules, Message.instrumented_modules());
  if (any_of(P.InstrumentedModules,
             [&](StringId Name) { return Name >= P.Strings.size(); }))
    return makeCorruptError("invalid list of modules");
  for (const proto::Caveat &Each : Message.caveats())
    P.Caveats.insert({Each.kind(), Each.message()});
  P.ClassThresholds = readThresholds(Message.thresholds());
  if (errorToBool(P.ClassThresholds.validate()) || !Message.has_thresholds())
    return makeCorruptError("invalid thresholds");
  if (Error E = checkExpansion(P, Data.size()))
    return E;
  return P;
}
