//===- CallStack.cpp - A thread's stack, kept up to date ------------------===//

#include "runtime/stacks/CallStack.h"

#include "runtime/support/HashMap.h"

namespace heapprof::rt {

size_t CallStack::countIntact(uintptr_t Sp) const {
  size_t Count = 0;
  // A frame's words lie within its callee's frame, so they are above Sp.
  for (; Count + 1 < Depth && Frames[Count + 1].Registers.Sp >= Sp; ++Count) {
    const Entry &Each = Frames[Count];
    const auto *Return = reinterpret_cast<const uintptr_t *>(
        Each.Read.ReturnAddress.address(Each.Registers.Sp));
    if (((arch::withoutSignature(*Return) ^ Each.Registers.ReturnAddress) |
         (*Each.Read.Fp ^ Each.Registers.Fp)) != 0)
      break;
  }
  return Count;
}

void CallStack::update(const Frame &Innermost, AddressRange Stack,
                       size_t MaxFrames) {
  if (Frames.size() != MaxFrames) [[unlikely]] {
    Frames.reset(MaxFrames);
    Walked.reset(MaxFrames);
    forget();
  }
  Entry *const Known = Frames.data();
  Entry *Next = Walked.data();

  // The walk may end at any known frame before this one.
  Entry *Joinable = IsReusable && Stack.contains(Innermost.Sp)
                        ? Known + countIntact(Innermost.Sp) + 1
                        : Known;
  const Unwinder::Outcome Result = Unwinder::walk(
      Innermost, Stack, MaxFrames,
      [&](const Frame &Each, Unwinder::Sources Read) {
        Next->Registers = Each;
        Next->Read = Read;
        ++Next;
        while (Joinable != Known && Joinable[-1].Registers.Sp < Each.Sp)
          --Joinable;
        return Joinable == Known || Joinable[-1].Registers != Each;
      });

  const bool HasJoined = Result.End == Unwinder::Ending::Stopped;
  const size_t Kept = HasJoined ? Joinable - 1 - Known : 0;
  Depth = Kept + (Next - Walked.data());
  if (Depth > MaxFrames) [[unlikely]] {
    forget();
    update(Innermost, Stack, MaxFrames);
    return;
  }
  IsCurrent = true;
  IsComplete = Result.End != Unwinder::Ending::Cut;
  IsReusable = IsComplete && Result.IsRegular;

  uint64_t Hash = hashOfOuter(Kept);
  for (Entry *Each = Known + Kept; Next != Walked.data(); ++Each) {
    --Next;
    Hash = mix(Hash, Next->Registers.ReturnAddress);
    Each->Registers = Next->Registers;
    Each->Read = {Next->Read.Fp ? Next->Read.Fp : &Each->Registers.Fp,
                  Next->Read.ReturnAddress};
    Each->Hash = Hash;
  }
}

uint64_t CallStack::identify(const Frame &Innermost, AddressRange Stack,
                             size_t MaxFrames) {
  IsCurrent = false;
  if (IsReusable) [[likely]] {
    update(Innermost, Stack, MaxFrames);
    if (IsReusable) [[likely]]
      return hashOfOuter(Depth);
  }

  // A stack that cannot be reused, such as a very deep one, tends to be
  // followed by more. Those are hashed as they are walked, without storing
  // their frames.
  // That hash runs outwards, so it has another start.
  uint64_t Hash = mix(Seed, 1);
  const Unwinder::Outcome Result = Unwinder::walk(
      Innermost, Stack, MaxFrames, [&](const Frame &Each, Unwinder::Sources) {
        Hash = mix(Hash, Each.ReturnAddress);
        return true;
      });
  const bool IsFinished = Result.End == Unwinder::Ending::Finished;
  if (!IsFinished || !Result.IsRegular)
    return Hash + IsFinished;
  update(Innermost, Stack, MaxFrames);
  return hashOfOuter(Depth);
}

} // namespace heapprof::rt
