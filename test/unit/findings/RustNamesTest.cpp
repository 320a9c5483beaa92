//===- RustNamesTest.cpp - Rust's functions in reports --------------------===//

#include "profile/analysis/Names.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace heapprof;

/// The short name, and "(library)" after that of a library frame.
static std::string describe(StringRef LinkageName, StringRef File = "") {
  Profile P;
  P.Strings = {"", LinkageName.str(), File.str()};
  const Frame F = {.Function = 1, .File = File.empty() ? NoString : 2};
  return shortFunctionName(P, F) + (isLibraryFrame(P, F) ? " (library)" : "");
}

namespace {

TEST(RustNames, LegacyOnesLoseEscapesAndHash) {
  Profile P;
  P.Strings.emplace_back("_ZN47_$LT$r..Shop$LT$T$GT$$u20$as$u20$r..Filling$GT$"
                         "4fill17hf02be3d41787b7bbE.llvm.12");
  EXPECT_EQ(fullFunctionName(P, {.Function = 1}),
            "<r::Shop<T> as r::Filling>::fill");
  EXPECT_EQ(describe(P.Strings[1]), "r::Shop::fill");
  EXPECT_EQ(
      describe("_ZN1r4main28_$u7b$$u7b$closure$u7d$$u7d$17h89a828afc90e5b1fE"),
      "r::main::{{closure}}");
}

TEST(RustNames, V0OnesAreDemangled) {
  EXPECT_EQ(describe("_RNvCs6GmmlP4bgsG_1r4main"), "r::main");
  EXPECT_EQ(
      describe("_RNvMs3_NtCslNYArtu3iFV_5alloc7raw_vecINtB5_6RawVecTOhFUKCBN_"
               "EhENtNtCsjrHSEGnQ3l9_3std5alloc6SystemE8grow_oneB13_"),
      "alloc::raw_vec::RawVec::grow_one (library)");
}

TEST(RustNames, OnlyRustHasALibraryNamedCore) {
  EXPECT_EQ(describe("_ZN4core3fmt5write17h89a828afc90e5b1fE"),
            "core::fmt::write (library)");
  EXPECT_EQ(describe("_ZN4core3fmt5writeEv"), "core::fmt::write");
  EXPECT_EQ(describe("grow", "/rustc/5980/library/alloc/src/vec.rs"),
            "grow (library)");
}

TEST(RustNames, StayMangledIfTheyWouldExplode) {
  // Nested tuples, each of which holds the one within it twice.
  auto Doubling = [](size_t Depth) {
    const StringRef Digits =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN";
    std::string Name = "_RIC1f" + std::string(Depth, 'T') + "h";
    for (size_t Level = Depth; Level != 0; --Level)
      Name += std::string("B") + Digits[Level + 3] + "_E";
    return Name + "E";
  };
  EXPECT_EQ(describe(Doubling(4)), "f");
  EXPECT_EQ(describe(Doubling(45)), Doubling(45));
  EXPECT_EQ(describe("_RNvB_1f"), "_RNvB_1f");
}

} // namespace
