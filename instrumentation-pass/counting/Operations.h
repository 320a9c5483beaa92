//===- Operations.h - What an instruction does to memory --------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_COUNTING_OPERATIONS_H
#define HEAPPROF_INSTRUMENTATION_PASS_COUNTING_OPERATIONS_H

#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace llvm {
class Instruction;
class TargetLibraryInfo;
class Type;
class Value;
} // namespace llvm

namespace heapprof {

/// What one instruction does through one of its pointers. Each lane that it
/// touches is one access.
struct Operation {
  enum class Form : uint8_t {
    /// Extent is a number of bytes. The last lane may be cut short.
    Contiguous,
    /// Extent is a vector of booleans that says which lanes are active.
    Masked,
    /// The same, but only the active lanes have a place in memory.
    Packed,
    /// The same, but Pointer is a vector with the address of each lane.
    Scattered,
  };
  enum class Effect : uint8_t {
    Read,
    Write,
    /// Reads and then writes, unless it is a cmpxchg that fails.
    Update,
  };

  Form Shape;
  Effect Does;
  llvm::Value *Pointer;
  llvm::Value *Extent;
  uint64_t LaneBits;
  /// How many lanes there are, if that is a constant and they are Contiguous.
  uint64_t Lanes = 0;
};

unsigned lanesOf(const llvm::Type *T);

/// The operations of \p I that the runtime does not see. The masks and
/// addresses of x86 intrinsics are computed by new code just before it.
llvm::SmallVector<Operation, 2>
operationsOf(llvm::Instruction &I, const llvm::TargetLibraryInfo &TLI);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_COUNTING_OPERATIONS_H
