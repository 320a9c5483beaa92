//===- Caveats.h - Why figures are incomplete -------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_CAVEATS_H
#define HEAPPROF_RUNTIME_OUTPUT_CAVEATS_H

#include "runtime/support/Text.h"

#include <span>
#include <string_view>

namespace heapprof::rt {

/// See raw::Caveat.
struct Caveat {
  std::string_view Kind;
  std::string_view Message;
};

class Caveats {
public:
  /// Prints a warning, and puts it in each later profile of this process
  /// and of its forked children. A message that was given before is ignored.
  template <typename... Ts>
  [[gnu::cold]] static void warn(std::string_view Kind, const Ts &...Parts) {
    add(Kind, Message(Parts...));
  }

  static bool anyAreOfUntrackedBlocks();

  /// A process that a tool has attached to keeps its standard error to itself.
  static inline bool ArePrinted = true;

  /// Looks for more to warn of, if it is set.
  static inline void (*BeforeDump)() = nullptr;

  /// Those given so far, and those that follow from the state of the run. Not
  /// reentrant.
  static std::span<const Caveat> forDump(bool CensusIsExact);

private:
  using Message = Text<512>;

  static void add(std::string_view Kind, const Message &New);
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_CAVEATS_H
