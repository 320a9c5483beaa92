//===- PlanMessage.cpp - A plan as a protocol buffer ----------------------===//

#include "profile/hints/PlanMessage.h"
#include "heapdata.pb.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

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
    if (IsNew) {
      Message.mutable_names()->add_size(Name.size());
      Message.mutable_names()->mutable_data()->append(Name);
    }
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
  }
  writeDecisions(*Message.mutable_placements(), ThePlan.Placements);
  writeDecisions(*Message.mutable_hot_or_cold(), ThePlan.HotOrCold);
}

/// Visits the length-delimited fields of \p Message, up to any damage.
static void forEachField(StringRef Message,
                         function_ref<void(int Number, StringRef)> Visit) {
  using Wire = google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream In(Message.bytes_begin(),
                                            static_cast<int>(Message.size()));
  while (const uint32_t Tag = In.ReadTag()) {
    if (Wire::GetTagWireType(Tag) != Wire::WIRETYPE_LENGTH_DELIMITED) {
      if (!Wire::SkipField(&In, Tag))
        return;
      continue;
    }
    int Size = 0;
    if (!In.ReadVarintSizeAsInt(&Size) || !In.Skip(Size))
      return;
    Visit(Wire::GetTagFieldNumber(Tag),
          Message.take_front(In.CurrentPosition()).take_back(Size));
  }
}

bool hasTooManyDecisions(StringRef Payload) {
  size_t Count = 0;
  forEachField(Payload, [&](int Outer, StringRef Content) {
    if (Outer == proto::Profile::kHintPlanFieldNumber)
      forEachField(Content, [&](int Inner, StringRef) {
        Count += Inner == proto::HintPlan::kPlacementsFieldNumber ||
                 Inner == proto::HintPlan::kHotOrColdFieldNumber;
      });
  });
  return Count > 2 * Plan::MaxDecisions;
}

std::optional<Plan> readPlan(const proto::HintPlan &Message) {
  if (!all_equal({Message.function_size(), Message.file_name_size(),
                  Message.line_offset_size(), Message.column_size(),
                  Message.callee_size(), Message.is_allocation_size()}))
    return std::nullopt;

  const auto Storage = std::make_shared<std::string>(Message.names().data());
  std::vector<StringRef> Names;
  StringRef Rest = *Storage;
  for (const uint32_t Size : Message.names().size()) {
    if (Size > Rest.size() || (Size == 0) != Names.empty())
      return std::nullopt;
    Names.push_back(Rest.take_front(Size));
    Rest = Rest.drop_front(Size);
  }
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
                            Names[Callee], IsAllocation});
  }
  const size_t NumSites = Result.Sites.size();
  if (!readDecisions(Message.placements(), NumSites, Result.Placements) ||
      !readDecisions(Message.hot_or_cold(), NumSites, Result.HotOrCold))
    return std::nullopt;
  return Result;
}

} // namespace heapprof::hints
