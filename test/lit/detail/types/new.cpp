// RUN: %check-types heap-clang++ -O0
// RUN: %check-types heap-clang++ -O2

#include <cstdlib>
#include <new>

#define KEEP(P) asm volatile("" : : "r"(P) : "memory")

namespace app {
struct Item { long id; int count; };
template <typename T> struct Box { T value; static int Shared; };
} // namespace app
using app::Item;

struct Owning { long id; ~Owning() { KEEP(this); } };
struct alignas(64) Aligned { long id; ~Aligned() { KEEP(this); } };
struct Empty {};
struct Base { virtual ~Base() = default; int id; };
struct Derived : Base, Empty { int id; };
struct Shared : virtual Item { long own; };
struct Interface { virtual ~Interface() = default; };
struct Implementation : virtual Interface { long own; };
struct Three { char bytes[3]; };
struct Custom {
  long id;
  static void *operator new(size_t Size) { return malloc(Size); }
};
struct Padded {
  long id;
  static void *operator new(size_t Size) { return malloc(Size + 8); }
};

volatile size_t N = 5;

int main() {
  // TYPE: app::Item; single 16; id@0:8 count@8:4
  KEEP(new Item);
  // TYPE: app::Item; single 16
  KEEP(new (std::nothrow) Item());
  // TYPE: app::Item; array 16
  KEEP(new Item[N]);
  // TYPE: long; array 8
  KEEP((new long[4]{1, 2, 3, 4}));
  // TYPE: Owning; array 8+8; id@0:8
  KEEP(new Owning[N]);
  // TYPE: Owning; array 8+8
  KEEP(new Owning[1]);
  // TYPE: Aligned; array 64+64
  KEEP(new Aligned[N]);
  // TYPE: app::Box<app::Box<const char *>>; single 8; value.value@0:8
  KEEP(new app::Box<app::Box<const char *>>);
  // TYPE: Derived; single 16; !(vtable)@0:8 Base::id@8:4 id@12:4
  KEEP(static_cast<Base *>(new Derived));
  // TYPE: Shared; single 32; !(vtable)@0:8 own@8:8 !(virtual bases)@16:16
  KEEP(new Shared);
  // TYPE: Implementation; single 16; !(vtable)@0:8 own@8:8
  KEEP(new Implementation);
  // TYPE: Three; array 4; bytes@0:3
  KEEP(new _Atomic(Three)[N]);
  // TYPE: void (*)(int, ...); array 8
  KEEP(new (void (*[N])(int, ...)));
  // TYPE: Custom; single 8
  KEEP(new Custom);
  // TYPE: app::Item; array 16
  KEEP(static_cast<Item *>(::operator new(N * sizeof(Item))));
  try {
    // TYPE: app::Item; single 16
    KEEP(N ? new Item : nullptr);
  } catch (...) {
  }

  // TYPE: unknown
  KEEP(new Padded);
  // TYPE: unknown
  KEEP(new char[N]);
  // TYPE: unknown
  KEEP(new (new char[sizeof(Item)]) Item);
}
