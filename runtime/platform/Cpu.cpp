//===- Cpu.cpp - Instructions that C++ cannot name ------------------------===//

#include "runtime/platform/Cpu.h"

#include "runtime/platform/Syscall.h"

#include <asm/prctl.h>

namespace heapprof::platform {

bool setThreadStripe(shadow::Counter *Counters) {
  return systemCall(SYS_arch_prctl, ARCH_SET_GS, Counters) == 0;
}

} // namespace heapprof::platform
