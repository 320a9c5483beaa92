// Objects that were allocated in turn end up on different pages.
// RUN: %scratch
// RUN: heap-clang++ -O2 -fheap-profile %s -o train && %train
// RUN: heap-clang++ -O2 -fheap-profile-use=app.heapdata %s -o app
// RUN: ./app | FileCheck %s
// RUN: env HEAPPROF_HINTS=off ./app | FileCheck --check-prefix=OFF %s
// RUN: heap-clang++ -O2 -fheap-profile-use=app.heapdata %s -o app \
// RUN:   -fheap-profile-allocator=jemalloc -ljemalloc
// RUN: ./app | FileCheck %s
// RUN: env HEAPPROF_HINTS=off ./app | FileCheck --check-prefix=OFF %s
// CHECK: pages with two classes: 0{{$}}
// OFF: pages with two classes: {{[1-9][0-9]+}}

#include "Inputs/classes.h"
#include <algorithm>
#include <cstdint>

constexpr int Count = 1000;
struct Use {
  uintptr_t Page;
  int Class;
};
static Use Uses[6 * Count];
static int NumUses;

struct Record {
  char Bytes[48];
};

static NOINLINE void *wrapper() { return malloc(48); }

static void *use(void *Block, int Class, int Accesses) {
  Uses[NumUses++] = {uintptr_t(Block) / 4096, Class};
  return touch(Block, Accesses);
}

int main() {
  TIMES(Count) {
    use(malloc(48), 0, 1000);
    use(calloc(1, 48), 1, 1);
    use(new Record, 0, 1000);
    use(new Record, 1, 1);
    use(wrapper(), 0, 1000);
    use(wrapper(), 1, 1);
  }
  std::sort(Uses, Uses + NumUses, [](Use A, Use B) {
    return A.Page != B.Page ? A.Page < B.Page : A.Class < B.Class;
  });
  int Mixed = 0;
  for (int I = 1; I < NumUses; ++I)
    Mixed += Uses[I].Page == Uses[I - 1].Page && Uses[I].Class != Uses[I - 1].Class;
  printf("pages with two classes: %d\n", Mixed);
  return linger();
}
