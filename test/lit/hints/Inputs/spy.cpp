// Stands in for the allocator library. At exit it prints, for each size from 100
// to 199, the classes that were asked for:
//
//     101: hot long-lived; cold long-lived;

#include "format/Hints.h"
#include <cstdio>
#include <initializer_list>

extern "C" {
__attribute__((tls_model("initial-exec"))) thread_local uint32_t
    Hint asm(HEAPPROF_HINT_STATE);
void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
}

using heapprof::hints::Placement;
static bool Seen[200][16];

static void note(size_t Size) {
  const Placement Where = Placement::fromState(Hint);
  if (Size < 200)
    Seen[Size][Where.classIndex()] = true;
}

extern "C" void *malloc(size_t Size) { return note(Size), __libc_malloc(Size); }
extern "C" void *calloc(size_t Count, size_t Size) {
  return note(Count * Size), __libc_calloc(Count, Size);
}

__attribute__((destructor)) static void report() {
  for (int Size = 100; Size < 200; ++Size) {
    bool Any = false;
    for (int Class : {0, 3, 6, 1, 4, 7, 2, 5, 8, 9, 10, 11}) {
      if (!Seen[Size][Class])
        continue;
      if (!Any)
        printf("%d:", Size);
      printf(" %s;", Placement::ClassNames[Class]);
      Any = true;
    }
    if (Any)
      puts("");
  }
}
