// Sets hints by hand, and asks the kernel where blocks are.

#include "format/Hints.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <malloc.h>
#include <set>
#include <string>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>
#include <vector>

#define EXPECT(Condition)                                                      \
  ((Condition) ? void()                                                        \
               : (std::fprintf(stderr, "%s:%d: failed: %s\n", __FILE__,        \
                               __LINE__, #Condition),                          \
                  std::_Exit(1)))

using heapprof::hints::Heat;
using heapprof::hints::Placement;
using heapprof::hints::Lifetime;

extern "C" __thread volatile uint32_t HintWord __asm__(HEAPPROF_HINT_STATE)
    __attribute__((tls_model("initial-exec")));

constexpr size_t KiB = 1024, MiB = 1024 * KiB;
inline const size_t Page = getpagesize();
constexpr Placement Unhinted, Hot(Heat::Hot, Lifetime::Long),
    Cold(Heat::Cold, Lifetime::Long), Short(Heat::Cold, Lifetime::Short);

template <typename Action> auto with(Placement Hint, Action Act) {
  struct Restore {
    uint32_t Saved = HintWord;
    ~Restore() { HintWord = Saved; }
  } Scope;
  HintWord = Hint.bits();
  return Act();
}

/// A block that has been written to.
inline void *allocate(Placement Hint, size_t Size = 48) {
  void *Block = with(Hint, [=] { return std::malloc(Size); });
  EXPECT(Block);
  return std::memset(Block, 0x5a, Size);
}

inline bool isIntact(const void *Block, size_t Size = 48) {
  const auto *Bytes = static_cast<const char *>(Block);
  return std::count(Bytes, Bytes + Size, 0x5a) == ptrdiff_t(Size);
}

using Blocks = std::vector<void *>;

inline Blocks allocateMany(Placement Hint, size_t Bytes, size_t Size = 48) {
  Blocks Result(Bytes / Size);
  for (void *&Block : Result)
    Block = allocate(Hint, Size);
  return Result;
}

inline void freeAll(const Blocks &All) {
  for (void *Block : All)
    std::free(Block);
}

/// The aligned ranges of \p Unit bytes that the blocks start in.
inline std::set<uintptr_t> rangesOf(const Blocks &All, size_t Unit = Page) {
  std::set<uintptr_t> Ranges;
  for (void *Block : All)
    Ranges.insert(uintptr_t(Block) / Unit * Unit);
  return Ranges;
}

inline bool share(const Blocks &A, const Blocks &B, size_t Unit) {
  const std::set<uintptr_t> Ranges = rangesOf(A, Unit);
  return std::ranges::any_of(rangesOf(B, Unit), [&](uintptr_t Range) {
    return Ranges.contains(Range);
  });
}

constexpr size_t Slab = 16 * KiB;

/// Whether \p Block is in the slab that this thread's blocks of \p Hint go to.
/// Holds while there are few of them. No such slab is unhinted.
inline bool isIn(Placement Hint, const void *Block) {
  const size_t Size = malloc_usable_size(const_cast<void *>(Block));
  void *Probe = allocate(Hint, Size);
  std::free(Probe);
  return Hint.isHint() && Size <= KiB && uintptr_t(Probe) / Slab == uintptr_t(Block) / Slab;
}

inline bool isPlaced(const void *Block) {
  return isIn(Hot, Block) || isIn(Cold, Block) || isIn(Short, Block);
}

/// Ranges that are no longer mapped count as not resident.
inline size_t residentBytes(const std::set<uintptr_t> &Ranges,
                            size_t Unit = Page) {
  size_t Bytes = 0;
  for (uintptr_t Range : Ranges)
    for (size_t Offset = 0; Offset != Unit; Offset += Page)
      if (unsigned char State;
          mincore((void *)(Range + Offset), Page, &State) == 0 && State & 1)
        Bytes += Page;
  return Bytes;
}

/// Whether the mapping of \p Block asks for transparent huge pages.
inline bool wantsHugePages(const void *Block) {
  std::ifstream Maps("/proc/self/smaps");
  bool IsInside = false;
  for (std::string Line; std::getline(Maps, Line);) {
    if (uintptr_t Begin, End;
        std::sscanf(Line.c_str(), "%lx-%lx ", &Begin, &End) == 2)
      IsInside = Begin <= uintptr_t(Block) && uintptr_t(Block) < End;
    else if (IsInside && Line.starts_with("VmFlags:"))
      return Line.find(" hg") != std::string::npos;
  }
  std::abort();
}
