// What is freed on the way out of a thread or a process has not leaked.
// RUN: %scratch
// RUN: heap-clang++ -fheap-profile -fPIC -shared -Wl,-z,defs -DLIBRARY %s -o lib.so
// RUN: heap-clang++ -fheap-profile %s -Wl,--no-as-needed %t/lib.so -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <pthread.h>

struct Owner {
  void *Block;
  ~Owner() { free(touch(Block, 2)); }
};

#ifdef LIBRARY
static Owner InLibrary = {malloc(1)}; // EXPECT: leaked_objects == 0, accesses.total == 2
static void *Last = malloc(2);        // EXPECT: leaked_objects == 0
__attribute__((destructor(101))) static void finish() { free(Last); }
#else
static Owner Static = {malloc(3)}; // EXPECT: leaked_objects == 0, accesses.total == 2
static void *ForAtexit, *Early;
static pthread_key_t Key;

static void runEarly(int, char **, char **) {
  Early = touch(malloc(4), 3); // EXPECT: accesses.total == 3
}
__attribute__((section(".preinit_array"), used)) static auto Entry = runEarly;

static void *work(void *) {
  void *Block = malloc(5); // EXPECT: leaked_objects == 0, accesses.total == 2
  thread_local Owner Local = {Block};
  pthread_setspecific(Key, malloc(6));    // EXPECT: leaked_objects == 0, temporary == 1
  return nullptr;
}

int main() {
  ForAtexit = malloc(7); // EXPECT: leaked_objects == 0
  atexit([] { free(ForAtexit); });
  pthread_key_create(&Key, free);
  pthread_t Thread;
  pthread_create(&Thread, nullptr, work, nullptr);
  pthread_join(Thread, nullptr);
}
#endif
