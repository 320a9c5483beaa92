//===- Streams.h - The input and output of the program ----------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_STREAMS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_STREAMS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <sys/types.h>
#include <unistd.h>
#include <utility>

namespace heapprof::trial {

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int Number = -1) : Number(Number) {}
  Descriptor(Descriptor &&Other) noexcept
      : Number(std::exchange(Other.Number, -1)) {}
  Descriptor &operator=(Descriptor &&Other) noexcept {
    std::swap(Number, Other.Number);
    return *this;
  }
  ~Descriptor() {
    if (Number >= 0)
      close(Number);
  }

  int get() const { return Number; }

private:
  int Number;
};

/// Gives every run the same standard input, and keeps the program's output out
/// of ours. None of its descriptors is a standard one or survives an exec.
class Streams {
public:
  /// Reads our standard input to its end if it can be read only once. A
  /// terminal counts as empty.
  static llvm::Expected<Streams> create();

  /// Rewinds the input and empties the log, for the next run.
  llvm::Error reset();

  int input() const { return Input.get(); }
  int discard() const { return Null.get(); }
  int log() const { return Log.get(); }

  /// What was written to log() since the last reset().
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readLog() const;

private:
  Descriptor Input;
  Descriptor Null;
  Descriptor Log;
  /// This is negative if the input is a device that has no position.
  off_t InputStart = 0;
};

} // namespace heapprof::trial

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TRIAL_STREAMS_H
