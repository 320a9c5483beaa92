// The pool paces its releases by the clock, which this replaces.

#include <ctime>

// Time passes only when the test says so.
static volatile time_t Seconds = 1;
extern "C" int clock_gettime(clockid_t, timespec *Now) noexcept {
  *Now = {Seconds, 0};
  return 0;
}
