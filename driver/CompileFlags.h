//===- CompileFlags.h - What a profiled or hinted compile needs -*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_COMPILEFLAGS_H
#define HEAPPROF_DRIVER_COMPILEFLAGS_H

#include "driver/Arguments.h"

namespace heapprof::driver {

class Installation;
struct Job;
struct Request;

/// Appends to the user's \p Args, and so overrides them. Clang stays silent
/// about the flags that it has no use for, as when it only assembles or links.
void addCompileFlags(Arguments &Args, const Request &Req, const Job &TheJob,
                     const Installation &Install);

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_COMPILEFLAGS_H
