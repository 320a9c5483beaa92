//===- Payload.cpp - The message within a merged file ---------------------===//

#include "profile/io/Payload.h"
#include "profile/io/Container.h"
#include "profile/io/InputFile.h"
#include "profile/model/Plan.h"
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

using namespace llvm;
using namespace heapprof;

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

/// Counts the decisions of a Profile message before it is parsed, since one of
/// two bytes there would take a hundred in memory.
static bool hasTooManyDecisions(StringRef Payload) {
  size_t Count = 0;
  forEachField(Payload, [&](int Outer, StringRef Content) {
    if (Outer == proto::Profile::kHintPlanFieldNumber)
      forEachField(Content, [&](int Inner, StringRef) {
        Count += Inner == proto::HintPlan::kPlacementsFieldNumber ||
                 Inner == proto::HintPlan::kHotOrColdFieldNumber;
      });
  });
  return Count > 2 * hints::Plan::MaxDecisions;
}

Error heapprof::parsePayload(StringRef Data,
                             google::protobuf::MessageLite &Message) {
  Expected<std::string> Payload = unpackContainer(Data);
  if (!Payload)
    return Payload.takeError();
  if (hasTooManyDecisions(*Payload))
    return makeCorruptError("invalid plan of hints");
  if (!Message.ParseFromString(*Payload))
    return makeCorruptError("the payload is not a protocol buffer");
  return Error::success();
}

std::vector<StringRef> heapprof::readStrings(const proto::Strings &Table,
                                             StringRef Data) {
  std::vector<StringRef> Strings;
  for (const uint32_t Size : Table.size()) {
    if (Size > Data.size() || (Size == 0) != Strings.empty())
      return {};
    Strings.push_back(Data.take_front(Size));
    Data = Data.drop_front(Size);
  }
  return Strings;
}
