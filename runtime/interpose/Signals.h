//===- Signals.h - Stands between signals and the program -------*- C++ -*-===//
//
// The program sees the actions that it set. The kernel is given others, to two
// ends:
//
// - A signal that would kill the process first writes its profile.
// - A signal that arrives within malloc or free is put off until that returns.
// So
//   a handler that exits, dumps or jumps away finds every figure whole.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_SIGNALS_H
#define HEAPPROF_RUNTIME_INTERPOSE_SIGNALS_H

namespace heapprof::rt {

/// Takes over the actions that the process started with.
void startSignals();
/// Gives the kernel the actions that the program set.
void stopSignals();

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_SIGNALS_H
