// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: env OTHER_VERSION=1 %t

#include "Testing.h"

#include <dlfcn.h>

static int Version;
static volatile size_t Calls;

template <typename Function> static Function *next(const char *Name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, Name));
}

extern "C" int mi_version() {
  return Version = getenv("OTHER_VERSION") ? 999
                                               : next<int()>("mi_version")();
}

extern "C" void *mi_heap_malloc(void *Heap, size_t Size) {
  Calls = Calls + 1;
  return next<void *(void *, size_t)>("mi_heap_malloc")(Heap, Size);
}

int main() {
  const Blocks Made = allocateMany(Hot, 480000);
  EXPECT(Version == 209 ? Calls < Made.size() / 10 : Calls >= Made.size());
  EXPECT(!share(Made, allocateMany(Cold, 480000), 2 * MiB));
}
