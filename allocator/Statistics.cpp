//===- Statistics.cpp - Objects and bytes per class -----------------------===//

#include "allocator/Statistics.h"

#include "allocator/Backing.h"
#include "allocator/Options.h"
#include "allocator/slabs/Support.h"

#include <atomic>
#include <iterator>
#include <pthread.h>

namespace heapprof::alloc {

namespace {
struct alignas(64) Totals {
  std::atomic<size_t> Objects = 0;
  std::atomic<size_t> Bytes = 0;
};
} // namespace

constexpr unsigned NumClasses = std::size(Placement::ClassNames);
static constinit Totals PerClass[NumClasses];

void countAllocation(Placement Where, size_t Size) {
  Totals &Class = PerClass[Where.classIndex()];
  Class.Objects.fetch_add(1, std::memory_order_relaxed);
  Class.Bytes.fetch_add(Size, std::memory_order_relaxed);
}

static void forgetParent() {
  for (Totals &Class : PerClass)
    Class.Objects = Class.Bytes = 0;
}

[[gnu::constructor]] static void countOnlyThisProcess() {
  if (mode() == Mode::Stats)
    pthread_atfork(nullptr, nullptr, forgetParent);
}

[[gnu::destructor]] static void printTable() {
  if (mode() != Mode::Stats)
    return;
  const bool SawAny = std::ranges::any_of(
      PerClass, [](const Totals &Class) { return Class.Objects != 0; });
  if (!SawAny && !bindsToUs()) {
    print("heapprof: %s uses another allocator, so hints had no effect\n",
          program_invocation_short_name);
    return;
  }
  print("heapprof: %-16s %14s %18s\n", "class", "objects", "bytes");
  for (unsigned Class = 0; Class != NumClasses; ++Class)
    if (const size_t Objects = PerClass[Class].Objects)
      print("heapprof: %-16s %14zu %18zu\n", Placement::ClassNames[Class],
            Objects, PerClass[Class].Bytes.load());
}

} // namespace heapprof::alloc
