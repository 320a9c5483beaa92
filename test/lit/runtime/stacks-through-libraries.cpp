// No frame is lost in libc, in libstdc++ or in a library that has no frame
// pointers, whichever compiler built it.
// RUN: %scratch
// RUN: clang -x c -O2 -g -fomit-frame-pointer -fPIC -shared -DLIBRARY %s -o liba.so
// RUN: heap-clang++ -O2 -fheap-profile %s %t/liba.so -o a && ./a
// RUN: %check-profile %s *.a.*.heapraw
// RUN: gcc -x c -O2 -g -fomit-frame-pointer -fPIC -shared -DLIBRARY %s -o libb.so
// RUN: heap-clang++ -O2 -fheap-profile -no-pie %s %t/libb.so -o b && ./b
// RUN: %check-profile %s *.b.*.heapraw

#include "../Inputs/support.h"

#ifdef LIBRARY
static NOINLINE void *clobbersFramePointer(void) {
#ifdef __x86_64__
  __asm__ volatile("mov $1, %%ebp" ::: "rbp");
#elif defined(__clang__) // GCC would not save it.
  __asm__ volatile("mov x29, #1" ::: "x29");
#endif
  return keep(malloc(11));
}

static NOINLINE void *hasHugeFrame(void) {
  char Buffer[5 << 20];
  keep(Buffer);
  return keep(clobbersFramePointer());
}

static NOINLINE void *realignsStack(int Size) {
  _Alignas(128) char Aligned[128];
  char Variable[Size];
  keep(Aligned);
  keep(Variable);
  return keep(hasHugeFrame());
}

void *enterLibrary(int Size) { return keep(realignsStack(OPAQUE(Size))); }
#else
#include <csignal>
#include <cstring>
#include <string>
#include <thread>

extern "C" void *enterLibrary(int);

extern "C" NOINLINE void user() {
  // EXPECT: functions[:6] == ["clobbersFramePointer", "hasHugeFrame", "realignsStack", "enterLibrary", "user", "main"]
  // EXPECT: functions[-1] == "_start", allocations == 3
  for (int I = 0; I < OPAQUE(3); ++I) enterLibrary(100 * I + 1);

  // EXPECT: modules[0] == "libc.so.6", functions[-6:].count("main") == 1
  keep(strdup(OPAQUE("text")));

  std::string Text;
  // EXPECT: modules[0].startswith("libstdc++"), "main" in functions
  Text.append(OPAQUE(100), 'x');
}

static int compare(const void *, const void *) {
  keep(malloc(12)); // EXPECT: "libc.so.6" in modules[:functions.index("main")]
  return 0;
}

static void onSignal(int) {
  keep(malloc(13)); // EXPECT: "main" in functions
}

int main() {
  user();
  int Two[2] = {};
  qsort(Two, 2, sizeof(int), compare);
  signal(SIGUSR1, onSignal);
  raise(SIGUSR1);
  std::thread([] {
    keep(malloc(14)); // EXPECT: modules[-1] == "libc.so.6"
  }).join();
}
// TOTALS: not any(context.truncated for context in contexts)
// TOTALS: not any("heapprof" in (name or "") for context in contexts for name in context.functions)
#endif
