// The header needs nothing but C++17, and the build tree works in place.
// RUN: %scratch
// RUN: g++ -std=c++17 -Wall -Wextra -Wpedantic -Werror -I %build/include %s -o read -L %build/lib -lheapprof_reader -Wl,-rpath,%build/lib
// RUN: heap-clang++ -O1 -fheap-profile %S/Inputs/grid.cpp -o grid && ./grid
// RUN: mkdir -p moved root%t && cp grid moved && mv grid root%t
// RUN: ./read *.heapraw | FileCheck %s

#include <heapprof/reader.h>
#include <iostream>

using namespace heapprof::reader;

static_assert(HEAPPROF_READER_VERSION_MAJOR == 1);

static void describe(const char *Path, const Options &How) {
  const Result P = load({Path}, How);
  if (!P) {
    std::cout << P.error() << '\n';
    return;
  }
  for (const Context &C : P->contexts())
    if (C.bytes() == 4000U)
      std::cout << C.site()->shortFunction() << ", " << P->warnings().size()
                << " warnings\n";
}

int main(int, char **Argv) {
  // CHECK: grid+0x{{.*}}, 1 warnings
  describe(Argv[1], {});
  // CHECK-NEXT: grid::makeRow, 0 warnings
  describe(Argv[1], Options().addBinaryDir("moved"));
  // CHECK-NEXT: grid::makeRow,
  describe(Argv[1], Options().setSysroot("root"));
  // CHECK-NEXT: 'absent' is not a folder
  describe(Argv[1], Options().addBinaryDir("absent"));
  return minorVersion() != HEAPPROF_READER_VERSION_MINOR;
}
