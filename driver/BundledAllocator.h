//===- BundledAllocator.h - Finds an allocator in a link --------*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_BUNDLEDALLOCATOR_H
#define HEAPPROF_DRIVER_BUNDLEDALLOCATOR_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace heapprof::driver {

struct LinkJob;

/// Returns the functions of format/Bundled.def that the link's objects and
/// archives define, and that the linker is to wrap. A file that cannot be read
/// is left for the linker to complain of.
std::vector<llvm::StringRef> findBundledFunctions(const LinkJob &Link);

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_BUNDLEDALLOCATOR_H
