// Two libraries that are loaded at one address, in turn, keep their own names.
// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile -fPIC -shared -DNAME=first %s -o first.so
// RUN: heap-clang -O1 -fheap-profile -fPIC -shared -DNAME=other %s -o other.so
// RUN: heap-clang -O1 -fheap-profile %s -Wl,-rpath,'$ORIGIN' -o app && ./app
// RUN: %check-profile %s *.heapraw
// TOTALS: sorted((c.modules[0], c.functions[0], c.accesses.total) for c in contexts if c.size.max == 123) == [("first.so", "first", 200000), ("other.so", "other", 100000)]

#include "../Inputs/support.h"
#include <dlfcn.h>

#ifdef NAME
NOINLINE void NAME(void) {
  for (int I = 0; I < OPAQUE(1000); ++I)
    free(touch(malloc(123), 100));
}
void run(void) { NAME(); }
#else
int main(void) {
  const char *Names[] = {"first.so", "./other.so", "first.so"};
  for (int I = 0; I < OPAQUE(3); ++I) {
    void *Library = dlopen(Names[I], RTLD_NOW);
    REQUIRE(Library);
    ((void (*)(void))dlsym(Library, "run"))();
    dlclose(Library);
  }
}
#endif
