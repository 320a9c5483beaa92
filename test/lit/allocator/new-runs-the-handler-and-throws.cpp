// RUN: %cxx %allocator %s -o %t
// RUN: %t
// RUN: %cxx %allocator %s -o %t.static -static-libstdc++ && %t.static
// RUN: %on-jemalloc %t

// The same in a plugin, whose C++ library arrives after the allocator.
// RUN: %cc %allocator %S/Inputs/load.c -o %t.load
// RUN: %cxx %s -shared -fPIC -o %t.so && %t.load %t.so
// RUN: %cxx %s -shared -fPIC -static-libstdc++ -o %t.so && %t.load %t.so

// RUN: llvm-readelf -d %libraries/libheapprof_%backend.so \
// RUN:   | FileCheck %s --implicit-check-not=c++
// CHECK: libc.so

#include "Testing.h"

static int Calls;
static void giveUpOnThirdCall() {
  if (++Calls == 3)
    std::set_new_handler(nullptr);
}

template <typename Action> static void expectThrow(Action Act) {
  Calls = 0;
  std::set_new_handler(giveUpOnThirdCall);
  try {
    with(Short, Act);
  } catch (const std::bad_alloc &) {
    EXPECT(Calls == 3);
    return;
  }
  EXPECT(!"thrown");
}

int main() {
  static constexpr size_t TooMuch = size_t(1) << 60;
  static constexpr std::align_val_t Wide{512};
  expectThrow([] { return operator new(TooMuch); });
  expectThrow([] { return operator new[](TooMuch); });
  expectThrow([] { return operator new(TooMuch, Wide); });
  expectThrow([] { return operator new[](TooMuch, Wide); });

  Calls = 0;
  std::set_new_handler([] {
    ++Calls;
    throw std::bad_alloc();
  });
  EXPECT(!operator new(TooMuch, std::nothrow));
  EXPECT(!operator new[](TooMuch, std::nothrow));
  EXPECT(!operator new(TooMuch, Wide, std::nothrow));
  EXPECT(!operator new[](TooMuch, Wide, std::nothrow));
  EXPECT(Calls == 4);

  void *Block = with(Hot, [] { return operator new(512, Wide); });
  EXPECT(uintptr_t(Block) % 512 == 0 && isIn(Hot, Block));
  operator delete(Block, Wide);
}
