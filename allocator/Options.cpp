//===- Options.cpp - The HEAPPROF_HINTS variable --------------------------===//

#include "allocator/Options.h"

#include "allocator/slabs/Support.h"

#include <atomic>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace heapprof::alloc {

static constinit std::atomic<Mode> Chosen = Mode::Unknown;

static std::optional<Mode> parse(std::string_view Value) {
  if (Value.empty() || Value == "on")
    return Mode::On;
  if (Value == "off")
    return Mode::Off;
  if (Value == "stats")
    return Mode::Stats;
  return std::nullopt;
}

/// Runs at load time, unless an allocation needed the mode before that.
[[gnu::constructor]] static void readEnvironment() {
  const char *Value = secure_getenv("HEAPPROF_HINTS");
  const std::optional<Mode> Parsed = parse(Value ? Value : "");
  Mode Expected = Mode::Unknown;
  if (Chosen.compare_exchange_strong(Expected, Parsed.value_or(Mode::On)) &&
      !Parsed)
    print("heapprof: warning: ignoring HEAPPROF_HINTS='%.100s': expected 'on', "
          "'off' or 'stats'\n",
          Value);
}

Mode mode() {
  // libc sets environ only after the program's .preinit_array has run.
  if (Chosen.load(std::memory_order_relaxed) == Mode::Unknown && environ)
    readEnvironment();
  return Chosen.load(std::memory_order_relaxed);
}

} // namespace heapprof::alloc
