//===- CallStack.h - A thread's stack, kept up to date ----------*- C++ -*-===//
//
// A thread's next allocation usually has the same outer frames as its last one.
// So the frames are kept, with the words of the stack that led to each. The
// next walk first checks how many of those words are still there, which takes
// no unwind rules and no dependent loads. It then stops as soon as it reaches
// one of the frames that they lead out from.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_STACKS_CALLSTACK_H
#define HEAPPROF_RUNTIME_STACKS_CALLSTACK_H

#include "runtime/stacks/Unwinder.h"
#include "runtime/support/ScratchArray.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

/// Belongs to one thread. Frames are numbered from the outermost.
class CallStack {
public:
  /// Becomes the stack of \p Innermost, cut to its innermost \p MaxFrames.
  void update(const Frame &Innermost, AddressRange Stack, size_t MaxFrames);

  /// Returns a hash of that stack. It updates this only if the next walk is
  /// likely to gain from it, which isCurrent() then tells.
  uint64_t identify(const Frame &Innermost, AddressRange Stack,
                    size_t MaxFrames);
  bool isCurrent() const { return IsCurrent; }

  /// For when the thread's stack has moved.
  void forget() { IsReusable = false; }
  /// For when return addresses have changed their meaning. All later hashes
  /// start from \p NewSeed.
  void restart(uint64_t NewSeed) {
    Seed = NewSeed;
    forget();
  }

  /// At least 1 after an update.
  size_t depth() const { return Depth; }
  /// False if outer frames are missing.
  bool isComplete() const { return IsComplete; }
  uintptr_t returnAddress(size_t Index) const {
    return Frames[Index].Registers.ReturnAddress;
  }
  /// A hash of the outermost \p Count return addresses.
  uint64_t hashOfOuter(size_t Count) const {
    return Count == 0 ? Seed : Frames[Count - 1].Hash;
  }

private:
  struct Entry {
    Frame Registers;
    /// If the callee had left the frame pointer alone, its source is the copy
    /// in Registers.
    Unwinder::Sources Read;
    uint64_t Hash;
  };

  /// How many outer frames a walk would find as they are, if it came to the
  /// next one.
  size_t countIntact(uintptr_t Sp) const;

  ScratchArray<Entry> Frames;
  /// The frames of the walk in progress, innermost first.
  ScratchArray<Entry> Walked;
  size_t Depth = 0;
  uint64_t Seed = 0;
  bool IsCurrent = false;
  bool IsComplete = false;
  /// The stack is complete, and each frame follows from its callee's registers,
  /// its return address and its saved frame pointer.
  bool IsReusable = false;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_STACKS_CALLSTACK_H
