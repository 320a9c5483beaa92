//===- Bundled.cpp - Tracks calls to a bundled allocator ------------------===//

#include "runtime/interpose/Bundled.h"
#include "runtime/output/Caveats.h"

namespace heapprof::rt {

using bundled::Shape;

[[gnu::weak]] extern const bool HasBundledAllocator = false;
[[gnu::weak]] extern const bool HasBundledMalloc = false;

size_t paddedForBundled(size_t Size) {
  // The object table was not told of an allocator within a shared library.
  const bool MayBeDense = HasBundledAllocator || !allocatorIsGlibc();
  return inGranules(MayBeDense ? Size
                               : std::max(Size, ObjectTable::BytesPerRecord));
}

/// Pads an argument, and returns what it was.
static size_t pad(uintptr_t &Size) {
  return std::exchange(Size, paddedForBundled(Size));
}

static void *allocateArray(BundledCall Call, const arch::Frame &Caller) {
  size_t Size;
  if (__builtin_mul_overflow(Call.A, Call.B, &Size))
    return Call();
  Call.A = 1;
  Call.B = paddedForBundled(Size);
  return track(Size, Caller, Call);
}

static void *posixMemalign(BundledCall Call, const arch::Frame &Caller) {
  void *Result = nullptr;
  track(pad(Call.C), Caller, [&] {
    Result = Call();
    const auto Error = static_cast<int>(reinterpret_cast<uintptr_t>(Result));
    return Error == 0 ? *reinterpret_cast<void **>(Call.A) : nullptr;
  });
  return Result;
}

static void *resize(BundledCall Call, const arch::Frame &Caller) {
  // A size of 0 may free the block.
  const size_t Size = Call.B != 0 || Call.A == 0 ? pad(Call.B) : 0;
  return trackResize(reinterpret_cast<void *>(Call.A), Caller, [&] {
    void *New = Call();
    return Resized{New || Size == 0, New, Size};
  });
}

static void *resizeInPlace(BundledCall Call, const arch::Frame &Caller) {
  auto *Block = reinterpret_cast<void *>(Call.A);
  const size_t Size = pad(Call.B);
  void *Result = nullptr;
  trackResize(Block, Caller, [&] {
    Result = Call();
    const auto Usable = reinterpret_cast<size_t>(Result);
    return Usable < Size
               ? Resized{}
               : Resized{true, Block, std::min(Usable, Size + Call.C)};
  });
  return Result;
}

static void *measure(BundledCall Call) {
  auto *Block = reinterpret_cast<void *>(Call.A);
  const ThreadScope Own;
  if (Block && Own && Tracker::mayKnow(Block))
    // `sallocx` ignores its flags, so it too can be called with one argument.
    TheTracker.slackRevealed(
        *Own, Block, __builtin_bit_cast(size_t (*)(void *), Call.Function));
  return Call();
}

static void *dispatch(Shape Kind, BundledCall Call, const arch::Frame &Caller) {
  size_t Size = 0;
  switch (Kind) {
  case Shape::Allocate:
    Size = pad(Call.A);
    return track(Size, Caller, Call);
  case Shape::AllocateArray:
    return allocateArray(Call, Caller);
  case Shape::AllocateAligned:
    Size = pad(Call.B);
    return track(Size, Caller, Call);
  case Shape::PosixMemalign:
    return posixMemalign(Call, Caller);
  case Shape::Resize:
    return resize(Call, Caller);
  case Shape::ResizeInPlace:
    return resizeInPlace(Call, Caller);
  case Shape::Measure:
    return measure(Call);
  case Shape::FreeSized:
    pad(Call.B);
    break;
  case Shape::FreeAlignedSized:
    pad(Call.C);
    break;
  case Shape::Free:
    break;
  }
  trackFree(reinterpret_cast<void *>(Call.A), Call);
  return nullptr;
}

/// The stack pointer of the program's call, while a bundled allocator serves
/// it.
static thread_local uintptr_t ServedFrame = 0;

void endAbandonedCall() {
  if (std::exchange(ServedFrame, 0) == 0 || !Thread::isInScope())
    return;
  TheTracker.reallocationFailed(*Thread::attached());
  Thread::leaveScope();
  Caveats::warn("untracked_allocator",
                "the program's allocator was left by an exception, longjmp or "
                "exit, so calls that followed it may not have been tracked");
}

void *trackBundled(Shape Kind, BundledCall Call, const arch::Frame &Caller) {
  // A call from within the allocator would be deeper on the stack.
  if (ServedFrame != 0 && Caller.Sp >= ServedFrame) [[unlikely]]
    endAbandonedCall();
  if (Thread::isInScope())
    return dispatch(Kind, Call, Caller);
  ServedFrame = Caller.Sp;
  void *Result = dispatch(Kind, Call, Caller);
  ServedFrame = 0;
  return Result;
}

#ifndef HEAPPROF_PRELOAD
extern "C" [[gnu::visibility("default")]] void *
enterFromStub(uintptr_t A, uintptr_t B, uintptr_t C, uintptr_t D, Shape Kind,
              BundledFunction *Body) asm(HEAPPROF_BUNDLED_ENTRY);

INTERCEPTOR_CODE void *enterFromStub(uintptr_t A, uintptr_t B, uintptr_t C,
                                     uintptr_t D, Shape Kind,
                                     BundledFunction *Body) {
  return trackBundled(Kind, {Body, A, B, C, D}, arch::Frame::ofCaller());
}

LIST_STAND_IN(__heapprof_runtime_bundled_v2, enterFromStub, enterFromStub);
#endif

} // namespace heapprof::rt
