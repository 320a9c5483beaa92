// An allocator that is linked into the program is tracked, whether or not it was
// instrumented, and whichever linker joins them.
// RUN: %scratch
// DEFINE: %{check} = rm -f *.heapraw && ./app && %check-profile %s *.heapraw || exit 1
// RUN: for name in -DPREFIXED -DSTANDARD; do \
// RUN:   clang -O2 -fPIC -fno-builtin $name -c %S/Inputs/allocator.c -o plain.o && \
// RUN:   rm -f libown.a && ar rc libown.a plain.o && \
// RUN:   heap-clang -O2 -fheap-profile $name -c %s -o app.o && \
// RUN:   for link in plain.o libown.a "-L. -lown -fuse-ld=lld" "libown.a -fuse-ld=gold"; do \
// RUN:     heap-clang -fheap-profile app.o $link -o app && %{check}; done; \
// RUN:   for flags in -O0 "-O2 -flto" "-O2 -fheap-profile=detail"; do \
// RUN:     heap-clang -fheap-profile $flags -fno-builtin $name %s %S/Inputs/allocator.c -o app && \
// RUN:     %{check}; done; \
// RUN:   heap-clang -O2 -fheap-profile -fno-builtin $name -include %S/Inputs/allocator.c %s -o app && \
// RUN:   %{check}; done
// RUN: heap-clang -O2 -fheap-profile -static -DPREFIXED %s %S/Inputs/allocator.c -o app && %{check}
// RUN: heap-clang -O2 -fheap-profile -DPREFIXED -shared -fPIC -Wl,-z,defs %S/Inputs/allocator.c -o libown.so
// RUN: heap-clang -O2 -fheap-profile -DPREFIXED %s $PWD/libown.so -o app && %{check}
//
// The real ones.
// RUN: heap-clang -O2 -fheap-profile %s -l:libjemalloc_pic.a -lm -o app && %{check}
// RUN: heap-clang++ -O2 -fheap-profile -xc++ %s -xnone -l:libjemalloc_pic.a -o app && %{check}
// RUN: %check-profile --prefix=CXX %s *.heapraw

#include "../Inputs/support.h"
#include <string.h>

#undef NAME
#ifdef PREFIXED
#define NAME(Name) je_##Name
void *je_malloc(size_t), *je_calloc(size_t, size_t), *je_realloc(void *, size_t), je_free(void *);
size_t je_malloc_usable_size(void *);
void je_sdallocx(void *, size_t, int);
#else
#define NAME(Name) Name
#include <jemalloc/jemalloc.h>
#endif

static void *volatile Kept;

int main(void) {
  void *First = NAME(malloc)(8);  // EXPECT: size.total == 8, accesses.total == 3, leaked_bytes == 0
  void *Second = NAME(malloc)(5); // EXPECT: size.total == 5, accesses.total == 4, functions[site_index] == "main"
  touch(First, 3);
  touch(Second, 4);
  NAME(sdallocx)(First, 8, 0);
  void (*volatile Free)(void *) = NAME(free);
  Free(Second);

  void *Old = touch(NAME(calloc)(3, 11), 2); // EXPECT: size.total == 33, accesses.total == 2
  // EXPECT: growths == 1, reachable_bytes == 100, accesses.total == 6
  char *New = (char *)NAME(realloc)(Old, 100);
  touch(New + NAME(malloc_usable_size)(New) - 1, 6);
  Kept = New;

  // What libc allocates, the program frees.
  free(keep(strdup(OPAQUE("text")))); // EXPECT: size.total == 5, leaked_objects == 0
#ifdef __cplusplus
  delete (int *)touch(new int, 7); // CXX-EXPECT: size.total == 4, accesses.total == 7, leaked_objects == 0
  try {
    keep(new char[OPAQUE(1L << 60)]);
  } catch (...) {
    delete[] (char *)keep(new char[9]); // CXX-EXPECT: size.total == 9, leaked_objects == 0
  }
#endif
  // TOTALS: kinds == [], mapped_bytes == 0
}
