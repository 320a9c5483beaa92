//===- Target.h - What depends on the processor -----------------*- C++ -*-===//
//
// The passes decide what to count and where. A Target writes the machine code
// for it, and knows the processor's own intrinsics. Each processor has one, in
// a folder of its own, and a module's triple chooses between them.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TARGET_TARGET_H
#define HEAPPROF_INSTRUMENTATION_PASS_TARGET_TARGET_H

#include "instrumentation-pass/analysis/LLVM.h"
#include "instrumentation-pass/target/Cells.h"
#include "llvm/IR/IRBuilder.h"

namespace heapprof {

class OperationList;

/// How code finds out whether its thread is in a burst; see format/Sampling.h.
enum class BurstTest : uint8_t { None, Look, Tick };

class Target {
public:
  virtual ~Target() = default;

  /// Returns whether \p M has a target. If it has none, this reports an error
  /// that names \p Flag, except for GPU code, which is just left alone.
  static bool check(llvm::Module &M, llvm::StringRef Flag);

  /// Returns the target of a module that has passed the check.
  static const Target &of(const llvm::Module &M);
  static const Target &of(const llvm::Instruction *I) {
    return of(*I->getModule());
  }
  static const Target &of(const llvm::IRBuilderBase &Builder) {
    return of(*Builder.GetInsertBlock()->getModule());
  }

  /// Returns why \p F cannot be counted, or an empty string if it can.
  virtual llvm::StringRef whyUncountable(const llvm::Function &) const {
    return {};
  }

  /// Whether an update beside \p I could keep the program from making progress.
  virtual bool forbidsUpdate(const llvm::Instruction &) const { return false; }

  /// Adds what \p Call does to memory to \p List, if it calls an intrinsic of
  /// this processor. Masks and addresses are computed by new code beside it.
  virtual void describeIntrinsic(llvm::IntrinsicInst &Call,
                                 OperationList &List) const = 0;

  /// Returns the instruction before which an update costs least, for accesses
  /// in one block that end with \p Last. It is not later than \p Barrier, which
  /// may be null, and the update's \p Operands are computed by then.
  virtual llvm::Instruction *
  findUpdatePosition(llvm::Instruction *Last,
                     llvm::ArrayRef<llvm::Value *> Operands,
                     llvm::Instruction *Barrier) const = 0;

  /// Adds \p Count, an i64, to the counter of \p Address, as format/Shadow.h
  /// describes. A \p Bound below shadow::InlineLimit promises that the count is
  /// no larger. If the addition is \p Atomic, it must not lose that of another
  /// thread.
  virtual void emitCounterUpdate(llvm::Instruction *Before,
                                 llvm::Value *Address, llvm::Value *Count,
                                 uint64_t Bound, bool Atomic) const = 0;

  /// Passes a small update to the runtime if \p Test finds a burst. This may
  /// split the block.
  virtual void emitSampledUpdate(llvm::Instruction *Before,
                                 llvm::Value *Address, llvm::Value *Count,
                                 BurstTest Test) const = 0;
  /// The same for a bulk update, if it uses up the countdown of accesses.
  virtual void emitBulkUpdate(llvm::Instruction *Before, llvm::Value *Address,
                              llvm::Value *Count) const = 0;

  /// Ticks \p Count times, without a test.
  virtual void emitTicks(llvm::Instruction *Before, unsigned Count) const = 0;

  /// Returns an i1 that is true in a burst. \p Test is not None.
  virtual llvm::Value *emitBurstTest(llvm::Instruction *Before,
                                     BurstTest Test) const = 0;

  /// Adds \p Added to the cells near \p Base, as format/Detail.h describes, and
  /// writes no other cells. \p Entry is the plane's table entry for \p Base.
  virtual void emitCellUpdate(llvm::IRBuilderBase &Builder, detail::Plane Which,
                              llvm::Value *Entry, llvm::Value *Base,
                              const Steps &Added) const = 0;

  /// Loads the entry of \p Region, an i64, from the running thread's table for
  /// a plane. No optimization moves the load past a call.
  virtual llvm::Value *emitTableLoad(llvm::IRBuilderBase &Builder,
                                     detail::Plane Which,
                                     llvm::Value *Region) const = 0;

  /// Keeps \p Call, a new call of a C function, from changing any state of the
  /// processor that the code around it needs and the compiler does not save.
  virtual void preserveStateAround(llvm::CallInst &) const {}

  /// Returns a pointer to the hint word of format/Hints.h, for one use. That
  /// must reach the word of the thread that runs it, since a fiber may come
  /// back from a call on another thread.
  virtual llvm::Value *
  emitHintWordAddress(llvm::IRBuilderBase &Builder) const = 0;
};

const Target &x86Target();
const Target &aarch64Target();

/// Whether the code of \p M may end up in a shared library.
bool isForLibrary(const llvm::Module &M);

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_TARGET_TARGET_H
