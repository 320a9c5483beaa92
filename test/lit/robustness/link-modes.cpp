// The figures are the same however the program is linked.
// RUN: %scratch
// RUN: heap-clang++ -O1 -fheap-profile -c %s -o app.o
// RUN: for flags in -static -static-pie '-static -fuse-ld=lld -Wl,--gc-sections' -no-pie \
// RUN:     -ltcmalloc_minimal '-Wl,--as-needed -fuse-ld=lld -ljemalloc'; do \
// RUN:   rm -f *.heapraw && heap-clang++ -fheap-profile app.o $flags -o app && ./app && \
// RUN:   %check-profile %s *.heapraw || { echo $flags; exit 1; }; done
// RUN: llvm-readelf -d app | grep libjemalloc
// RUN: rm *.heapraw
// RUN: heap-clang++ -O1 -fheap-profile -stdlib=libc++ %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <cstring>
#include <stdexcept>
#include <string>
#include <thread>

static char *Early = new char[11]; // EXPECT: size.total == 11, leaked_objects == 0
__attribute__((destructor)) static void finish() { delete[] Early; }

int main() {
  // EXPECT: accesses.total == 3 + 70000, "main" in functions, not truncated
  touch(strdup(OPAQUE("twenty letters, or so")), 70000);

  std::string Text;
  Text.append(OPAQUE(800), 'x'); // EXPECT: accesses.total >= 100, leaked_objects == 0, not truncated

  std::thread([] {
    free(touch(calloc(3, 4), 5)); // EXPECT: size.total == 12, accesses.total == 5, not truncated
  }).join();

  try {
    keep(operator new(OPAQUE(size_t{1} << 62)));
    return 1;
  } catch (const std::bad_alloc &) {
  }
}
