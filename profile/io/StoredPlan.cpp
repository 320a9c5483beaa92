//===- StoredPlan.cpp - The plan of hints in a merged file ----------------===//

#include "profile/io/StoredPlan.h"
#include "profile/io/InputFile.h"
#include "profile/io/InputLimits.h"
#include "profile/io/Payload.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <optional>
#include <utility>

using namespace llvm;

namespace heapprof::hints {

using DecisionList = google::protobuf::RepeatedPtrField<proto::Decision>;

static void writeDecisions(DecisionList &List, ArrayRef<Decision> Decisions) {
  for (const Decision &D : Decisions) {
    proto::Decision &Message = *List.Add();
    Message.mutable_path()->Add(D.Path.begin(), D.Path.end());
    Message.set_placement(D.Where.bits());
    Message.set_undecided(D.Undecided);
    Message.set_under_hint(D.UnderHint);
    Message.set_evidence(D.Evidence);
  }
}

static bool readDecisions(const DecisionList &List, size_t NumSites,
                          std::vector<Decision> &Decisions) {
  if (std::cmp_greater(List.size(), Plan::MaxDecisions))
    return false;
  for (const proto::Decision &Message : List) {
    const auto &Path = Message.path();
    if (Path.empty() || std::cmp_greater(Path.size(), Decision::MaxDepth) ||
        *max_element(Path) >= NumSites)
      return false;
    Decisions.push_back({{Path.begin(), Path.end()},
                         Placement::fromState(Message.placement()),
                         Message.undecided(),
                         Message.under_hint(),
                         Message.evidence()});
  }
  return true;
}

void writePlan(proto::HintPlan &Message, const Plan &ThePlan) {
  DenseMap<StringRef, uint32_t> Numbers;
  const auto NumberOf = [&](StringRef Name) {
    const auto [It, IsNew] = Numbers.try_emplace(Name, Numbers.size());
    if (IsNew)
      appendString(*Message.mutable_names(), Name);
    return It->second;
  };
  NumberOf("");
  for (const CallSite &Site : ThePlan.Sites) {
    Message.add_function(NumberOf(Site.Function));
    Message.add_file_name(NumberOf(Site.FileName));
    Message.add_line_offset(Site.LineOffset);
    Message.add_column(Site.Column);
    Message.add_callee(NumberOf(Site.Callee));
    Message.add_is_allocation(Site.IsAllocation);
    Message.add_file_path(NumberOf(Site.FilePath));
  }
  writeDecisions(*Message.mutable_placements(), ThePlan.Placements);
  writeDecisions(*Message.mutable_hot_or_cold(), ThePlan.HotOrCold);
}

/// Returns nothing if the message is not a valid plan.
static std::optional<Plan> readPlan(const proto::HintPlan &Message) {
  if (!all_equal({Message.function_size(), Message.file_name_size(),
                  Message.line_offset_size(), Message.column_size(),
                  Message.callee_size(), Message.is_allocation_size()}))
    return std::nullopt;

  const auto Storage = std::make_shared<std::string>(Message.names().data());
  const std::vector<StringRef> Names = readStrings(Message.names(), *Storage);
  if (Names.empty())
    return std::nullopt;

  Plan Result;
  Result.Names = Storage;
  for (const auto [Function, File, LineOffset, Column, Callee, IsAllocation] :
       zip(Message.function(), Message.file_name(), Message.line_offset(),
           Message.column(), Message.callee(), Message.is_allocation())) {
    if (std::max({Function, File, Callee}) >= Names.size())
      return std::nullopt;
    Result.Sites.push_back({Names[Function], Names[File], LineOffset, Column,
                            Names[Callee], IsAllocation, StringRef()});
  }
  const size_t NumSites = Result.Sites.size();
  if (!Message.file_path().empty() &&
      std::cmp_not_equal(Message.file_path_size(), NumSites))
    return std::nullopt;
  for (const auto [Site, Path] : zip(Result.Sites, Message.file_path())) {
    if (Path >= Names.size())
      return std::nullopt;
    Site.FilePath = Names[Path];
  }
  if (!readDecisions(Message.placements(), NumSites, Result.Placements) ||
      !readDecisions(Message.hot_or_cold(), NumSites, Result.HotOrCold))
    return std::nullopt;
  return Result;
}

Error checkCallSites(const Plan &Hints, uint64_t FileSize) {
  uint64_t Bytes = 0;
  for (const CallSite &Site : Hints.Sites)
    Bytes += Site.Function.size() + Site.FileName.size() + Site.Callee.size() +
             Site.FilePath.size();
  return checkSize("its call sites expand to", Bytes,
                   expansionLimit(FileSize, MaxMergedExpansion));
}

Expected<Plan> decodeHintPlan(StringRef Data) {
  proto::ProfileForCompiler Message;
  if (Error E = parsePayload(Data, Message))
    return E;
  std::optional<Plan> Hints = readPlan(Message.hint_plan());
  if (!Hints)
    return makeCorruptError("invalid plan of hints");
  if (Error E = checkCallSites(*Hints, Data.size()))
    return E;
  return std::move(*Hints);
}

Expected<Plan> readHintPlan(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readInputFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Data = (*Buffer)->getBuffer();
  if (identifyFormat(Data) == FileFormat::Raw)
    return createFileError(
        Path, createStringError("this is a raw profile; merge it first, with "
                                "'profdata-heap merge -o app.heapdata " +
                                Path + "'"));
  Expected<Plan> Hints = decodeHintPlan(Data);
  if (!Hints)
    return createFileError(Path, Hints.takeError());
  return Hints;
}

} // namespace heapprof::hints
