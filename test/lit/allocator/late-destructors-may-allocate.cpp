// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %on-jemalloc %t

#include "Testing.h"

#include <atomic>
#include <climits>
#include <pthread.h>
#include <thread>

static std::atomic<int> Calls;
static Blocks Survivors;

static void work() {
  freeAll(allocateMany(Short, 64 * KiB));
  Survivors.push_back(allocate(Hot));
  ++Calls;
}

/// Runs in every round of destructors.
static void destroy(void *Key) {
  work();
  pthread_setspecific(*static_cast<pthread_key_t *>(Key), Key);
}

// One key lies between the allocator's and the layer's, and one follows both.
static pthread_key_t Keys[2];

static void startEarly() {
  std::free(allocate(Hot));
  pthread_key_create(&Keys[0], destroy);
}
[[gnu::section(".preinit_array"), gnu::used]] static auto Early = startEarly;

static void arm() {
  for (pthread_key_t &Key : Keys)
    pthread_setspecific(Key, &Key);
}

struct Local {
  ~Local() { work(); }
};
static Local AtExit;

int main() {
  work();
  pthread_key_create(&Keys[1], destroy);
  for (int Round = 0; Round != 50; ++Round) {
    std::thread([] {
      thread_local Local AtThreadExit;
      arm();
      work();
    }).join();
    // This one first allocates in a destructor.
    std::thread(arm).join();
  }
  EXPECT(Calls == 1 + 50 * (2 + 4 * PTHREAD_DESTRUCTOR_ITERATIONS));
  EXPECT(rangesOf(Survivors, 1).size() == Survivors.size());
  for (void *Block : Survivors)
    EXPECT(isIntact(Block));
}
