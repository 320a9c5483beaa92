// Lifetimes are classed by their share of the run. A fixed sleep would give the
// right shares only on a machine that is fast enough.

#include <stdlib.h>
#include <time.h>

// Sleeps Factor times as long as the program has run at most. The test must start
// it with %mark-start, without which this returns at once.
static inline int extendRun(int Factor) {
  const char *Start = getenv("START_MICROSECONDS");
  if (!Start)
    return 0;
  struct timespec Time;
  clock_gettime(CLOCK_REALTIME, &Time);
  const long Sleep = Factor * (Time.tv_sec * 1000000 + Time.tv_nsec / 1000 - atol(Start));
  Time.tv_sec = Sleep / 1000000;
  Time.tv_nsec = Sleep % 1000000 * 1000;
  return nanosleep(&Time, NULL);
}
