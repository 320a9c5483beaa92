// Huge layouts and names are cut, and any name makes valid JSON.
//
// RUN: %check-types heap-clang++ -O1
// RUN: profdata-heap show --format=json *.heapraw | FileCheck %s
// RUN: profdata-heap show --types *.heapraw | FileCheck %s --check-prefix=TYPES
// TYPES: type Tree<20> 1,048,576 B

#define KEEP(P) asm volatile("" : : "r"(P) : "memory")
#define X4(F, N) F(N##0) F(N##1) F(N##2) F(N##3)
#define Y4(F, N) X4(F, N##0) X4(F, N##1) X4(F, N##2) X4(F, N##3)
#define Z4(F, N) Y4(F, N##0) Y4(F, N##1) Y4(F, N##2) Y4(F, N##3)
#define W4(F, N) Z4(F, N##0) Z4(F, N##1) Z4(F, N##2) Z4(F, N##3)
#define FIELD(N) int N;

template <int Depth> struct Tree { Tree<Depth - 1> left, right; };
template <> struct Tree<0> { char leaf; };
struct Wide { W4(FIELD, a) W4(FIELD, b) W4(FIELD, c) };
template <char... Chars> struct Odd { int größe; };
template <typename T, T...> struct Long { int id; };

int main() {
  // TYPE: Tree<20>; single 1048576; left@0:524288 right@524288:524288
  KEEP(new Tree<20>);
  // CHECK-DAG: "name":"(more fields)","type":null,"offset":2044,"size":1028
  // TYPE: Wide; single 3072
  KEEP(new Wide);
  // TYPE: Odd<'"', '\\', '\n', '\xff'>; single 4; größe@0:4
  KEEP((new Odd<'"', '\\', '\n', '\xff'>));
  // CHECK-DAG: "name": "Long<int, 0, 1, {{[0-9, ]+}}..."
  // TYPE: *; single 4; id@0:4
  KEEP((new __make_integer_seq<Long, int, 2000>));
}
