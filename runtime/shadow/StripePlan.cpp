//===- StripePlan.cpp - Stripes that are mapped later, or never -----------===//
//
// A plan takes no address space. Its places are far from where the kernel puts
// mappings, so they stay free unless the program picks addresses of its own.
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Memory.h"
#include "runtime/shadow/Stripes.h"

#include <cerrno>
#include <sys/auxv.h>

namespace heapprof::rt {

void Stripes::plan() {
  if (!arch::allowsStripeRegister(getauxval(AT_HWCAP2)) ||
      arch::readStripeRegister())
    return;
  const size_t NumPlaces = os::planApart(mappingSize(), Planned);
  if (NumPlaces < 2)
    return;
  Limit = NumPlaces - 1;
  tryToAdd(0);
  arch::writeStripeRegister(counters(0));
  Users[0] = 1;
}

unsigned Stripes::ownByAddress() const {
  for (unsigned Index = 0; Index < size(); ++Index)
    if (counters(Index) == arch::readStripeRegister())
      return Index;
  return MaxStripes;
}

const char *Stripes::mapPlanned() {
  const LockGuard Guard(PlanLock);
  if (ownByAddress() == MaxStripes)
    return "the threads' GS register is not free for the profiler to set";
  if (PlanIsMapped)
    return nullptr;
  for (unsigned Index = 0; Index < size(); ++Index)
    if (const int Error = os::mapExactly(Planned[Index], mappingSize())) {
      while (Index != 0)
        os::unmapPages(Planned[--Index], mappingSize());
      return Error == EEXIST
                 ? "the program has taken the addresses of the counters; set "
                   "HEAPPROF_OPTIONS=reserve_counters=1"
                 : "an eighth of the address space cannot be reserved for each "
                   "stripe "
                   "of counters; run with `ulimit -v unlimited`, `ulimit -d "
                   "unlimited` and vm.overcommit_memory set to 0 or 1";
    }
  WasShared = false;
  for (unsigned Index = 0; Index < size(); ++Index) {
    prepare(counters(Index), Index);
    if (Users[Index] > 1)
      WasShared = true;
  }
  PlanIsMapped = true;
  return nullptr;
}

} // namespace heapprof::rt
