//===- UpdateRemoverTest.cpp - Takes the counting out of machine code -----===//

#include "runtime/arch/Code.h"

#include <gtest/gtest.h>
#include <vector>

using namespace heapprof::rt;

using Bytes = std::vector<uint8_t>;

/// The countdowns' slot is taken to be at the end of the code.
static Bytes without(Bytes Code) {
  arch::UpdateRemover(Code, Code.data() + Code.size()).removeAll();
  return Code;
}

TEST(UpdateRemoverTest, AnAdditionSetsTheSignInstead) {
  // addw $3, %gs:(%r13,%r13); jns 1f; ret; 1: push %r13
  EXPECT_EQ(without({0x65, 0x66, 0x43, 0x83, 0x44, 0x2d, 0, 3, 0x79, 1, 0xc3,
                     0x41, 0x55}),
            Bytes({0x49, 0x83, 0xcd, 0xff, 0x66, 0x66, 0x66, 0x90, 0x79, 1,
                   0xc3, 0x41, 0x55}));
}

TEST(UpdateRemoverTest, TheLockMayComeFirstOrLast) {
  // lock addw %cx, %gs:(%rax,%rax); nop; jns 1f; 1: push %rax
  const Bytes Removed = {0x48, 0x83, 0xc8, 0xff, 0x66,
                         0x90, 0x90, 0x79, 0,    0x50};
  EXPECT_EQ(without({0xf0, 0x65, 0x66, 1, 0x0c, 0, 0x90, 0x79, 0, 0x50}),
            Removed);
  EXPECT_EQ(without({0x65, 0x66, 0xf0, 1, 0x0c, 0, 0x90, 0x79, 0, 0x50}),
            Removed);
}

TEST(UpdateRemoverTest, ABranchThatEndsLikeAPrefixStays) {
  for (const uint8_t Distance : {0x65, 0x66})
    EXPECT_EQ(
        without({0x73, Distance, 0x65, 0x66, 1, 0x0c, 0, 0x79, 0, 0x50}),
        Bytes({0x73, Distance, 0x48, 0x83, 0xc8, 0xff, 0x90, 0x79, 0, 0x50}));
}

TEST(UpdateRemoverTest, TheProgramsOwnUseOfSegmentsStays) {
  // The same addition, without a stub.
  const Bytes Addition = {0x65, 0x66, 1, 0x0c, 0, 0x79, 0, 0xc3};
  EXPECT_EQ(without(Addition), Addition);
  // movq %gs:8(,%rax,8), %rcx
  const Bytes Lookup = {0x65, 0x48, 0x8b, 0x0c, 0xc5, 8, 0, 0, 0};
  EXPECT_EQ(without(Lookup), Lookup);
}

TEST(UpdateRemoverTest, OnlyTheCountdownIsTakenFromThreadLocalStorage) {
  // movq Slot(%rip), %rax; subl $1, %fs:(%rax)
  EXPECT_EQ(without({0x48, 0x8b, 5, 4, 0, 0, 0, 0x64, 0x83, 0x28, 1}),
            Bytes({0x48, 0x8b, 5, 4, 0, 0, 0, 0x48, 0x83, 0xe0, 0}));
  const Bytes OtherSlot = {0x48, 0x8b, 5, 12, 0, 0, 0, 0x64, 0x83, 0x28, 1};
  EXPECT_EQ(without(OtherSlot), OtherSlot);
}
