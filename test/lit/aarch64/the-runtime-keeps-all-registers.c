// The first use of a counter calls the runtime, which makes system calls.
// REQUIRES: aarch64, emulated
// RUN: %scratch && heap-clang -O2 -fheap-profile -march=armv8-a+sve -DSVE %s -o sve
// RUN: env QEMU_CPU=max,sve-default-vector-length=64 ./sve && %check-profile %s *.heapraw
// RUN: rm *.heapraw && heap-clang -O2 -fheap-profile %s -o neon
// RUN: env QEMU_CPU=cortex-a57 ./neon && %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <string.h>

#define GENERAL "0,1,2,3,4,5,6,7,8,9,10,11,12,13,18"
#define PREDICATES "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
#define VECTORS PREDICATES ",16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define EACH(List, Instruction) ".irp n," List "\n" Instruction "\n.endr\n"

struct Registers {
  char General[32 * 8], Vectors[32 * 64], Predicates[16 * 8];
};

#ifdef SVE
#define MOVE_VECTORS(How, Base)                                                \
  "add x16, " Base ", #256\n" EACH(VECTORS, How " z\\n, [x16, #\\n, mul vl]")  \
  "add x16, x16, #2048\n" EACH(PREDICATES, How " p\\n, [x16, #\\n, mul vl]")
#else
#define MOVE_VECTORS(How, Base) EACH(VECTORS, How " q\\n, [" Base ", #256 + 16 * \\n]")
#endif
#define MOVE(How, Base) EACH(GENERAL, How " x\\n, [" Base ", #8 * \\n]") MOVE_VECTORS(How, Base)

// Loads the registers from Before, counts 3 accesses, and stores them in After.
// Its caller keeps nothing in those that a callee should save.
void countBetween(void *Address, struct Registers *Before, struct Registers *After);
__asm__(".arch_extension sve\n.text\n countBetween: stp x2, x30, [sp, #-16]!\n"
        "mov x15, x0\n mov x17, x1\n" MOVE("ldr", "x17")
        "bl __heapprof_count_v2_3\n ldp x17, x30, [sp], #16\n" MOVE("str", "x17") "ret");

int main(void) {
  static struct Registers Before, After;
  for (size_t I = 0; I < sizeof Before; ++I)
    ((char *)&Before)[I] = rand() | 1;
  char *Block = malloc(1 << 30); // EXPECT: accesses.total == 3
  countBetween(Block + (1 << 29), &Before, &After);
  int Kept = 0;
  for (size_t I = 0; I < sizeof Before; ++I)
    Kept += ((char *)&Before)[I] == ((char *)&After)[I];
#ifdef SVE
  REQUIRE(Kept == 15 * 8 + 32 * 64 + 16 * 8);
#else
  REQUIRE(Kept == 15 * 8 + 32 * 16);
#endif
}
