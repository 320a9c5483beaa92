//===- LeakScan.cpp - Tells lost objects from reachable ones --------------===//

#include "runtime/survey/LeakScan.h"

#include "runtime/os/Modules.h"
#include "runtime/os/Signals.h"
#include "runtime/stacks/Unwinder.h"
#include "runtime/survey/Marker.h"
#include "runtime/tracking/Mappings.h"
#include "runtime/tracking/Tracker.h"

#include <gnu/libc-version.h>
#include <pthread.h>

namespace heapprof::rt {

using os::LoadedModule;
using Root = Marker::Root;

/// Returns a bound on the size of a thread's static thread-local storage.
static size_t markFromModules(Marker &Marks) {
  // glibc keeps some room for libraries that are loaded later.
  size_t StorageSize = 4096;
  const auto Libc = LoadedModule::containing(gnu_get_libc_version());
  LoadedModule::forEach([&](const LoadedModule &Module) {
    for (const Elf64_Phdr &Segment : Module.segments()) {
      const uintptr_t Begin = Module.bias() + Segment.p_vaddr;
      if (Segment.p_type == PT_TLS)
        StorageSize += Segment.p_memsz + Segment.p_align;
      else if (Segment.p_type == PT_LOAD && (Segment.p_flags & PF_W) != 0)
        Marks.markFrom({Begin, Begin + Segment.p_memsz},
                       Module == Libc ? Root::StaticOfLibc : Root::Static);
    }
  });
  return StorageSize;
}

/// Returns where the frames on a thread's own stack begin, given that \p Top is
/// that of the innermost. A fiber's stack, or one for signals, may be a local
/// array with frames below it, and then the depth is not known.
static uintptr_t lowestInUse(arch::Frame Each, uintptr_t Top,
                             AddressRange Stack, uintptr_t Base) {
  while (Stack.contains(Each.Sp) && Each.Sp < Base) {
    const std::optional<arch::Frame> Caller = Unwinder::callerOf(Each, Stack);
    if (!Caller || Caller->Sp <= Each.Sp)
      return Stack.Begin;
    Each = *Caller;
  }
  // The outermost frame may be empty.
  return Stack.contains(Each.Sp - 1) ? Top : Stack.Begin;
}

namespace {
/// The memory of one thread.
struct ThreadRoots {
  AddressRange Stack;
  uintptr_t Descriptor;
  /// See Thread::Launch.
  uintptr_t Base = 0;
  /// These are 0 for a thread that no longer runs.
  arch::Frame Innermost = {};
  uintptr_t Top = 0;
};
} // namespace

static void markFromThread(Marker &Marks, ThreadRoots Roots,
                           size_t StorageSize) {
  auto &[Stack, Descriptor, Base, Innermost, Top] = Roots;
  // The size of a stack that libc made for itself is not known.
  constexpr size_t UsualSize = size_t{8} << 20;
  if (Stack.size() == 0 && Stack.End - Top < UsualSize)
    Stack.Begin = Top;
  const auto [Below, Above] = arch::ThreadBlock::withStorageOf(StorageSize);
  // Any stack but the main one ends at the descriptor, and so takes in any
  // thread-local storage below that.
  if (Stack.End != Descriptor) {
    constexpr size_t MaxOutermostFrame = 56;
    Base = Stack.End - MaxOutermostFrame;
    Marks.markFrom({Descriptor - Below, Descriptor}, Root::Static);
  }
  Marks.markFrom({Descriptor, Descriptor + Above}, Root::Static);
  Marks.markFrom({lowestInUse(Innermost, Top, Stack, Base), Stack.End});
  // Any other stack is static, mapped, or the block that this points into.
  Marks.markPointer(Top);
}

/// The frames of the handler and of libc's `exit` have gaps, with pointers left
/// in them by calls that have long returned. So only the registers that they
/// saved count. Returns the next frame.
static arch::Frame markFromExit(Marker &Marks, const ExitingThread &Own) {
  constexpr int NumFrames = 3;
  arch::Frame Each = Own.Handler;
  for (int Count = 0; Count < NumFrames; ++Count) {
    const std::optional<arch::Frame> Caller =
        Unwinder::callerOf(Each, Own.Stack);
    if (!Caller)
      break;
    Marks.markFrom(Unwinder::saveAreaOf(Each, *Caller));
    Each = *Caller;
  }
  return Each;
}

static void markFromThreads(Marker &Marks, const ExitingThread &Own,
                            size_t StorageSize) {
  const arch::Frame Caller = markFromExit(Marks, Own);
  const Thread *Exiting = Thread::attached();
  markFromThread(Marks,
                 {Own.Stack, pthread_self(), Exiting ? Exiting->Launch.Base : 0,
                  Caller, Caller.Sp},
                 StorageSize);
  // A program may point the arguments and the environment elsewhere.
  Marks.markFrom(os::startupData());
  Thread::forEachLeftBehind([&](const Thread &Each) {
    markFromThread(Marks, {Each.Stack, Each.Handle}, StorageSize);
  });
  Thread::forEach([&](const Thread &Each) {
    uintptr_t Top = &Each == Exiting ? Caller.Sp : 0;
    if (const ucontext_t *Context = Each.PausedAt) {
      const arch::Registers Saved = {*Context};
      for (const std::span<const std::byte> Part : Saved.savedIn())
        Marks.markFrom(AddressRange::of(Part.data(), Part.size()));
      const arch::Interruption Stopped = Saved.interruption();
      Top = Stopped.Innermost.Sp - arch::RedZoneSize;
      markFromThread(Marks,
                     {Each.Stack, Each.Handle, Each.Launch.Base,
                      Unwinder::pastLeaf(Stopped, Each.Stack), Top},
                     StorageSize);
    }
    if (const auto Lent =
            AddressRange::of(Each.SignalStack, os::SignalStackSize);
        Each.SignalStack && Lent.contains(Top))
      Marks.markFrom({Top, Lent.End});
    // Without the runtime, the thread's descriptor would hold this.
    if (Each.isInUse())
      Marks.markPointer(reinterpret_cast<uintptr_t>(Each.Launch.Argument));
  });
}

/// The kernel's list saves going through reservations page by page.
static bool markFromMappings(Marker &Marks) {
  if (TheMappings.bytes() == 0 && !TheMappings.HasWritableFiles)
    return true;
  return os::forEachArea([&](const os::Area &Each) {
    if (Each.ResidentBytes + Each.SwappedBytes == 0)
      return;
    if (Each.IsFile && Each.IsPrivateAndWritable &&
        !LoadedModule::containing(Each.Range.Begin))
      Marks.markFrom(Each.Range, Root::Static);
    TheMappings.forEachIn(
        Each.Range, [&](const auto &Part) { Marks.markFrom(Part.Range); });
  });
}

/// The loader keeps its pointers, to the thread-local storage of libraries for
/// one, in memory that it had before there was an allocator.
static void markBlocksOfLoader(Marker &Marks, const HeapIndex &Index) {
  const std::optional<LoadedModule> Loader = LoadedModule::loader();
  uint32_t Module = 0;
  while (Loader && Module < Contexts::Modules.size() &&
         Contexts::Modules[Module].Name != Loader->name())
    ++Module;
  if (!Loader || Module == Contexts::Modules.size())
    return;
  Index.forEachStart([&](HeapIndex::Region &Home, uintptr_t Address) {
    const std::optional<Object> Live = Home.Reached.test(Address)
                                           ? std::nullopt
                                           : TheTracker.objects().find(Address);
    if (!Live)
      return;
    const uint32_t Leaf =
        Contexts::All[TheAccounts.get(Live->Account).Context].Leaf;
    if (Leaf != raw::Node::None && Contexts::Nodes[Leaf - 1].Module == Module)
      Marks.markPointer(Address);
  });
}

bool scanForLeaks(const ExitingThread &Own, const HeapIndex &Index,
                  os::PageMap &Pages, Tally &Sums) {
  if (std::ranges::none_of(Sums.ByName, &raw::NamedThreads::LiveObjects))
    return true;
  const os::UncheckedTags Unchecked;
  Marker Marks(Index, Pages);
  if (!Marks.isReady() || !os::loaderIsIdle() || !markFromMappings(Marks))
    return false;
  markFromThreads(Marks, Own, markFromModules(Marks));
  markBlocksOfLoader(Marks, Index);
  Marks.findLost(Sums);
  return !Pages.hasGivenUp();
}

} // namespace heapprof::rt
