//===- AArch64Target.h - The target for AArch64 -----------------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TARGET_AARCH64_AARCH64TARGET_H
#define HEAPPROF_INSTRUMENTATION_PASS_TARGET_AARCH64_AARCH64TARGET_H

#include "instrumentation-pass/target/Target.h"

namespace heapprof {

class AArch64Target final : public Target {
public:
  llvm::StringRef whyUncountable(const llvm::Function &F) const override;
  void describeIntrinsic(llvm::IntrinsicInst &Call,
                         OperationList &List) const override;
  llvm::Instruction *
  findUpdatePosition(llvm::Instruction *Last,
                     llvm::ArrayRef<llvm::Value *> Operands,
                     llvm::Instruction *Barrier) const override;
  void emitCounterUpdate(llvm::Instruction *Before, llvm::Value *Address,
                         llvm::Value *Count, uint64_t Bound,
                         bool Atomic) const override;
  void emitSampledUpdate(llvm::Instruction *Before, llvm::Value *Address,
                         llvm::Value *Count, BurstTest Test) const override;
  void emitBulkUpdate(llvm::Instruction *Before, llvm::Value *Address,
                      llvm::Value *Count) const override;
  void emitTicks(llvm::Instruction *Before, unsigned Count) const override;
  llvm::Value *emitBurstTest(llvm::Instruction *Before,
                             BurstTest Test) const override;
  void emitCellUpdate(llvm::IRBuilderBase &Builder, detail::Plane Which,
                      llvm::Value *Entry, llvm::Value *Base,
                      const Steps &Added) const override;
  llvm::Value *emitTableLoad(llvm::IRBuilderBase &Builder, detail::Plane Which,
                             llvm::Value *Region) const override;
  void preserveStateAround(llvm::CallInst &Call) const override;
  llvm::Value *emitHintWordAddress(llvm::IRBuilderBase &Builder) const override;

private:
  /// \p Name is what follows `llvm.aarch64.sve.`, without any types.
  static void describeSVE(llvm::IntrinsicInst &Call, llvm::StringRef Name,
                          OperationList &List);
};

} // namespace heapprof

#endif // HEAPPROF_INSTRUMENTATION_PASS_TARGET_AARCH64_AARCH64TARGET_H
