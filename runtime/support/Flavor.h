//===- Flavor.h - Which of the runtime's libraries this is ------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_FLAVOR_H
#define HEAPPROF_RUNTIME_SUPPORT_FLAVOR_H

namespace heapprof::rt {

/// The preloaded library serves programs that were not rebuilt. It has no
/// shadow, and counts no accesses, until it meets an instrumented library.
#ifdef HEAPPROF_PRELOAD
constexpr bool IsPreloaded = true;
#else
constexpr bool IsPreloaded = false;
#endif

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_FLAVOR_H
