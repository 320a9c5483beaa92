//===- Preload.cpp - What only the preloaded library defines --------------===//

#include "runtime/interpose/Interceptor.h"

#include <dlfcn.h>

namespace heapprof::rt {

/// See nextDefinition in Interceptor.cpp. dlsym goes by its return address.
extern "C" [[gnu::visibility("default"), clang::disable_tail_calls]] void *
lookPastPreload(const char *Name) asm(HEAPPROF_LOOK_PAST_PRELOAD);
void *lookPastPreload(const char *Name) { return dlsym(RTLD_NEXT, Name); }

} // namespace heapprof::rt
