//===- LinkedForSampling.cpp - Turns sampled mode on ----------------------===//

#include "runtime/counting/Policies.h"

namespace heapprof::rt {

bool isLinkedForSampling() { return true; }

} // namespace heapprof::rt
