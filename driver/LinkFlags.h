//===- LinkFlags.h - What a profiled or hinted link needs -------*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_LINKFLAGS_H
#define HEAPPROF_DRIVER_LINKFLAGS_H

#include "driver/Arguments.h"

namespace heapprof::driver {

class Installation;
struct LinkJob;
struct Request;

/// Adds libraries and linker options around the user's \p Args.
void addLinkFlags(Arguments &Args, const Request &Req, const LinkJob &Link,
                  const Installation &Install);

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_LINKFLAGS_H
