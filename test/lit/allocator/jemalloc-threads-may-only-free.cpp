// RUN: %cxx %jemalloc %s -o %t
// RUN: %t

// A thread that has placed nothing leaves its first frees to another.

#include "Testing.h"

#include <pthread.h>

static void *freeBlock(void *Block) {
  std::free(Block);
  return nullptr;
}

int main() {
  Blocks Seen;
  for (int Round = 0; Round != 1000; ++Round) {
    void *Block = allocate(Short, 100 * KiB);
    Seen.push_back(Block);
    pthread_t Thread;
    EXPECT(pthread_create(&Thread, nullptr, freeBlock, Block) == 0);
    EXPECT(pthread_join(Thread, nullptr) == 0);
  }
  EXPECT(rangesOf(Seen, MiB).size() < 4);
}
