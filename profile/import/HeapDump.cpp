//===- HeapDump.cpp - From a dump's addresses to a profile ----------------===//

#include "profile/import/HeapDump.h"
#include "profile/import/RunBuilder.h"
#include "profile/model/KnownCode.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <unordered_map>

using namespace llvm;
using namespace heapprof;

/// Bits 32 to 63 of the ID of a dump's run.
constexpr uint32_t DumpIdTag = 0x64756d70;

const HeapDump::Mapping *HeapDump::find(uint64_t Address) const {
  const auto Next = partition_point(
      Mappings, [&](const Mapping &M) { return M.Start <= Address; });
  return Next != Mappings.begin() && Address < Next[-1].End ? &Next[-1]
                                                            : nullptr;
}

static bool isNamedLikeLibrary(StringRef Path) {
  return Path.rtrim("0123456789.").ends_with(".so");
}

/// Compilers that run within a program put their code in such memory.
static bool isSharedMemory(StringRef Path) {
  return Path.starts_with("/memfd:") || Path.starts_with("/SYSV") ||
         Path.starts_with("/dev/zero") || Path.starts_with("/anon_hugepage");
}

// The lowest mapping need not be the program. Data may be mapped below it, and
// so are all libraries when the stack's size is unlimited.
StringRef HeapDump::findProgram(uint64_t HeapStart) const {
  // The main thread's stacks begin in the program, go through the C library,
  // and come back to `main`.
  for (const Stack &S : Stacks) {
    constexpr size_t MaxStartFrames = 4;
    const auto Outer = ArrayRef(S.Addresses).take_back(MaxStartFrames);
    const Mapping *Entry = Outer.empty() ? nullptr : find(Outer.back() - 1);
    if (S.Kind != StackKind::Complete || !Entry ||
        isNamedLikeLibrary(Entry->Path))
      continue;
    const auto Inner = Outer.drop_back();
    const auto Caller = find_if_not(reverse(Inner), [&](uint64_t Address) {
      const Mapping *M = find(Address - 1);
      return M && isSystemLibrary(sys::path::filename(M->Path));
    });
    if (Caller != Inner.rbegin() && Caller != Inner.rend() &&
        find(*Caller - 1) == Entry)
      return Entry->Path;
  }

  // Otherwise it is code that is no library. The kernel puts the heap after it.
  const Mapping *Program = nullptr;
  for (const Mapping &M : Mappings)
    if (M.IsCode && !isNamedLikeLibrary(M.Path) && !isSharedMemory(M.Path) &&
        (!Program || M.Start < HeapStart))
      Program = &M;
  return Program ? StringRef(Program->Path) : StringRef();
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
      : Dump(Dump), Builder(Builder), Symbols(Symbols), Written(Written) {}

  bool isInAllocatorLibrary(uint64_t ReturnAddress) const;
  const RunBuilder::InlineChain &callBefore(uint64_t ReturnAddress);

private:
  const HeapDump &Dump;
  RunBuilder &Builder;
  Symbolizer &Symbols;
  std::optional<sys::TimePoint<>> Written;
  std::unordered_map<uint64_t, RunBuilder::InlineChain> Chains;
};

} // namespace

bool AddressTable::isInAllocatorLibrary(uint64_t ReturnAddress) const {
  const HeapDump::Mapping *M = Dump.find(ReturnAddress - 1);
  const StringRef Name = M ? sys::path::filename(M->Path) : "";
  return Name.starts_with("libjemalloc") || Name.starts_with("libtcmalloc");
}

const RunBuilder::InlineChain &
AddressTable::callBefore(uint64_t ReturnAddress) {
  RunBuilder::InlineChain &Chain = Chains[ReturnAddress];
  if (!Chain.empty())
    return Chain;

  Frame Unnamed{.Offset = ReturnAddress - 1};
  if (const HeapDump::Mapping *M = Dump.find(Unnamed.Offset)) {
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
        .Program = Builder.addString(sys::path::filename(Dump.ProgramPath)),
        .Pid = Name.Pid,
        .DumpNumber = Name.Number,
        .Exited = Name.AtExit,
        .Estimated = Dump.Estimated};
  return std::move(Builder).finish(std::move(R), Dump.FileSize);
}
