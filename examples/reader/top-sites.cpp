// Prints the totals of some profiles, and the contexts that allocate the most.

#include <algorithm>
#include <heapprof/reader.h>
#include <iostream>

namespace reader = heapprof::reader;

static std::string show(std::optional<reader::Sum> Figure) {
  return Figure ? reader::toString(*Figure) : "unmeasured";
}

static void print(const reader::Context &C) {
  std::cout << show(C.bytes()) << " bytes in " << show(C.allocations())
            << " objects, " << toString(C.hotness()) << '\n';
  for (const reader::Frame &F : C.stack()) {
    std::cout << "    " << F.function();
    if (const std::optional<std::uint32_t> Line = F.line())
      std::cout << ' ' << F.file() << ':' << *Line;
    std::cout << (F.isInlined() ? " (inlined)\n" : "\n");
  }
}

int main(int Argc, char **Argv) {
  const reader::Result Profile = reader::load({Argv + 1, Argv + Argc});
  if (!Profile) {
    std::cerr << "error: " << Profile.error() << '\n';
    return 2;
  }
  for (const std::string &Warning : Profile->warnings())
    std::cerr << "warning: " << Warning << '\n';

  const reader::Totals Totals = Profile->totals();
  std::cout << "processes: " << Profile->processes().size()
            << "\nallocations: " << show(Totals.allocations())
            << "\nbytes: " << show(Totals.bytes())
            << "\naccesses: " << show(Totals.accesses())
            << "\npeak: " << show(Totals.peakBytes()) << '\n';

  std::vector<reader::Context> Contexts = Profile->contexts();
  // NOLINTNEXTLINE(llvm-use-ranges): This project does without LLVM.
  std::stable_sort(
      Contexts.begin(), Contexts.end(),
      [](const auto &A, const auto &B) { return A.bytes() > B.bytes(); });
  for (std::size_t I = 0; I < Contexts.size() && I < 5; ++I)
    print(Contexts[I]);
}
