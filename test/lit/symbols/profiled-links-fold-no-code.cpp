// DEFINE: %{build} = heap-clang++ -O2 -fheap-profile -ffunction-sections %s
// DEFINE: %{check} = rm -f *.heapraw && ./a.out && %check-profile %s *.heapraw
// RUN: %scratch
// RUN: %{build} -fuse-ld=lld -Wl,--icf=safe && %{check}
// RUN: %{build} -fuse-ld=lld -Wl,--gc-sections,--icf=all && %{check}
// RUN: %{build} -fuse-ld=gold -Wl,--icf=safe && %{check}
// RUN: %{build} -fuse-ld=gold -Xlinker --icf -Xlinker all && %{check}
// RUN: %{build} -flto -Wl,--icf=all && %{check}
// RUN: %{build} -flto=thin -Wl,--icf=all && %{check}
//
// The driver sees neither the linker's response files, nor what `ld` is.
// RUN: echo --icf=all >flags && %{build} -fuse-ld=lld -Wl,@flags && %{check}
// RUN: mkdir bin && ln -s $(command -v ld.gold) bin/ld
// RUN: %{build} -Bbin -Wl,--icf=all && %{check}
//
// GNU ld would refuse the flag that stops the folding.
// RUN: %{build} -fuse-ld=bfd && %{check}

#include <cstdlib>

[[gnu::noinline]] void *first() {
  void *volatile P = malloc(400); // EXPECT: functions[:2] == ["first()", "main"], allocations == 1
  return P;
}

[[gnu::noinline]] void *second() {
  void *volatile P = malloc(400); // EXPECT: functions[:2] == ["second()", "main"], allocations == 1
  return P;
}

int main() {
  free(first());
  free(second());
}
