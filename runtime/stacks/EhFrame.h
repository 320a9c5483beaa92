//===- EhFrame.h - How to step out of one frame -----------------*- C++ -*-===//
//
// Reads the call frame information in .eh_frame for one address, and keeps the
// little that a stack walk needs: where the canonical frame address (CFA) is,
// and where the return address and the caller's frame pointer were saved. The
// caller's stack pointer is the CFA itself.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_STACKS_EHFRAME_H
#define HEAPPROF_RUNTIME_STACKS_EHFRAME_H

#include "runtime/arch/Arch.h"
#include "runtime/os/Addresses.h"

#include <cstdint>

namespace heapprof::rt {

struct UnwindRule {
  enum class Kind : uint8_t {
    FromFp,    ///< CFA = Fp + CfaOffset.
    FromSp,    ///< CFA = Sp + CfaOffset.
    Realigned, ///< CFA = *(Fp - CfaOffset), and Fp was saved at *Fp.
    Signal,    ///< The kernel saved all registers at Sp.
    Outermost, ///< There is no caller.
    Leaf,      ///< As FromSp, but the return address is in its register.
    Unknown,   ///< There is no rule, or none that fits this form.
  };

  Kind How = Kind::Unknown;
  uint32_t CfaOffset = 0;
  arch::SaveOffsets Saved = {};

  bool operator==(const UnwindRule &) const = default;
};

/// The rule for the instruction that holds \p Address, given its module's
/// .eh_frame_hdr section.
UnwindRule decodeUnwindRule(const uint8_t *Index, uintptr_t Address);

/// The part of a frame in which that instruction has its caller's registers,
/// given the frame's \p Cfa. It is empty if there is no rule.
AddressRange decodeSaveArea(const uint8_t *Index, uintptr_t Address,
                            uintptr_t Cfa);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_STACKS_EHFRAME_H
