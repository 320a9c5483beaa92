// RUN: %scratch && heap-clang++ -O1 -fheap-profile %s -o app
// RUN: env HEAPPROF_OPTIONS=output=small ./app
// RUN: env HEAPPROF_OPTIONS=output=large ./app twice
//
// RUN: profdata-heap show --group-by=function small | FileCheck %s
// RUN: profdata-heap diff --group-by=function small large | FileCheck %s
// CHECK: {{ }}parse(int) names-are-whole-and-distinct.cpp{{$}}
// CHECK: {{ }}parse(char const*) names-are-whole-and-distinct.cpp{{$}}
// CHECK: {{ }}void make<long>() names
// CHECK: {{ }}void make<int>() names
// CHECK: {{ }}storage::ConnectionPoolRegistry::openConnectionWithRetries names
//
// RUN: profdata-heap show --group-by=site small | FileCheck %s --check-prefix=SITES
// SITES: 20 B {{.*}} twice names-are-whole-and-distinct.cpp:[[#LINE:]]:{{[0-9]+$}}
// SITES: 10 B {{.*}} twice names-are-whole-and-distinct.cpp:[[#LINE]]:{{[0-9]+$}}
//
// RUN: profdata-heap show --tree=top-down --min-percent=0 small | FileCheck %s --check-prefix=TREE
// TREE: + storage::ConnectionPoolRegistry::openConnectionWithRetries names

#include "../Inputs/support.h"

NOINLINE void parse(int) { free(keep(malloc(500))); }
NOINLINE void parse(const char *) { free(keep(malloc(400))); }
template <typename T> NOINLINE void make() { free(keep(malloc(40 * sizeof(T)))); }
NOINLINE void twice() { free(keep(malloc(10))), free(keep(malloc(20))); }

namespace storage {
struct ConnectionPoolRegistry {
  static NOINLINE void openConnectionWithRetries() { free(keep(malloc(100))); }
};
} // namespace storage

int main(int Count, char **) {
  for (int I = 0; I < Count; ++I) {
    parse(1);
    parse("");
    make<long>();
    make<int>();
    storage::ConnectionPoolRegistry::openConnectionWithRetries();
    twice();
  }
}
