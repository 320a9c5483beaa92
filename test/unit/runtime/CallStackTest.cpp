//===- CallStackTest.cpp - Walks that reuse the last one ------------------===//

#include "runtime/stacks/CallStack.h"
#include "runtime/stacks/Repeats.h"

#include "gtest/gtest.h"
#include <algorithm>
#include <csignal>
#include <functional>
#include <map>
#include <random>
#include <vector>

namespace heapprof::rt {
namespace {

/// Return addresses, innermost first.
using Addresses = std::vector<uintptr_t>;

/// Calls a function on many stacks, which share more or fewer outer frames.
class Wanderer {
public:
  explicit Wanderer(std::function<void(const Frame &)> Visit)
      : Visit(std::move(Visit)) {}

  void run() {
    while (Visits < 20000)
      descend(14);
  }

private:
  [[gnu::noinline]] void arrive() {
    ++Visits;
    Visit(Frame::ofCaller());
    asm volatile("");
  }

  /// The first ways have frames of one size, so only their return addresses
  /// tell them apart. The last has a frame pointer, and a size that varies.
  template <int Way> [[gnu::noinline]] void step(int Depth) {
    if constexpr (Way == 3)
      asm volatile("" : : "r"(__builtin_alloca(16 + (Random() % 3 * 16))));
    descend(Depth);
    asm volatile("" : : "r"(Way));
  }

  [[gnu::always_inline]] void descend(int Depth) {
    static constexpr void (Wanderer::*Ways[])(int) = {
        &Wanderer::step<0>, &Wanderer::step<1>, &Wanderer::step<2>,
        &Wanderer::step<3>};
    for (unsigned Left = Random() % 4; Left != 0; --Left)
      if (Depth == 0 || Random() % 5 == 0)
        arrive();
      else
        (this->*Ways[Random() % 4])(Depth - 1);
  }

  std::function<void(const Frame &)> Visit;
  std::minstd_rand Random; // NOLINT(*-msc*,*-random-generator-seed)
  unsigned Visits = 0;
};

} // namespace

static Addresses addressesOf(const CallStack &Stack) {
  Addresses All;
  for (size_t Index = Stack.depth(); Index != 0; --Index)
    All.push_back(Stack.returnAddress(Index - 1));
  return All;
}

/// Checks \p Kept, once updated, against a walk that starts afresh.
static void expectSameAsWalk(CallStack &Kept, const Frame &From,
                             size_t MaxFrames) {
  static const AddressRange Stack = os::currentStack(0);
  Addresses Walked;
  const Unwinder::Outcome Result = Unwinder::walk(
      From, Stack, MaxFrames, [&](const Frame &Each, Unwinder::Sources) {
        Walked.push_back(Each.ReturnAddress);
        return true;
      });
  Kept.update(From, Stack, MaxFrames);
  ASSERT_EQ(addressesOf(Kept), Walked);
  ASSERT_EQ(Kept.isComplete(), Result.End == Unwinder::Ending::Finished);
}

TEST(CallStack, EqualsAFreshWalk) {
  CallStack Kept;
  Wanderer([&](const Frame &From) {
    expectSameAsWalk(Kept, From, 256);
    ASSERT_TRUE(Kept.isComplete());
  }).run();
}

TEST(CallStack, EachStackHasOneHashOfItsOwnWhateverCameBefore) {
  using Stack = std::pair<Addresses, bool>;
  const AddressRange Bounds = os::currentStack(0);
  for (const size_t MaxFrames : {22, 256}) {
    CallStack Kept;
    CallStack Reference;
    std::map<uint64_t, Stack> ByHash;
    std::map<Stack, uint64_t> Hashes;
    Wanderer([&](const Frame &From) {
      expectSameAsWalk(Reference, From, MaxFrames);
      const Stack Found = {addressesOf(Reference), Reference.isComplete()};
      const uint64_t Hash = Kept.identify(From, Bounds, MaxFrames);
      ASSERT_EQ(ByHash.try_emplace(Hash, Found).first->second, Found);
      ASSERT_EQ(Hashes.try_emplace(Found, Hash).first->second, Hash);
      ASSERT_TRUE(!Kept.isCurrent() || addressesOf(Kept) == Found.first);
    }).run();
    EXPECT_GT(Hashes.size(), 1000U);
  }
}

TEST(CallStack, KeepsTheInnermostFramesOfADeepStack) {
  CallStack Kept;
  unsigned Seen[2] = {};
  Wanderer([&](const Frame &From) {
    expectSameAsWalk(Kept, From, 22);
    ++Seen[Kept.isComplete()];
  }).run();
  EXPECT_GT(std::min(Seen[0], Seen[1]), 0U);
}

TEST(CallStack, PassesThroughSignalHandlers) {
  static CallStack Kept;
  const auto Old = std::signal(
      SIGUSR1, [](int) { expectSameAsWalk(Kept, Frame::ofCaller(), 256); });
  unsigned Count = 0;
  Wanderer([&](const Frame &From) {
    if (++Count % 3 == 0)
      expectSameAsWalk(Kept, From, 256);
    else
      ASSERT_EQ(std::raise(SIGUSR1), 0);
  }).run();
  EXPECT_NE(std::signal(SIGUSR1, Old), SIG_ERR);
}

TEST(Repeats, AgreesWithTheDefinitions) {
  CallStack Kept;
  Repeats Recursion;
  std::map<uint64_t, Addresses> ByHash;
  std::map<Addresses, uint64_t> Hashes;
  Wanderer([&](const Frame &From) {
    expectSameAsWalk(Kept, From, 256);
    Recursion.update(Kept);

    const Addresses All = addressesOf(Kept);
    Addresses Folded;
    for (const uintptr_t Each : All)
      if (std::ranges::count(Folded, Each) == 0)
        Folded.push_back(Each);
    size_t Base = 0;
    while (Base != All.size() &&
           std::ranges::count(All, Kept.returnAddress(Base)) == 1)
      ++Base;
    ASSERT_EQ(Recursion.isRecursive(), Folded != All);
    ASSERT_EQ(Recursion.baseDepth(), Base);

    const uint64_t Hash = Recursion.hashOfFolded();
    ASSERT_EQ(ByHash.try_emplace(Hash, Folded).first->second, Folded);
    ASSERT_EQ(Hashes.try_emplace(Folded, Hash).first->second, Hash);

    for (const size_t Limit : {SIZE_MAX, size_t{2}}) {
      Addresses Visited;
      Recursion.forEachFolded(Limit,
                              [&](uintptr_t Each) { Visited.push_back(Each); });
      Addresses Expected = Folded;
      Expected.resize(std::min(Limit, Folded.size() - Base));
      ASSERT_EQ(Visited, Expected);
    }
  }).run();
  EXPECT_GT(Hashes.size(), 50U);
}

} // namespace heapprof::rt
