//===- Child.h - A program that is started for a live view ------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_CHILD_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_CHILD_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <sys/types.h>

namespace heapprof::top {

class Child {
public:
  /// Starts the program as `record` would. With \p HidesTerminal, it reads
  /// nothing from the terminal, and what it writes there is held back.
  static llvm::Expected<Child> start(llvm::ArrayRef<std::string> Words,
                                     bool HidesTerminal);

  pid_t pid() const { return Pid; }

  /// Ends the program unless it has ended, and prints what was held back.
  /// Returns the status that a shell would give it, or 0 if the
  /// signal was needed.
  int finish();

private:
  /// Sends SIGTERM to the program and its descendants, and waits for them.
  void terminate();
  void printHeldBack();

  pid_t Pid = 0;
  /// A file without a name.
  int HeldBack = -1;
  off_t Printed = 0;
};

} // namespace heapprof::top

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_CHILD_H
