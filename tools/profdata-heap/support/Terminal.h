//===- Terminal.h - Colour, progress and messages ---------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_TERMINAL_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_TERMINAL_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <chrono>

namespace heapprof {

inline constexpr llvm::StringLiteral ToolName = "profdata-heap";

/// Whether \p OS is a terminal with colours, and NO_COLOR is not set.
bool wantsColor(const llvm::raw_ostream &OS);

void printWarning(llvm::StringRef Message);
void printError(llvm::StringRef Message);

/// A line on standard error, if that is a terminal and the work takes long. It
/// is erased at the end, and before any message.
class Progress {
public:
  Progress() = default;
  Progress(const Progress &) = delete;
  ~Progress();

  void update(llvm::StringRef Activity, size_t Done, size_t Total);

private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point Due = Clock::now() + std::chrono::milliseconds(500);
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_SUPPORT_TERMINAL_H
