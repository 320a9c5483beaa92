//===- Extensions.cpp - Allocators' own functions, on placed blocks -------===//
//
// A program may give a block from `malloc` to a function of its allocator, such
// as `sdallocx`. The allocator has never seen a placed block, so such calls
// stop here. What those functions allocate follows no hint.
//
// Each library has only the functions of the allocator that it is for, so that
// a plugin which brings another allocator keeps that.
//
//===----------------------------------------------------------------------===//

#include "allocator/Backing.h"
#include "allocator/Routing.h"

#include <atomic>
#include <cstring>

namespace heapprof::alloc {

namespace {
enum class Effect : uint8_t {
  Frees,
  Measures,
  Expands,
  Resizes,
  ResizesOrFrees
};
} // namespace

/// Their arguments and results are all integers or pointers, so one signature
/// serves for passing any of them on.
using Word = uintptr_t;
using Extension = Word(void *, Word, Word, Word, Word, Word);

/// Lets the allocator resize a copy, so that its flags all have their effect.
template <typename... Ts>
static Word resizeCopy(Extension *Resize, bool AlwaysFrees, void *Block,
                       Word Size, Ts... Rest) {
  void *Copy = backing().Calloc(1, usableSize(Block));
  if (!Copy)
    return 0;
  const Word New =
      Resize(std::memcpy(Copy, Block, usableSize(Block)), Size, Rest...);
  deallocate(New != 0 || Size == 0 || AlwaysFrees ? Block : Copy);
  return New;
}

template <Effect Does, typename... Ts>
static Word perform(HiddenFunction Hidden, void *Block, Word Size, Ts... Rest) {
  auto *Original = reinterpret_cast<Extension *>(Hidden.Address);
  // Another library may mean something else by the name.
  if (Original && (!Hidden.IsOfBacking || !ThePool.contains(Block)))
    return Original(Block, Size, Rest...);

  // With no original, the program has found this function by a weak reference.
  switch (Does) {
  case Effect::Frees:
    deallocate(Block);
    return 0;
  case Effect::Measures:
    return usableSize(Block);
  case Effect::Expands:
    return Size <= usableSize(Block) ? addressOf(Block) : 0;
  case Effect::Resizes:
  case Effect::ResizesOrFrees:
    return Original ? resizeCopy(Original, Does == Effect::ResizesOrFrees,
                                 Block, Size, Rest...)
                    : addressOf(reallocate(Block, Size));
  }
  __builtin_unreachable();
}

#define VERSION "@HEAPPROF_UNVERSIONED"
#define PARAMETERS void *Block, Word A, Word B, Word C, Word D, Word E

#ifdef HEAPPROF_STATIC
#define EXTENSION(Name, Does)                                                  \
  extern "C" [[gnu::weak]] Extension __real_##Name;                            \
  EXPORT Word __wrap_##Name(PARAMETERS) {                                      \
    return perform<Effect::Does>(                                              \
        {reinterpret_cast<void *>(&__real_##Name), true}, Block, A, B, C, D,   \
        E);                                                                    \
  }
#else
// The version hides these from the static linker and from dlsym, as
// NewDelete.cpp explains. A constructor finds the original, unless a call comes
// before that, as it may on a thread that an earlier constructor has started.
#define EXTENSION(Name, Does)                                                  \
  static constinit HiddenFunction Hidden_##Name = {};                          \
  static constinit std::atomic<bool> IsFound_##Name;                           \
  [[gnu::constructor]] static void find_##Name() {                             \
    Hidden_##Name = findHidden(#Name);                                         \
    IsFound_##Name.store(true, std::memory_order_release);                     \
  }                                                                            \
  __asm__(".symver heapprof_" #Name "," #Name VERSION);                        \
  EXPORT Word heapprof_##Name(PARAMETERS) {                                    \
    return perform<Effect::Does>(                                              \
        IsFound_##Name.load(std::memory_order_acquire) ? Hidden_##Name         \
                                                       : findHidden(#Name),    \
        Block, A, B, C, D, E);                                                 \
  }
#endif

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
#include "allocator/Extensions.def"
// NOLINTEND(*-reserved-identifier,*-identifier-naming)

} // namespace heapprof::alloc
