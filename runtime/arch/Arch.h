//===- Arch.h - What the runtime needs of a processor -----------*- C++ -*-===//
//
// A port is a folder that supplies what these headers declare, and the entry
// points of format/Shadow.h and format/Detail.h in assembly. The rest of the
// runtime includes only this file, Vector.h and Code.h.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ARCH_ARCH_H
#define HEAPPROF_RUNTIME_ARCH_ARCH_H

#ifdef __x86_64__
#include "runtime/arch/x86_64/Cpu.h"
#include "runtime/arch/x86_64/Frames.h"
#include "runtime/arch/x86_64/Simd.h"
#else
#error "the runtime has no port to this processor"
#endif

#endif // HEAPPROF_RUNTIME_ARCH_ARCH_H
