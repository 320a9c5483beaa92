//===- EarlierThreads.cpp - Threads from before an attach -----------------===//

#include "runtime/attach/EarlierThreads.h"

#include "runtime/os/AddressSpace.h"
#include "runtime/output/Run.h"
#include "runtime/support/Text.h"
#include "runtime/tracking/Thread.h"

#include <algorithm>
#include <pthread.h>

namespace heapprof::rt {

/// Threads beyond these are tracked more slowly.
static AddressRange Stacks[16384];
static std::atomic<size_t> NumStacks;

static void welcome(Thread &Own) {
  ThreadNames::Name Name = {};
  os::threadName(Name.data());
  Own.HeapAccounts.setName(TheThreadNames.intern(Name.data()));
  if (Own.Stack.size() == 0)
    for (const AddressRange &Each : std::span(Stacks, NumStacks.load()))
      if (Each.contains(Own.Stack.End))
        Own.Stack.Begin = Each.Begin;
}

static void listStacks() {
  size_t Count = NumStacks = 0;
  os::forEachArea([&](const os::Area &Each) {
    if (Each.IsLikeStack && Count < std::size(Stacks))
      Stacks[Count++] = Each.Range;
  });
  NumStacks = Count;
}

/// For a thread that an earlier attach has met.
static void updateName(Thread &Known) {
  const uint64_t Id = Known.SystemId;
  ThreadNames::Name Name = {};
  const size_t Size =
      os::File::openToRead(Text<64>("/proc/self/task/", Id, "/comm").cString())
          .readAt(0, Name.data(), Name.size());
  if (Size == 0)
    return;
  Name[Size - 1] = '\0';
  Known.HeapAccounts.setName(TheThreadNames.intern(Name.data()));
}

void learnOfEarlierThreads() {
  Thread::WelcomeStranger = welcome;
  run::betweenDumps([] {
    os::callWithDescriptors([] {
      listStacks();
      Thread::forEach(updateName);
      return 0;
    });
  });
  if (const ThreadScope Own; Own)
    welcome(*Own);
}

} // namespace heapprof::rt
