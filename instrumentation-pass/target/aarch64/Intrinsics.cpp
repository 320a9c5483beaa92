//===- Intrinsics.cpp - What AArch64 intrinsics do to memory --------------===//

#include "instrumentation-pass/target/aarch64/AArch64Target.h"

using namespace llvm;

namespace heapprof {

void AArch64Target::describeIntrinsic(IntrinsicInst &, OperationList &) const {}

void AArch64Target::preserveStateAround(CallInst &) const {}

} // namespace heapprof
