//===- Service.h - Answers a tool that watches the process ------*- C++ -*-===//
//
// See format/Live.h. Nothing here runs unless a tool calls it.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_SERVICE_H
#define HEAPPROF_RUNTIME_OUTPUT_SERVICE_H

#include "format/Live.h"

namespace heapprof::rt {

[[gnu::visibility("hidden")]] extern live::Service
    TheService asm("heapprof_service");

/// Serves the actions that every runtime has.
void serveDumps(live::Request *Asked);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_SERVICE_H
