//===- DetailApi.cpp - The C functions of format/Detail.h -----------------===//
//
// Linking this file is what turns detail mode on, except in the preloaded
// runtime. Each function has a hidden name for the executable's code, and an
// exported one for the thunks of shared libraries.
//
//===----------------------------------------------------------------------===//

#include "runtime/counting/ContextTypes.h"
#include "runtime/counting/Policies.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/shadow/bytes/ByteCounts.h"
#include "runtime/shadow/bytes/Spills.h"

namespace heapprof::rt {

#ifndef HEAPPROF_PRELOAD
void startTracker() { startByteCounting(); }
#endif

#define DETAIL_FUNCTION(Name, Symbol, Exported, ...)                           \
  extern "C" void Name(__VA_ARGS__) asm(Symbol);                               \
  extern "C" [[gnu::alias(Symbol), EXPORTED]] void Name##Exported(             \
      __VA_ARGS__) asm("__heapprof_runtime_" #Exported);                       \
  LIST_STAND_IN(__heapprof_runtime_##Exported, Name, Name);                    \
  void Name(__VA_ARGS__)

LIST_ENTRY_POINT(__heapprof_runtime_update_v2);

static void count(detail::Plane Which, uintptr_t Begin, size_t Bytes,
                  size_t LaneBytes, uint64_t Times) {
  if ((LaneBytes & detail::AtomicMode) != 0) [[unlikely]] {
    TheStripes.forceAtomicUpdates();
    LaneBytes -= detail::AtomicMode;
  }
  if (Times == 1)
    ByteCounts::count(Which, untagged(Begin), Bytes, LaneBytes);
  else
    ByteCounts::countRepeatedly(Which, untagged(Begin), Bytes, LaneBytes,
                                Times);
}

// NOLINTBEGIN(*-identifier-naming)
DETAIL_FUNCTION(countRead, HEAPPROF_READ_FUNCTION, read_v2, uintptr_t Begin,
                size_t Bytes, size_t LaneBytes, uint64_t Times) {
  count(detail::Plane::Read, Begin, Bytes, LaneBytes, Times);
}

DETAIL_FUNCTION(countWrite, HEAPPROF_WRITE_FUNCTION, write_v2, uintptr_t Begin,
                size_t Bytes, size_t LaneBytes, uint64_t Times) {
  count(detail::Plane::Write, Begin, Bytes, LaneBytes, Times);
}

DETAIL_FUNCTION(countLanes, HEAPPROF_LANES_FUNCTION, lanes_v2,
                uintptr_t Address, uint64_t Count) {
  Spills::addAccesses(untagged(Address), Count);
}

DETAIL_FUNCTION(announceType, HEAPPROF_TYPE_FUNCTION, type_v2,
                uintptr_t Address, const detail::Type *Shape) {
  if (const ThreadScope Own; Own)
    ContextTypes::announce(*Own, untagged(Address), *Shape);
}
// NOLINTEND(*-identifier-naming)

} // namespace heapprof::rt
