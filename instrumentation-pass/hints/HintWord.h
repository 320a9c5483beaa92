//===- HintWord.h - Code that reads and sets the hint -----------*- C++ -*-===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_HINTWORD_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_HINTWORD_H

#include "instrumentation-pass/hints/Automaton.h"
#include "llvm/IR/IRBuilder.h"

namespace heapprof::hints {

/// Emits accesses to the thread-local word of format/Hints.h.
class HintWord {
public:
  /// With \p Define, the module carries the word instead of a library.
  HintWord(llvm::Module &M, bool Define) : M(M), Define(Define) {}

  llvm::Value *load(llvm::IRBuilder<> &B);
  void store(llvm::IRBuilder<> &B, llvm::Value *Word);
  /// The state that \p Next gives after \p Current.
  llvm::Value *apply(llvm::IRBuilder<> &B, const Transition &Next,
                     llvm::Value *Current);

private:
  llvm::Value *address(llvm::IRBuilder<> &B);

  llvm::Module &M;
  bool Define;
};

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_HINTWORD_H
