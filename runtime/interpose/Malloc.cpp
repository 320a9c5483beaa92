//===- Malloc.cpp - The C allocation functions ----------------------------===//
//
// Each call goes to the same function of the program's own allocator, whose
// result and errno come back unchanged.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Malloc.h"

#include "runtime/interpose/Bundled.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/os/Modules.h"
#include "runtime/support/Flavor.h"
#include "runtime/tracking/Tracker.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>

namespace heapprof::rt {

using arch::Frame;

DECLARE_NEXT(void *, malloc, size_t);
DECLARE_NEXT(void *, realloc, void *, size_t);
DECLARE_NEXT(int, posix_memalign, void **, size_t, size_t);
DECLARE_NEXT(void, free, void *);
const void *underlyingMalloc() {
  return reinterpret_cast<void *>(NEXT(malloc));
}

#ifdef HEAPPROF_STATIC
/// Linked if and only if glibc's malloc is.
extern "C" [[gnu::weak]] void glibcMallocMarker() asm("__libc_mallinfo");

[[gnu::always_inline]] bool allocatorIsGlibc() {
  return &glibcMallocMarker != nullptr;
}
#else
DECLARE_LIBC(const char *, gnu_get_libc_version);

[[gnu::cold, clang::preserve_most]] static bool findGlibc() {
  using os::LoadedModule;
  if (LoadedModule::containing(underlyingMalloc()) ==
      LoadedModule::containing(Next_gnu_get_libc_version.address()))
    return true;
  TheTracker.allowDenseObjects();
  return false;
}

[[gnu::always_inline]] bool allocatorIsGlibc() {
  enum class Answer : uint8_t { Unknown, Yes, No };
  static constinit std::atomic<Answer> Known = Answer::Unknown;
  if (Known.load(std::memory_order_relaxed) == Answer::Unknown) [[unlikely]]
    Known = findGlibc() ? Answer::Yes : Answer::No;
  return Known.load(std::memory_order_relaxed) == Answer::Yes;
}
#endif

[[gnu::always_inline]] static inline size_t padded(size_t Size) {
  // glibc's headers keep its blocks far enough apart.
  return !hasShadow() || allocatorIsGlibc() ? Size : inGranules(Size);
}

[[gnu::always_inline]] static inline void *mallocFor(size_t Size,
                                                     const Frame &Caller) {
  return track(Size, Caller, [=]() __attribute__((always_inline)) {
    return NEXT(malloc)(padded(Size));
  });
}

static void *reallocFor(void *Old, size_t Size, const Frame &Caller) {
  if (!Old)
    return track(Size, Caller,
                 [=] { return NEXT(realloc)(nullptr, padded(Size)); });
  return trackResize(Old, Caller, [=] {
    // Allocators differ on a size of 0: some free the block, some shrink it.
    void *New = NEXT(realloc)(Old, Size != 0 ? padded(Size) : 0);
    if (New && Size == 0 && padded(0) != 0)
      if (void *Padded = NEXT(realloc)(New, padded(0)))
        New = Padded;
    return Resized{New || Size == 0, New, Size};
  });
}

// A call that sampling passes over goes straight on. The rest is kept out of
// line, so that such a call needs no frame.
#define TRACKING_PATH [[gnu::noinline]] INTERCEPTOR_CODE static

TRACKING_PATH void *mallocForCaller(size_t Size) {
  return mallocFor(Size, Frame::ofCaller());
}

TRACKING_PATH void *reallocForCaller(void *Old, size_t Size) {
  return reallocFor(Old, Size, Frame::ofCaller());
}

TRACKING_PATH void freeTracked(void *Block) {
  if (Block)
    trackFree(Block, [=] { NEXT(free)(Block); });
}

REPLACEMENT(void *, malloc, size_t Size) {
  if (Sampler::surelySkips(Size, Frame::ofCaller()))
    return NEXT(malloc)(Size);
  return mallocForCaller(Size);
}

bool interposesMalloc() { return &exported_malloc == &heapprof_malloc; }

REPLACEMENT(void, free, void *Block) {
  if (!Tracker::mayKnow(Block))
    NEXT(free)(Block);
  else
    freeTracked(Block);
}

INTERCEPTOR(void *, calloc, size_t Count, size_t Size) {
  size_t Total;
  if (__builtin_mul_overflow(Count, Size, &Total))
    return NEXT(calloc)(Count, Size);
  return track(Total, Frame::ofCaller(),
               [=] { return NEXT(calloc)(1, padded(Total)); });
}

REPLACEMENT(void *, realloc, void *Old, size_t Size) {
  if (Size != 0 && (!Old || !Tracker::mayKnow(Old)) &&
      Sampler::surelySkips(Size, Frame::ofCaller()))
    return NEXT(realloc)(Old, Size);
  return reallocForCaller(Old, Size);
}

/// Calls a function that the executable defines itself. The linker does not
/// wrap the calls of this file, which has definitions of the same names.
template <typename Function, typename... Ts>
static void *callOwn(bundled::Shape Kind, const Frame &Caller, Function *Own,
                     Ts... Arguments) {
  const BundledCall Call = {__builtin_bit_cast(BundledFunction *, Own),
                            __builtin_bit_cast(uintptr_t, Arguments)...};
  return HasBundledMalloc ? trackBundled(Kind, Call, Caller) : Call();
}

REPLACEMENT(void *, reallocarray, void *Old, size_t Count, size_t Size) {
  size_t Total;
  if (__builtin_mul_overflow(Count, Size, &Total)) {
    errno = ENOMEM;
    return nullptr;
  }
  return interposesMalloc() ? reallocFor(Old, Total, Frame::ofCaller())
                            : callOwn(bundled::Shape::Resize, Frame::ofCaller(),
                                      exported_realloc, Old, Total);
}

REPLACEMENT(int, posix_memalign, void **Result, size_t Alignment, size_t Size) {
  int Error = 0;
  track(Size, Frame::ofCaller(), [&] {
    Error = NEXT(posix_memalign)(Result, Alignment, padded(Size));
    return Error == 0 ? *Result : nullptr;
  });
  return Error;
}

TRACKING_PATH void *mallocForOperator(size_t Size, const Frame &Caller) {
  return interposesMalloc()
             ? mallocFor(Size, Caller)
             : callOwn(bundled::Shape::Allocate, Caller, exported_malloc, Size);
}

void *trackedMalloc(size_t Size, const Frame &Caller) {
  if (interposesMalloc() && Sampler::surelySkips(Size, Caller))
    return NEXT(malloc)(Size);
  return mallocForOperator(Size, Caller);
}

void *trackedAlignedAlloc(size_t Alignment, size_t Size, const Frame &Caller) {
  const auto Allocate = [=] {
    void *Block = nullptr;
    exported_posix_memalign(&Block, std::max(Alignment, sizeof Block),
                            HasBundledMalloc ? paddedForBundled(Size) : Size);
    return Block;
  };
  // Within track(), the interceptor above only pads the request.
  return interposesMalloc() || HasBundledMalloc ? track(Size, Caller, Allocate)
                                                : Allocate();
}

INTERCEPTOR(void *, aligned_alloc, size_t Alignment, size_t Size) {
  return track(Size, Frame::ofCaller(), [=] {
    // Some allocators want the size to be a multiple of the alignment.
    return NEXT(aligned_alloc)(
        Alignment, padded(Size != 0 || padded(0) == 0 ? Size : Alignment));
  });
}

INTERCEPTOR(void *, memalign, size_t Alignment, size_t Size) {
  return track(Size, Frame::ofCaller(),
               [=] { return NEXT(memalign)(Alignment, padded(Size)); });
}

INTERCEPTOR(void *, valloc, size_t Size) {
  return track(Size, Frame::ofCaller(),
               [=] { return NEXT(valloc)(padded(Size)); });
}

/// Not every allocator has this one.
REPLACEMENT(void *, pvalloc, size_t Size) {
  if (Size <= PTRDIFF_MAX)
    Size = alignUp(Size, os::pageSize());
  return track(Size, Frame::ofCaller(),
               [=] { return NEXT(valloc)(padded(Size)); });
}

INTERCEPTOR(size_t, malloc_usable_size, void *Block) {
  if (!Tracker::mayKnow(Block))
    return NEXT(malloc_usable_size)(Block);
  const ThreadScope Own;
  if (Block && Own)
    TheTracker.slackRevealed(*Own, Block, NEXT(malloc_usable_size));
  return NEXT(malloc_usable_size)(Block);
}

void noteUsableSize(void *Block, const void *Asked) {
  // Only the allocator behind malloc can be asked again when the block ends.
  using os::LoadedModule;
  if (hasShadow() && LoadedModule::containing(Asked) ==
                         LoadedModule::containing(underlyingMalloc()))
    heapprof_malloc_usable_size(Block);
}

} // namespace heapprof::rt
