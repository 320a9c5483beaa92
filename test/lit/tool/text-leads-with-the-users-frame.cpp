// RUN: %scratch && heap-clang++ -O2 -fheap-profile %s -o app && ./app
// RUN: profdata-heap show --top=2 . | FileCheck %s --implicit-check-not='<{{[a-z]}}'
// RUN: %{stacks} --top=1 . | FileCheck %s --check-prefix=FULL

#include <string>
#include <vector>

// CHECK:      Heap profile of app (pid {{[0-9]+}} on {{.*}}), which ran for
// CHECK:      allocated 3.{{[0-9]+}} MiB in
// CHECK-NEXT: peak 3.{{[0-9]+}} MiB
// CHECK:      Top 2 of {{[0-9]+}} contexts by bytes allocated

template <typename T> struct Table {
  // CHECK:      #1 2 MiB ({{[0-9]+}}%): 1 object of 2 MiB, 2 MiB at peak
  // CHECK-NEXT: at Table::prepare text-leads-with-the-users-frame.cpp:[[#@LINE+2]]
  // CHECK-NEXT: via std::vector::reserve
  void prepare() { Rows.reserve((2 << 20) / sizeof(T)); }
  std::vector<T> Rows;
};

// FULL: from std::vector<long, std::allocator<long>>::reserve(unsigned long) /
// FULL: from Table<long>::prepare() /

void *volatile Sink;

int main() {
  Table<long> Numbers;
  // CHECK-NEXT: from main text-leads-with-the-users-frame.cpp:[[#@LINE+3]]
  // CHECK-NEXT: unknown no counted access
  // CHECK-NEXT: {{short|medium|long}} mean lifetime {{.*}} of the run
  Numbers.prepare();
  Sink = Numbers.Rows.data();

  // CHECK:      #2 1 MiB
  // CHECK-NEXT: at main text-leads-with-the-users-frame.cpp:[[#@LINE+3]]
  // CHECK-NEXT: via std::basic_string::basic_string
  // CHECK-NEXT: warm 0.125 accesses per byte
  std::string Text((1 << 20) - 1, 'x');
  Sink = Text.data();
}
