// The second build has another folder, name and optimization level, more lines
// between and within functions, and a lambda that renumbers the others.
//
// RUN: %scratch && mkdir a b && cp %s a/app.cpp && sed 's|^ *// GAP|\n\n|' %s >b/app.cpp
// RUN: heap-clang++ -O0 -fheap-profile a/app.cpp -o one
// RUN: heap-clang++ -O2 -fheap-profile b/app.cpp -o two -DRENUMBER
// RUN: HEAPPROF_OPTIONS=output=one.heapraw ./one && HEAPPROF_OPTIONS=output=two.heapraw ./two
// RUN: profdata-heap diff one.heapraw two.heapraw --focus=main --format=json \
// RUN:   | %python %S/Inputs/adds_up.py | FileCheck %s
//
// CHECK-COUNT-4: unchanged {{.*}} 0{{$}}
// CHECK-NOT: {{.}}

static char *volatile Sink;
// GAP
template <typename Function> static void call(Function F) { F(); }

static void make(int Size) {
  // GAP
  delete[] (Sink = new char[Size]);
}

int main() {
#ifdef RENUMBER
  call([] { Sink = nullptr; });
#endif
  call([] { make(10); });
  // GAP
  call([] { make(20); });
  make(30);
  // GAP
  make(30);
}
