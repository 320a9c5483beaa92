//===- Arch.h - What the runtime needs of a processor -----------*- C++ -*-===//
//
// A port is a folder with the same files as x86_64/, whose headers state the
// contracts. The rest of the runtime includes only this file, Vector.h and
// Code.h.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_ARCH_ARCH_H
#define HEAPPROF_RUNTIME_ARCH_ARCH_H

#ifdef __x86_64__
#include "runtime/arch/x86_64/Cpu.h"
#include "runtime/arch/x86_64/Frames.h"
#include "runtime/arch/x86_64/Simd.h"
#include "runtime/arch/x86_64/Stripe.h"
#elif defined(__aarch64__)
#include "runtime/arch/aarch64/Cpu.h"
#include "runtime/arch/aarch64/Frames.h"
#include "runtime/arch/aarch64/Simd.h"
#include "runtime/arch/aarch64/Stripe.h"
#else
#error "the runtime has no port to this processor"
#endif

#endif // HEAPPROF_RUNTIME_ARCH_ARCH_H
