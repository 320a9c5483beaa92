// RUN: %scratch
// RUN: g++ -std=c++17 -I %build/include %s -o read -L %build/lib -lheapprof_reader -Wl,-rpath,%build/lib
// RUN: heap-clang++ -O1 -fheap-profile %S/Inputs/grid.cpp -o grid
// RUN: env HEAPPROF_OPTIONS=output=whole.heapraw ./grid
// RUN: env HEAPPROF_OPTIONS=output=full.heapraw:max_contexts=1 ./grid
// RUN: ./read whole.heapraw | count 0
// RUN: ./read full.heapraw | FileCheck %s
// CHECK: contexts_overflowed: {{.*}} max_contexts

#include <heapprof/reader.h>
#include <iostream>

int main(int, char **Argv) {
  const auto Loaded = heapprof::reader::load({Argv[1]});
  for (const auto &Each : Loaded->caveats())
    std::cout << Each.Kind << ": " << Each.Message << '\n';
}
