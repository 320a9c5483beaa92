//===- Pprof.cpp - Export for pprof ---------------------------------------===//
//
// The format is perftools.profiles.Profile, of pprof's proto/profile.proto. The
// fields of a message may come in any order, so each string, function and
// location is written when a sample first needs it, and the whole message is
// never in memory.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/Names.h"
#include "tools/profdata-heap/export/Contributions.h"
#include "tools/profdata-heap/export/Exports.h"
#include "tools/profdata-heap/export/Gzip.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/LEB128.h"
#include <map>

using namespace llvm;
using namespace heapprof;

namespace {

/// The field numbers of profile.proto.
namespace field {
enum Profile : uint8_t {
  SampleType = 1,
  Sample = 2,
  Mapping = 3,
  Location = 4,
  Function = 5,
  StringTable = 6,
  Comment = 13,
  DefaultSampleType = 14,
};
enum ValueType : uint8_t { Type = 1, Unit = 2 };
enum Sample : uint8_t { LocationIds = 1, Values = 2, Label = 3 };
enum Label : uint8_t { Key = 1, Text = 2 };
/// Of a mapping, a location or a function.
constexpr unsigned Id = 1;
enum Mapping : uint8_t {
  Binary = 5,
  HasFunctions = 7,
  HasFilenames = 8,
  HasLineNumbers = 9,
  HasInlineFrames = 10,
};
enum Location : uint8_t { MappingId = 2, Line = 4 };
enum Line : uint8_t { FunctionId = 1, LineNumber = 2, Column = 3 };
enum Function : uint8_t { Name = 2, SystemName = 3, File = 4, StartLine = 5 };
} // namespace field

/// Encodes a protocol buffer.
class Message {
public:
  Message &number(unsigned Field, uint64_t Value) {
    return varint(Field << 3).varint(Value);
  }
  Message &bytes(unsigned Field, StringRef Value) {
    constexpr unsigned LengthDelimited = 2;
    varint(Field << 3 | LengthDelimited).varint(Value.size());
    Encoded += Value;
    return *this;
  }
  Message &nested(unsigned Field, const Message &Value) {
    return bytes(Field, Value.Encoded);
  }
  /// On its own, an element of a packed field.
  Message &varint(uint64_t Value) {
    raw_string_ostream OS(Encoded);
    encodeULEB128(Value, OS);
    return *this;
  }
  StringRef encoded() const { return Encoded; }

private:
  std::string Encoded;
};

struct SampleType {
  StringLiteral Name;
  StringLiteral Unit;
  TotalField Total;
  /// It is exported only as the chosen cost.
  bool IsOnRequest = false;
};

/// The first four are those of any heap profile.
constexpr SampleType SampleTypes[] = {
    {"alloc_objects", "count", &Totals::Allocations},
    {"alloc_space", "bytes", &Totals::Bytes},
    {"inuse_objects", "count", &Totals::LeakedObjects},
    {"inuse_space", "bytes", &Totals::LeakedBytes},
    {"accesses", "count", &Totals::Accesses},
    {"peak_space", "bytes", &Totals::PeakBytes},
    {"temporary_objects", "count", &Totals::Temporary},
    {"lost_space", "bytes", &Totals::LostBytes, true},
    {"pinned_space", "bytes", &Totals::PinnedBytes, true},
    {"mapped_space", "bytes", &Totals::MappedBytes, true},
};

class PprofWriter {
public:
  PprofWriter(raw_ostream &OS, const View &V)
      : OS(OS), V(V), P(V.profile()), FunctionOfFrame(P.Frames.size()),
        CallAt(P.Nodes.size()) {}

  void write(const Cost &Default);

private:
  /// A machine call, which covers a node and those that it is inlined into.
  struct Call {
    uint64_t Location = 0;
    NodeId Caller = RootNode;
  };

  void emit(unsigned Field, const Message &Value) {
    OS << Message().nested(Field, Value).encoded();
  }
  /// The ID of the \p Field with that \p Content, which is written if it is
  /// new.
  uint64_t intern(unsigned Field, const Message &Content);

  uint64_t string(StringRef Text);
  uint64_t mapping(StringId Module);
  uint64_t function(FrameId Id);
  Call call(NodeId Id);
  uint64_t markerLocation(StringRef Marker);
  void writeSample(const Context &C);

  raw_ostream &OS;
  const View &V;
  const Profile &P;
  SmallVector<TotalField> Measured;
  StringMap<uint64_t> Strings;
  std::map<unsigned, StringMap<uint64_t>> Tables;
  std::vector<uint64_t> FunctionOfFrame;
  std::vector<Call> CallAt;
};

} // namespace

uint64_t PprofWriter::intern(unsigned Field, const Message &Content) {
  StringMap<uint64_t> &Table = Tables[Field];
  const auto [It, IsNew] =
      Table.try_emplace(Content.encoded(), Table.size() + 1);
  if (IsNew)
    emit(Field, Message(Content).number(field::Id, It->second));
  return It->second;
}

