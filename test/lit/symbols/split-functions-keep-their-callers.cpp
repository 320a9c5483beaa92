// A landing pad in a section of its own follows an empty block, and lld indexes
// only the unwind entry of that block.
//
// DEFINE: %{build} = heap-clang++ -O2 -fheap-profile %s
// DEFINE: %{check} = rm -f *.heapraw && ./a.out && %check-profile %s *.heapraw
// RUN: %scratch
// RUN: %{build} -fbasic-block-sections=all -fuse-ld=lld && %{check}
// RUN: %{build} -fbasic-block-sections=all -fuse-ld=gold && %{check}
// RUN: %{build} -fbasic-block-sections=all -fuse-ld=bfd && %{check}
// RUN: %{build} -fbasic-block-sections=all -funique-basic-block-section-names \
// RUN:   -fuse-ld=lld -Wl,--gc-sections,--icf=all && %{check}
// RUN: %{build} -flto=thin -Wl,--lto-basic-block-sections=all && %{check}
//
// Cold blocks are split off by a profile in which they never ran.
// RUN: clang++ -O2 -fprofile-generate=pgo %s -o train && ./train skip
// RUN: llvm-profdata merge pgo -o app.profdata
// RUN: %{build} -fprofile-use=app.profdata -fsplit-machine-functions -fuse-ld=lld && %{check}
// RUN: llvm-nm a.out | grep _Z4rareb.cold
//
// RUN: clang++ -O2 -g -fbasic-block-sections=all -fuse-ld=lld %s -o app
// RUN: %{record} && %check-profile %s out

#include <cstdlib>

void *volatile Sink;

[[gnu::noinline]] void caught() {
  try {
    throw 1;
  } catch (int) {
    Sink = malloc(55); // EXPECT: functions[:2] == ["caught()", "main"], functions[-1] == "_start"
  }
}

[[gnu::noinline]] void rare(bool Allocate) {
  if (Allocate)
    Sink = malloc(66); // EXPECT: functions[:2] == ["rare(bool)", "main"], functions[-1] == "_start"
  Sink = nullptr;
}

int main(int Argc, char **) {
  caught();
  for (int I = 0; I < 1000; ++I)
    rare(Argc == 1 && I == 500);
}
