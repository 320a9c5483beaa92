// RUN: %scratch
// RUN: clang++ -std=c++17 %s -o plain && ./plain
// RUN: heap-clang++ -std=c++17 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.app.*.heapraw
// RUN: heap-clang++ -std=c++17 -fheap-profile %s -ljemalloc -o je && ./je
// RUN: %check-profile %s *.je.*.heapraw

#include "../Inputs/support.h"
#include <cstdint>
#include <new>

static int HandlerCalls;
static void *Reserve;

static void handler() {
  operator delete(Reserve);
  Reserve = nullptr;
  if (++HandlerCalls % 3 == 0)
    std::set_new_handler(nullptr);
}

template <typename Call> static void requireBadAlloc(Call Allocate) {
  HandlerCalls = 0;
  std::set_new_handler(handler);
  try {
    Allocate();
    REQUIRE(false);
  } catch (const std::bad_alloc &) {
    REQUIRE(HandlerCalls == 3);
  }
}

int main() {
  const size_t TooMuch = SIZE_MAX / 2;
  const auto Wide = std::align_val_t(512);
  Reserve = operator new(77); // EXPECT: size.total == 77, leaked_objects == 0
  requireBadAlloc([&] { keep(operator new(TooMuch)); });
  requireBadAlloc([&] { keep(operator new[](TooMuch)); });
  requireBadAlloc([&] { keep(operator new(TooMuch, Wide)); });
  REQUIRE(!operator new(TooMuch, std::nothrow));
  volatile size_t NoPowerOfTwo = 3;
  REQUIRE(!keep(operator new(16, std::align_val_t(NoPowerOfTwo), std::nothrow)));
  std::set_new_handler([] { throw std::bad_alloc(); });
  REQUIRE(!operator new[](TooMuch, Wide, std::nothrow));

  void *Empty = operator new(0); // EXPECT: size.total == 0, functions[0] == "main"
  REQUIRE(Empty);
  operator delete(Empty, size_t{0});

  // EXPECT: size.total == 3, leaked_objects == 0, functions[0] == "main"
  operator delete[](operator new[](3), size_t{3});
  // EXPECT: size.total == 4, leaked_objects == 0, functions[0] == "main"
  operator delete(operator new(4, std::nothrow), std::nothrow);
  // EXPECT: size.total == 5, leaked_objects == 0, functions[0] == "main"
  operator delete[](operator new[](5, std::nothrow), std::nothrow);

  void *Block = operator new(6, Wide); // EXPECT: size.total == 6, leaked_objects == 0
  REQUIRE(uintptr_t(Block) % 512 == 0);
  operator delete(Block, 6, Wide);
  Block = operator new[](7, Wide, std::nothrow); // EXPECT: size.total == 7, leaked_objects == 0
  REQUIRE(uintptr_t(Block) % 512 == 0);
  operator delete[](Block, Wide);
}
