//===- Operations.h - What an instruction does to memory --------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_OPERATIONS_H
#define HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_OPERATIONS_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace heapprof {

/// What one instruction does through one of its pointers. Each lane that it
/// touches is one access.
struct Operation {
  enum class Form : uint8_t {
    /// Extent is a number of bytes. The last lane may be cut short.
    Contiguous,
    /// Extent is a vector of booleans that says which lanes are active.
    Masked,
    /// As Masked, but only the active lanes have a place in memory.
    Packed,
    /// As Masked, but Pointer is a vector with the address of each lane.
    Scattered,
  };
  enum class Effect : uint8_t {
    Read,
    Write,
    /// Reads and then writes, unless it is a cmpxchg that fails.
    ReadWrite,
  };

  /// The instruction, or a later one by which Extent is known.
  llvm::Instruction *At;
  Form Shape;
  Effect Does;
  llvm::Value *Pointer;
  llvm::Value *Extent;
  uint64_t LaneBits;
  /// How many lanes there are, if they are Contiguous and the type says so.
  llvm::ElementCount Lanes;
  /// How many adjacent lanes each boolean of a mask stands for.
  unsigned LanesPerBoolean = 1;
};

/// Returns the number of elements of a fixed vector, and 1 for any other type.
unsigned lanesOf(const llvm::Type *T);

/// A copy, fill or comparison of Length bytes.
struct BlockOperation {
  llvm::SmallVector<llvm::Value *, 2> Operands;
  llvm::Value *Length;
  /// Whether the back end could still call libc for it. Length is then
  /// constant.
  bool MayBecomeCall;
};

/// Describes \p Call if it is a block operation that is counted inline. The
/// runtime counts all others, when they reach memcpy and its kin.
std::optional<BlockOperation>
asInlineBlockOperation(const llvm::CallBase &Call,
                       const llvm::TargetLibraryInfo &TLI);

/// The operations of one instruction that the runtime does not see.
class OperationList {
public:
  using Form = Operation::Form;
  using Effect = Operation::Effect;

  /// Finds those that are the same on all processors, and changes no code. The
  /// target adds those of its own intrinsics.
  OperationList(llvm::Instruction &I, const llvm::TargetLibraryInfo &TLI);

  llvm::ArrayRef<Operation> operations() const { return Found; }

  /// A vector or an array has a lane for each element, and so has a tuple of
  /// scalable vectors. Any other value has one.
  void addValue(Effect Does, llvm::Value *Pointer, llvm::Type *T);
  /// This is one lane, whatever the type.
  void addScalar(Effect Does, llvm::Value *Pointer, llvm::Type *T);
  /// A block has the lanes that shadow::blockAccesses says.
  void addBlock(Effect Does, llvm::Value *Pointer, llvm::Value *Bytes);
  void addLanes(Form Shape, Effect Does, llvm::Value *Pointer,
                llvm::Value *Mask, uint64_t LaneBits,
                unsigned LanesPerBoolean = 1) {
    Found.push_back({At, Shape, Does, Pointer, Mask, LaneBits, /*Lanes=*/{},
                     LanesPerBoolean});
  }

  /// Moves the builder, and the operations added from now on, to just after the
  /// instruction. They can then depend on its outcome.
  void moveAfter();

  uint64_t laneBitsOf(const llvm::Value *Vector) const {
    return Layout.getTypeSizeInBits(Vector->getType()->getScalarType());
  }
  /// Inserts code just before the instruction.
  llvm::IRBuilderBase &builder() { return Builder; }

private:
  void describeCall(llvm::CallBase &Call, const llvm::TargetLibraryInfo &TLI);
  void describeIntrinsic(llvm::IntrinsicInst &Call);
  void describePredicated(llvm::VPIntrinsic &Call, Form Shape);

  llvm::Instruction *At;
  const llvm::DataLayout &Layout;
  llvm::SmallVector<Operation, 2> Found;
  llvm::IRBuilder<llvm::InstSimplifyFolder> Builder;
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_OPERATIONS_H
