//===- LLVM.h - Forward declarations of LLVM's classes ----------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_LLVM_H
#define HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_LLVM_H

namespace llvm {
class AllocaInst;
class BasicBlock;
class BlockFrequencyInfo;
class BranchInst;
class CallBase;
class DILocation;
class DIType;
class DominatorTree;
class Function;
class GEPOperator;
class IRBuilderBase;
class Instruction;
class IntrinsicInst;
class Loop;
class LoopInfo;
class MDNode;
class Module;
class ScalarEvolution;
class TargetLibraryInfo;
class VPIntrinsic;
class Value;
} // namespace llvm

#endif // HEAPPROF_INSTRUMENTATION_PASS_ANALYSIS_LLVM_H
