// A library allocates before the runtime has started, and dlsym allocates too.
// RUN: %scratch
// RUN: clang -g -fPIC -shared -Wl,-z,initfirst -DLIBRARY %s -o libfirst.so
// RUN: heap-clang -fheap-profile %s %t/libfirst.so -o app && ./app
// RUN: %check-profile %s *.app.*.heapraw
// UBSan's runtime, which does not replace malloc, also starts first.
// RUN: heap-clang -fheap-profile -fsanitize=undefined %s %t/libfirst.so -o ubsan && ./ubsan
// RUN: %check-profile %s *.ubsan.*.heapraw

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <dlfcn.h>
#include <string.h>

#ifdef LIBRARY
void *Early;
__attribute__((constructor)) static void start(void) {
  dlsym(RTLD_DEFAULT, "no_such_symbol");
  dlsym(RTLD_DEFAULT, "main");
  dlerror();
  Early = memset(malloc(80), 0, OPAQUE(80)); // EXPECT: accesses.total == 10 + 1, leaked_objects == 0
}
#else
extern void *Early;

int main(void) {
  free(touch(Early, 1));
  REQUIRE(!dlerror());
  REQUIRE(!dlsym(RTLD_NEXT, "no_such_symbol")); // EXPECT-EACH: not truncated
  REQUIRE(strcasestr(OPAQUE("a first call"), "FIRST"));
  REQUIRE(strstr(dlerror(), "no_such_symbol"));
}
#endif
