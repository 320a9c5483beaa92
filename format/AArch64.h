//===- AArch64.h - How instrumented code counts on AArch64 ------*- C++ -*-===//
//
// Shadow.h, Detail.h and Sampling.h show the code for x86-64. AArch64 has no
// segment register and no addition to memory, and its conditional branches
// cannot reach a stub at the end of a large section. So there, code calls a
// *routine*, much as it does for HWASan's checks:
//
//     add  x15, x0, #8
//     bl   __heapprof_count_v2_3
//
// A routine takes an address in x15, which may have a tag in its top byte, and
// any second argument in x14. It may change x14 to x17, x30 and the flags, and
// keeps all other registers, those of SVE too. It must not be called in SME's
// streaming mode. Each executable and shared library has its own hidden copy of
// each.
//
// These names of the other headers are routines here:
//
//     HEAPPROF_COUNT_FUNCTION     with its count appended
//     HEAPPROF_UPDATE_FUNCTION    x14 points to the Update
//     HEAPPROF_SAMPLE_FUNCTION    x14 is the count, or its complement
//
// The C functions of Detail.h take tagged addresses as well.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_AARCH64_H
#define HEAPPROF_FORMAT_AARCH64_H

/// These count x14 accesses, which may be any number. The second loses none to
/// another thread.
#define HEAPPROF_COUNT_ANY_FUNCTION "__heapprof_count_v2_any"
#define HEAPPROF_COUNT_ATOMIC_FUNCTION "__heapprof_count_v2_atomic"

/// With the number of a detail::Plane appended, the routine that replaces the
/// region in x15 by its table entry. What a tag has added to it is ignored.
#define HEAPPROF_LOOKUP_FUNCTION "__heapprof_lookup_v2_"

/// Sets x17 to the address of the thread's sampling::Countdowns, or to 0 if
/// nothing is counted. It keeps x14 and x15. Code that can only end up in an
/// executable reaches HEAPPROF_COUNTDOWNS directly instead.
#define HEAPPROF_COUNTDOWNS_FUNCTION "__heapprof_countdowns_v2"

#endif // HEAPPROF_FORMAT_AARCH64_H
