//===- HeapDump.cpp - From a dump's addresses to a profile ----------------===//

#include "profile/import/HeapDump.h"
#include "profile/import/RunBuilder.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <unordered_map>

using namespace llvm;
using namespace heapprof;

/// Bits 32 to 63 of the ID of a dump's run.
constexpr uint32_t DumpIdTag = 0x64756d70;

StringRef HeapDump::program() const {
  return Mappings.empty() ? "" : sys::path::filename(Mappings.front().Path);
}

DumpName DumpName::parse(StringRef Path) {
  static const Regex Jemalloc(
      R"(^(.*\.([0-9]+))\.([0-9]+)\.(f|[imu][0-9]+)\.heap(\.gz|\.zst)?$)");
  static const Regex Gperftools(R"(^(.*\.)([0-9]{4,})\.heap(\.gz|\.zst)?$)");
  const StringRef File = sys::path::filename(Path);
  SmallVector<StringRef> Parts;
  DumpName Name;
  if (Jemalloc.match(File, &Parts) && !Parts[2].getAsInteger(10, Name.Pid) &&
      !Parts[3].getAsInteger(10, Name.Number))
    Name.AtExit = Parts[4] == "f";
  else if (!Gperftools.match(File, &Parts) ||
           Parts[2].getAsInteger(10, Name.Number))
    return {};
  Name.Series = (Path.drop_back(File.size()) + Parts[1]).str();
  return Name;
}

UInt128 heapprof::runIdOf(const HeapDump &Dump, const DumpName &Name) {
  return makeUInt128(Dump.Layout, Make_64(DumpIdTag, Name.Pid));
}

std::optional<UInt128> heapprof::idWithoutPid(UInt128 Id) {
  return valueIf(static_cast<uint32_t>(Id >> 32) == DumpIdTag, Id >> 32 << 32);
}

namespace {

/// Symbolizes each address once.
class AddressTable {
public:
  AddressTable(const HeapDump &Dump, RunBuilder &Builder, Symbolizer &Symbols,
               std::optional<sys::TimePoint<>> Written)
      : Mappings(Dump.Mappings), Builder(Builder), Symbols(Symbols),
        Written(Written) {}

  bool isInAllocatorLibrary(uint64_t ReturnAddress) const;
  const RunBuilder::InlineChain &callBefore(uint64_t ReturnAddress);

private:
  const HeapDump::Mapping *find(uint64_t Address) const;

  ArrayRef<HeapDump::Mapping> Mappings;
  RunBuilder &Builder;
  Symbolizer &Symbols;
  std::optional<sys::TimePoint<>> Written;
  std::unordered_map<uint64_t, RunBuilder::InlineChain> Chains;
};

} // namespace

const HeapDump::Mapping *AddressTable::find(uint64_t Address) const {
  const auto *Next = partition_point(
      Mappings, [&](const HeapDump::Mapping &M) { return M.Start <= Address; });
  return Next != Mappings.begin() && Address < Next[-1].End ? Next - 1
                                                            : nullptr;
}

bool AddressTable::isInAllocatorLibrary(uint64_t ReturnAddress) const {
  const HeapDump::Mapping *M = find(ReturnAddress - 1);
  const StringRef Name = M ? sys::path::filename(M->Path) : "";
  return Name.starts_with("libjemalloc") || Name.starts_with("libtcmalloc");
}

const RunBuilder::InlineChain &
AddressTable::callBefore(uint64_t ReturnAddress) {
  RunBuilder::InlineChain &Chain = Chains[ReturnAddress];
  if (!Chain.empty())
    return Chain;

  Frame Unnamed{.Offset = ReturnAddress - 1};
  if (const HeapDump::Mapping *M = find(Unnamed.Offset)) {
    const ModuleId Module{.Path = M->Path,
                          .BuildId = {},
                          .ProfileWritten = Written,
                          .Inode = M->Inode};
    Unnamed.Module = Builder.addString(sys::path::filename(M->Path));
    Unnamed.Offset += M->FileOffset - M->Start;
    if (std::optional<uint64_t> Address =
            Symbols.addressOf(Module, Unnamed.Offset)) {
      Unnamed.Offset = *Address;
      for (const SourceFrame &F : Symbols.symbolize(Module, *Address))
        Chain.push_back(Builder.addCall(F, Unnamed.Module));
    }
  }
  if (Chain.empty())
    Chain.push_back(Builder.addCall(Unnamed));
  return Chain;
}

Expected<Profile>
heapprof::symbolizeDump(const HeapDump &Dump, const DumpName &Name,
                        Symbolizer &Symbols,
                        std::optional<sys::TimePoint<>> Written) {
  RunBuilder Builder(Dump.CountsAllocations
                         ? Measure::Leaks | Measure::Allocations
                         : Measure::Leaks);
  AddressTable Table(Dump, Builder, Symbols, Written);
  for (const HeapDump::Stack &S : Dump.Stacks) {
    const ArrayRef<uint64_t> Callers =
        ArrayRef(S.Addresses).drop_while([&](uint64_t Address) {
          return Table.isInAllocatorLibrary(Address);
        });
    RunBuilder::Stack Stack;
    for (uint64_t Address : reverse(Callers))
      Stack = Builder.push(Stack, Table.callBefore(Address));

    Figures F = Builder.noFigures();
    F.Allocations = S.Allocated.Objects;
    F.Bytes = S.Allocated.Bytes;
    F.LeakedObjects = S.Live.Objects;
    F.LeakedBytes = S.Live.Bytes;
    if (!Builder.figures(Builder.contextOf(Stack, S.Kind)).add(F))
      return makeOverflowError();
  }
  Run R{.Id = runIdOf(Dump, Name),
        .Program = Builder.addString(Dump.program()),
        .Pid = Name.Pid,
        .DumpNumber = Name.Number,
        .Exited = Name.AtExit,
        .Estimated = Dump.Estimated};
  return std::move(Builder).finish(std::move(R), Dump.FileSize);
}
