//===- Code.h - What the runtime needs to change machine code ---*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_ARCH_CODE_H
#define HEAPPROF_RUNTIME_ARCH_CODE_H

#ifdef __x86_64__
#include "runtime/arch/x86_64/Updates.h"
#endif

#endif // HEAPPROF_RUNTIME_ARCH_CODE_H
