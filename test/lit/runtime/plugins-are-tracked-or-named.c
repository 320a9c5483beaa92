// RUN: %scratch && mkdir plugins
// RUN: clang -g -shared -fPIC -DPLUGIN %s -o plugins/plain.so
// RUN: heap-clang -fheap-profile -shared -fPIC -DPLUGIN %s -o plugins/counted.so
// RUN: clang -g -shared -fPIC -DLOADER %s -Wl,-rpath,'$ORIGIN/plugins' -o libload.so
// RUN: heap-clang -fheap-profile %s ./libload.so -o app && clang %s ./libload.so -o plain
// DEFINE: %{check} = %check-profile %s out --prefix
// DEFINE: %{run} = rm -rf out && env HEAPPROF_OPTIONS=output=out/
//
// A plugin that looks in libc first is tracked like any other. It is found by the
// run path of the library that loads it.
// RUN: %{run} ./app plain.so deep && %{check}=DEEP
// RUN: %{run} profdata-heap record ./plain plain.so deep && %{check}=DEEP
// RUN: %{run} profdata-heap record ./app plain.so deep && %{check}=DEEP
// RUN: %{run} ./app counted.so deep && %{check}=DEEP && %{check}=COUNTED
// DEEP-TOTALS: kinds == []
//
// RUN: %{run} ./app plain.so apart 2>&1 | FileCheck %s && %{check}=LIBRARY
// CHECK: heapprof: warning: plain.so was loaded by dlmopen
// RUN: %{run} LD_PRELOAD=libjemalloc.so.2 ./app libm.so.6 deep && %{check}=LIBRARY
// LIBRARY-TOTALS: set(kinds) == {"untracked_library"}
// On AArch64, tcmalloc has too much thread-local storage to be loaded late.
// RUN: %if x86_64 %{ %{run} ./app libtcmalloc_minimal.so.4 usual && %{check}=ALLOCATOR %}
// RUN: %if x86_64 %{ %{run} ./app libtcmalloc_minimal.so.4 usual _exit && %{check}=ALLOCATOR %}
// RUN: %if x86_64 %{ %{run} ./app libtcmalloc_minimal.so.4 usual close && %{check}=ALLOCATOR %}
// ALLOCATOR-TOTALS: kinds == ["untracked_allocator"]
//
// Only the loader's own calls stay out of reach when the link hides malloc.
// RUN: heap-clang -fheap-profile %s ./libload.so -Wl,--exclude-libs,ALL -o hidden
// RUN: %{run} ./hidden libstdc++.so.6 usual && %{check}=LIBRARY

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <dlfcn.h>
#include <string.h>

void *load(const char *Name, char How);

#if defined(PLUGIN)
__attribute__((constructor)) static void run(void) {
  // DEEP-EXPECT: leaked_bytes == 5000
  // COUNTED-EXPECT: accesses.total == 625
  keep(memset(malloc(5000), 0, OPAQUE(5000)));
  free(strdup("hello")); // DEEP-EXPECT: allocations == 1, leaked_bytes == 0
}
#elif defined(LOADER)
void *load(const char *Name, char How) {
  return How == 'a' ? dlmopen(LM_ID_NEWLM, Name, RTLD_NOW)
                    : dlopen(Name, RTLD_NOW | (How == 'd' ? RTLD_DEEPBIND : 0));
}
#else
int main(int Argc, char **Argv) {
  void *Library = load(Argv[1], *Argv[2]);
  REQUIRE(Library);
  if (Argc > 3)
    *Argv[3] == 'c' ? dlclose(Library) : _Exit(0);
}
#endif
