//===- Code.h - What a library needs to run without counting ----*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_CODE_H
#define HEAPPROF_RUNTIME_ARCH_CODE_H

#ifdef __x86_64__
#include "runtime/arch/x86_64/Updates.h"
#elif defined(__aarch64__)
#include "runtime/arch/aarch64/Updates.h"
#endif

#endif // HEAPPROF_RUNTIME_ARCH_CODE_H
