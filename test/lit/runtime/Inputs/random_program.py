"""Prints a random C++ program, annotated with the profile that it must give.

The program interprets a table of steps. Each allocation site is a case of one
switch, so it is one context with one compiled copy. With a second argument, that
many threads each run all the steps on objects of their own.
"""

import random
import sys
from collections import Counter

SLOTS, SITES, STEPS = 64, 24, 6000
ALLOCATORS = [
    ("c", "malloc(N)"),
    ("c", "calloc(1, N)"),
    ("c", "memalign(64, N)"),
    ("realloc", "realloc(P, N)"),
    ("new", "operator new(N)"),
    ("new", "operator new(N, std::nothrow)"),
]
FREE, DELETE, TOUCH, WALK, FILL, COPY = range(SITES, SITES + 6)

PROGRAM = """\
#include <cstdlib>
#include <cstring>
#include <heapprof/heapprof.h>
#include <malloc.h>
#include <new>
#include <pthread.h>

struct Step {{ int Operation, Slot; size_t N, Other; }};
static const Step Steps[] = {{{steps}}};
static thread_local char *volatile Slots[{slots}];

__attribute__((noinline)) static void run(const Step &S) {{
  char *P = Slots[S.Slot];
  const size_t N = S.N;
  switch (S.Operation) {{
{cases}
  case {first}: free(P); break;
  case {first} + 1: operator delete(P); break;
  case {first} + 2:
    for (size_t I = 0; I < N; ++I) ((volatile char *)P)[S.Other] = 1;
    break;
  case {first} + 3:
    for (size_t I = 0; I < N; I += S.Other) ((volatile char *)P)[I];
    break;
  case {first} + 4: memset(P, 1, N); break;
  case {first} + 5: memmove(P, Slots[S.Other], N); break;
  }}
}}

static pthread_barrier_t All;

static void *runAll(void *) {{
  pthread_barrier_wait(&All);
  for (const Step &S : Steps) run(S);
  pthread_barrier_wait(&All);
  return nullptr;
}}

// TOTALS: {totals}
int main() {{
  pthread_t Threads[{threads}];
  pthread_barrier_init(&All, nullptr, {threads});
  heapprof_reset();
  if ({threads} == 1) return runAll(nullptr) != nullptr;
  for (pthread_t &Each : Threads) pthread_create(&Each, nullptr, runAll, nullptr);
  for (pthread_t Each : Threads) pthread_join(Each, nullptr);
}}
"""


class Block:
    def __init__(self, site, size):
        self.site, self.size, self.accesses = site, size, 0
        self.live, self.temporary, self.overlaps = True, False, False


class Model:
    def __init__(self, rng):
        self.rng = rng
        self.slots = {}
        self.blocks = []
        self.steps = []
        self.peak, self.at_peak = 0, Counter()

    def end(self, slot):
        block = self.slots.pop(slot)
        block.live = False
        block.temporary = block is self.blocks[-1]

    def allocate(self, slot, site):
        size = self.rng.randint(1, self.rng.choice([8, 40, 140, 5000, 3 << 20]))
        block = Block(site, size)
        block.overlaps = any(b.site == site for b in self.slots.values())
        self.slots[slot] = block
        self.blocks.append(block)
        self.steps.append((site, slot, size, 0))
        live = Counter()
        for each in self.slots.values():
            live[each.site] += each.size
        if sum(live.values()) > self.peak:
            self.peak, self.at_peak = sum(live.values()), live

    def use(self, slot):
        rng, block = self.rng, self.slots[slot]
        operation = rng.choice([TOUCH, WALK, FILL, COPY])
        n, other = rng.randint(0, block.size), 0
        if operation == TOUCH:
            n, other = rng.choice([1, 9, 40000, 65536]), rng.randrange(block.size)
            block.accesses += n
        elif operation == WALK:
            other = rng.choice([1, 7, 4096])
            block.accesses += len(range(0, n, other))
        elif operation == FILL:
            block.accesses += (n + 7) // 8
        else:
            other = rng.choice(sorted(self.slots))
            n = min(n, self.slots[other].size)
            block.accesses += (n + 7) // 8
            self.slots[other].accesses += (n + 7) // 8
        self.steps.append((operation, slot, n, other))

    def step(self):
        slot = self.rng.randrange(self.rng.choice([2, SLOTS]))
        site = self.rng.randrange(SITES)
        if slot not in self.slots:
            if family(site) != "realloc":
                self.allocate(slot, site)
        elif self.rng.random() < 0.5:
            self.use(slot)
        else:
            is_new = family(self.slots[slot].site) == "new"
            self.end(slot)
            if family(site) == "realloc" and not is_new:
                self.allocate(slot, site)
            else:
                self.steps.append((DELETE if is_new else FREE, slot, 0, 0))

    def case(self, site, threads):
        blocks = [b for b in self.blocks if b.site == site]
        expected = {
            "allocations": len(blocks),
            "lifetime_overlaps": sum(b.overlaps for b in blocks),
            "temporary": sum(b.temporary for b in blocks),
            "leaked_objects": sum(b.live for b in blocks),
            "leaked_bytes": sum(b.size for b in blocks if b.live),
            "bytes_at_peak": self.at_peak[site],
        }
        for key in "size", "accesses":
            for name, fold in ("total", sum), ("min", min), ("max", max):
                expected[f"{key}.{name}"] = fold(getattr(b, key) for b in blocks)
        if threads > 1:
            del expected["lifetime_overlaps"], expected["bytes_at_peak"]
            for key in expected:
                expected[key] *= 1 if key.endswith((".min", ".max")) else threads
        claims = ", ".join(f"{key} == {value}" for key, value in expected.items())
        call = ALLOCATORS[site % len(ALLOCATORS)][1]
        return (
            f"  // EXPECT: {claims}\n"
            f"  case {site}: Slots[S.Slot] = (char *){call}; break;"
        )


def family(site):
    return ALLOCATORS[site % len(ALLOCATORS)][0]


def main():
    model = Model(random.Random(int(sys.argv[1])))
    while len(model.steps) < STEPS:
        model.step()
    threads = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    totals = f"peak_bytes == {model.peak}, allocations == {len(model.blocks)}"
    print(
        PROGRAM.format(
            steps=",".join("{%d,%d,%d,%d}" % step for step in model.steps),
            slots=SLOTS,
            cases="\n".join(model.case(site, threads) for site in range(SITES)),
            first=SITES,
            threads=threads,
            totals=totals if threads == 1 else f"peak_bytes >= {model.peak}",
        )
    )


if __name__ == "__main__":
    main()