uint64_t PprofWriter::string(StringRef Text) {
  const auto [It, IsNew] = Strings.try_emplace(Text, Strings.size());
  // Strings must be UTF-8, and pprof prints them as they are.
  if (IsNew)
    OS << Message()
              .bytes(field::StringTable, escapeForTerminal(Text))
              .encoded();
  return It->second;
}

uint64_t PprofWriter::mapping(StringId Module) {
  // The flags keep pprof from looking for the binary.
  return intern(field::Mapping,
                Message()
                    .number(field::Binary, string(P.string(Module)))
                    .number(field::HasFunctions, 1)
                    .number(field::HasFilenames, 1)
                    .number(field::HasLineNumbers, 1)
                    .number(field::HasInlineFrames, 1));
}

uint64_t PprofWriter::function(FrameId Id) {
  uint64_t &Known = FunctionOfFrame[Id];
  if (Known != 0)
    return Known;
  const Frame &F = P.Frames[Id];
  Known = intern(field::Function,
                 Message()
                     .number(field::Name, string(V.frames().shortName(Id)))
                     .number(field::SystemName, string(P.string(F.Function)))
                     .number(field::File, string(P.string(F.File)))
                     .number(field::StartLine, F.FunctionLine));
  return Known;
}

PprofWriter::Call PprofWriter::call(NodeId Id) {
  Call &Known = CallAt[Id];
  if (Known.Location != 0)
    return Known;
  Message Location;
  Location.number(field::MappingId, mapping(P.frame(P.Nodes[Id]).Module));
  for (bool Inlined = true; Inlined && Id != RootNode;
       Id = P.Nodes[Id].Caller) {
    const Node &N = P.Nodes[Id];
    Location.nested(field::Line,
                    Message()
                        .number(field::FunctionId, function(N.Callee))
                        .number(field::LineNumber, P.frame(N).Line)
                        .number(field::Column, P.frame(N).Column));
    Inlined = N.Inlined;
  }
  Known = {intern(field::Location, Location), Id};
  return Known;
}

uint64_t PprofWriter::markerLocation(StringRef Marker) {
  const uint64_t Function =
      intern(field::Function, Message().number(field::Name, string(Marker)));
  return intern(
      field::Location,
      Message().nested(field::Line,
                       Message().number(field::FunctionId, Function)));
}

void PprofWriter::writeSample(const Context &C) {
  Message Locations;
  for (NodeId Id = C.Leaf; Id != RootNode;) {
    const Call Next = call(Id);
    Locations.varint(Next.Location);
    Id = Next.Caller;
  }
  if (const StringRef Marker = stackMarker(C); !Marker.empty())
    Locations.varint(markerLocation(Marker));

  Message Values;
  for (const TotalField Total : Measured)
    Values.varint(contributionOf(V, C, Total));

  const auto Label = [&](StringRef Key, StringRef Text) {
    return Message()
        .number(field::Key, string(Key))
        .number(field::Text, string(Text));
  };
  const Classifier &Classes = V.classes();
  emit(field::Sample,
       Message()
           .nested(field::LocationIds, Locations)
           .nested(field::Values, Values)
           .nested(field::Label,
                   Label("hotness", toString(Classes.hotness(C.Stats))))
           .nested(field::Label,
                   Label("longevity", toString(Classes.longevity(C.Stats)))));
}

void PprofWriter::write(const Cost &Default) {
  // The first string must be empty, and the first mapping the executable.
  string("");
  if (const Run *Main = P.peakRun())
    mapping(Main->Program);

  Message Settings;
  for (const SampleType &Type : SampleTypes) {
    if (!(V.totals().*Type.Total) ||
        (Type.IsOnRequest && Type.Total != Default.Total))
      continue;
    Measured.push_back(Type.Total);
    emit(field::SampleType, Message()
                                .number(field::Type, string(Type.Name))
                                .number(field::Unit, string(Type.Unit)));
    if (Type.Total == Default.Total)
      Settings.number(field::DefaultSampleType, string(Type.Name));
  }
  if (P.isEstimated())
    Settings.number(field::Comment, string("Estimated from samples"));
  OS << Settings.encoded();

  for (const Context &C : P.Contexts)
    writeSample(C);
}

Error heapprof::checkPprof(const View &V, const Cost &By) {
  if (Error E = checkTotal(V.profile(), By, "pprof"))
    return E;
  for (const SampleType &Type : SampleTypes)
    if (Error E = checkSum(V, Type.Total, INT64_MAX, "pprof"))
      return E;
  return Error::success();
}

void heapprof::writePprof(raw_ostream &OS, const View &V, const Cost &By) {
  GzipStream Compressed(OS);
  PprofWriter(Compressed, V).write(By);
}
