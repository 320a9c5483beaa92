//===- Target.h - What depends on the processor -----------------*- C++ -*-===//
//
// The passes decide what to count and where. These functions write the machine
// code for it, and know the processor's own intrinsics. A port defines all of
// them in a folder beside x86_64/, and the plugin is built with one such
// folder: that of the processor which the runtime is built for.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TARGET_TARGET_H
#define HEAPPROF_INSTRUMENTATION_PASS_TARGET_TARGET_H

#include "format/Detail.h"
#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/IR/IRBuilder.h"

#include <map>

namespace heapprof {

class OperationList;

/// What to add to the cells of some bytes, by their offset from a pointer.
using Steps = std::map<int64_t, detail::Cell>;

namespace target {

/// Returns whether \p M is compiled for this target. If it is not, this reports
/// an error that names \p Flag, except for GPU code, which is just left alone.
bool checkModule(llvm::Module &M, llvm::StringRef Flag);

/// Adds what \p Call does to memory to \p List, if it calls an intrinsic of
/// this processor. Masks and addresses are computed by new code just before it.
void describeIntrinsic(llvm::IntrinsicInst &Call, OperationList &List);

/// Returns the instruction before which an update costs least, for accesses in
/// one block that end with \p Last. It is not later than \p Barrier, which may
/// be null, and the update's \p Operands are computed by then.
llvm::Instruction *findUpdatePosition(llvm::Instruction *Last,
                                      llvm::ArrayRef<llvm::Value *> Operands,
                                      llvm::Instruction *Barrier);

/// Adds \p Count, an i64, to the counter of \p Address, as format/Shadow.h
/// describes. A \p Bound below shadow::InlineLimit promises that the count is
/// no larger. The addition must not lose that of a signal handler, nor, if it
/// is \p Atomic, that of another thread.
void emitCounterUpdate(llvm::Instruction *Before, llvm::Value *Address,
                       llvm::Value *Count, uint64_t Bound, bool Atomic);

/// How code finds out whether its thread is in a burst; see format/Sampling.h.
enum class BurstTest : uint8_t { None, Look, Tick };

/// Passes a small update to the runtime if \p Test finds a burst.
void emitSampledUpdate(llvm::Instruction *Before, llvm::Value *Address,
                       llvm::Value *Count, BurstTest Test);
/// The same for a bulk update, if it uses up the countdown of accesses.
void emitBulkUpdate(llvm::Instruction *Before, llvm::Value *Address,
                    llvm::Value *Count);

/// Ticks \p Count times, without a test.
void emitTicks(llvm::Instruction *Before, unsigned Count);

/// Returns an i1 that is true in a burst. \p Test is not None.
llvm::Value *emitBurstTest(llvm::Instruction *Before, BurstTest Test);

/// Adds \p Added to the cells near \p Base, as format/Detail.h describes, and
/// writes no other cells. \p Entry is the plane's table entry for \p Base.
void emitCellUpdate(llvm::IRBuilderBase &Builder, detail::Plane Which,
                    llvm::Value *Entry, llvm::Value *Base, const Steps &Added);

/// Loads the entry of \p Region, an i64, from the running thread's table for a
/// plane. No optimization moves the load past a call.
llvm::Value *emitTableLoad(llvm::IRBuilderBase &Builder, detail::Plane Which,
                           llvm::Value *Region);

/// Returns a pointer to the hint word of format/Hints.h. Each use of it must
/// reach the word of the thread that runs the use, since a fiber may come back
/// from a call on another thread.
llvm::Value *emitHintWordAddress(llvm::IRBuilderBase &Builder);

} // namespace target
} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_TARGET_TARGET_H
