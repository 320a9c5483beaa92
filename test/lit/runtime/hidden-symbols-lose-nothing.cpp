// RUN: %scratch && echo '{ global: main; local: *; };' > hide.map
// RUN: heap-clang++ -O1 -fheap-profile -fPIC -shared -DLIBRARY %s -o libuse.so
// RUN: for flags in -Wl,--exclude-libs,ALL -Wl,--version-script=hide.map \
// RUN:     "-Wl,--version-script=hide.map -fuse-ld=lld -Wl,-z,now,--gc-sections" \
// RUN:     "-Wl,--exclude-libs,ALL -ljemalloc"; do \
// RUN:   heap-clang++ -O1 -fheap-profile %s ./libuse.so $flags -o app && \
// RUN:   for launcher in env "profdata-heap record"; do rm -f *.heapraw; \
// RUN:     $launcher ./app && %check-profile %s *.heapraw || exit 1; done; done
// TOTALS: kinds == [], len(processes) == 1

#include "../Inputs/support.h"
#include <string.h>
#include <string>
#include <thread>

void useInLibrary();

#ifdef LIBRARY
void useInLibrary() {
  // EXPECT: allocations == 1, accesses.total == 40000 + 100, leaked_objects == 0
  char *Block = new char[800];
  keep(memset(touch(Block, 40000), 0, OPAQUE(800)));
  delete[] Block;
}
#else
int main() {
  keep(strdup("hello"));                   // EXPECT: leaked_bytes == 6
  free(keep(realpath("/", nullptr)));      // EXPECT: allocations == 1, leaked_bytes == 0
  std::string Text;
  Text.resize(OPAQUE(5000));               // EXPECT: size.total == 5001, leaked_bytes == 0
  std::thread(useInLibrary).join();
}
#endif
