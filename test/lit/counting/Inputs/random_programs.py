"""Checks the counts of seeded random programs with rich control flow.

Each program is built with and without merged updates, and must give the same
figures. With volatile accesses, which the optimizer has to keep as they are,
these must also equal the totals that the program counts for itself. For
detail mode, it counts the reads and writes of each byte.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

SLOTS = 4
POINTERS = 3
FUNCTIONS = 8

PRELUDE = """
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

typedef QUALIFIER unsigned Cell;
Cell *slots[SLOTS];
unsigned long expected[SLOTS], uses[SLOTS][2][4 * (64 + SLOTS)];
void *(*volatile allocate)(size_t, size_t) = calloc; /* Hides the type. */
unsigned state = 1, sum;
long fuel;
jmp_buf escape;

static unsigned next(void) { return (state = state * 1664525 + 1013904223) >> 16; }

/* Slot N has a context of its own, with objects of 64 + N cells. */
__attribute__((noinline)) static void renew(unsigned n) {
  free((void *)slots[n]);
  switch (n) { ALLOCATIONS }
}

enum { READ = 1, WRITE = 2 };
__attribute__((noinline)) static void note(unsigned n, long at, long size, int how) {
  ++expected[n];
  while (size--)
    uses[n][0][at + size] += !!(how & READ), uses[n][1][at + size] += !!(how & WRITE);
}

#define SCALAR(type, name) typedef QUALIFIER unsigned type name \\
  __attribute__((aligned(1), may_alias))
SCALAR(char, U8); SCALAR(short, U16); SCALAR(int, U32); SCALAR(long, U64);

#define PLACE(v, i, T) ((T *)(p##v) + (i))
#define NOTE(v, i, T, how) \\
  note(slot##v, (char *)PLACE(v, i, T) - (char *)slots[slot##v], sizeof(T), how)
#define AT(v, i, T, how) (*(MODEL(NOTE(v, i, T, how)), PLACE(v, i, T)))
#define POINT(v, n) (slot##v = (n) % SLOTS, p##v = slots[slot##v] + 16)
#define REFRESH() (POINT(0, slot0), POINT(1, slot1), POINT(2, slot2))
"""

MAIN = """
int main(void) {
  for (unsigned n = 0; n < SLOTS; ++n)
    renew(n);
  for (turn = 0; turn < 400; ++turn) {
    fuel = 300;
    if (!setjmp(escape))
      functions[turn % FUNCTIONS](slots[0] + 16, 0);
  }
  for (unsigned n = 0; n < SLOTS; ++n)
    printf("%lu\\n", expected[n]);
  for (unsigned n = 0; n < SLOTS; ++n)
    for (unsigned at = 0; at < 4 * (64 + n); ++at)
      printf("%lu %lu\\n", uses[n][0][at], uses[n][1][at]);
}
"""


class Generator:
    """Writes functions that end, since every backward jump burns fuel."""

    def __init__(self, seed, types):
        self.types = types
        self.random = random.Random(seed)
        self.callees = 0
        self.has_barriers = False
        self.unplaced_labels = []

    def pointer(self):
        return self.random.randrange(POINTERS)

    def cell(self, index=None, how="READ", kind=None):
        index = index or self.random.choice(["0", "1", "-3", "7", "s % 16"])
        kind = kind or self.random.choice(self.types)
        return f"AT({self.pointer()}, {index}, {kind}, {how})"

    def burst(self):
        """Accesses that touch and overlap, and so can share additions."""
        return "".join(
            f"s += {self.cell(str(self.random.randrange(-2, 4)))};" for _ in range(8)
        )

    def condition(self):
        return self.random.choice(
            [
                "next() % 2",
                "next() % 5 == 0",
                "__builtin_expect(next() % 9 == 0, 0)",
                f"{self.cell()} % 2",
                f"next() % 2 && {self.cell()} % 3 && {self.cell()} % 2",
            ]
        )

    def simple(self, in_loop):
        v, w = self.pointer(), self.pointer()
        store = f"{self.cell(how='WRITE')} = s + 1;"
        choices = [f"s += {self.cell()};", store] * 5 + [
            f"POINT({v}, next());",
            f"if (next() % 2) p{v} = p{w}, slot{v} = slot{w};",
            f"if (p{v} < slots[slot{v}] + 24) ++p{v};",
            f"if ({self.condition()}) return s;",
            f"if ({self.condition()} && --fuel > 0) goto l{self.random.randrange(2)};",
            "if (next() % 3 == 0 && --fuel > 0) goto *labels[next() % 2];",
            f"for (unsigned i = next() % 20; i--;) s += {self.cell('i')};",
        ]
        if len(self.types) > 1:
            choices += [self.burst()]
        if in_loop:
            choices += [f"if ({self.condition()}) {j};" for j in ("break", "continue")]
        if self.callees:
            callee = self.random.randrange(self.callees)
            choices += [f"if (--fuel > 0) s += f{callee}(p{v}, slot{v}), REFRESH();"]
        if self.has_barriers:
            updated = self.cell(how="READ | WRITE", kind="Cell")
            choices += [
                f"renew(slot{v}), REFRESH();",
                f"if ({self.condition()}) renew(slot{v}), REFRESH();",
                "if (next() % 40 == 0) longjmp(escape, 1);",
                f"__atomic_fetch_add(&{updated}, 1, __ATOMIC_SEQ_CST);",
            ]
        return self.random.choice(choices)

    def statement(self, depth, in_loop):
        if self.unplaced_labels and self.random.random() < 0.05:
            return f"{self.unplaced_labels.pop()}:;"
        if depth == 0 or self.random.random() < 0.6:
            return self.simple(in_loop)

        def block(loop=in_loop):
            return self.block(depth - 1, loop)

        return self.random.choice(
            [
                lambda: f"if ({self.condition()}) {block()}",
                lambda: f"if ({self.condition()}) {block()} else {block()}",
                lambda: f"while (next() % 4 && --fuel > 0) {block(True)}",
                lambda: f"do {block(True)} while ({self.condition()} && --fuel > 0);",
                lambda: f"for (i{depth} = 0; i{depth} < 5; ++i{depth}) {block(True)}",
                lambda: f"switch (next() % 6) {{ case 0: case 3: {block()} break; "
                f"case 1: {block()} case 2: {block()} }}",
            ]
        )()

    def block(self, depth, in_loop):
        count = self.random.randint(1, 4)
        body = "\n".join(self.statement(depth, in_loop) for _ in range(count))
        return f"{{\n{body}\n}}"

    def function(self, number):
        self.callees = number
        self.has_barriers = number >= FUNCTIONS // 2
        self.unplaced_labels = ["l0", "l1"]
        body = "".join(self.block(3, False) for _ in range(3))
        labels = "".join(f"{label}:;" for label in self.unplaced_labels)
        table = "static void *const labels[] = {&&l0, &&l1};"
        return f"""
            __attribute__((noinline)) unsigned f{number}(Cell *p0, unsigned slot0) {{
              {table if "*labels" in body else ""}
              unsigned s = sum++, slot1, slot2, i1 = 0, i2 = 0, i3 = 0;
              Cell *p1, *p2;
              POINT(1, next()), POINT(2, next());
              {body} {labels}
              return s;
            }}"""

    def program(self):
        allocations = "\n".join(
            f"case {n}: slots[{n}] = allocate({64 + n}, sizeof(Cell)); break;"
            for n in range(SLOTS)
        )
        names = ", ".join(f"f{n}" for n in range(FUNCTIONS))
        return "\n".join(
            [
                f"enum {{ SLOTS = {SLOTS}, FUNCTIONS = {FUNCTIONS} }};",
                PRELUDE.replace("ALLOCATIONS", allocations),
                *(self.function(n) for n in range(FUNCTIONS)),
                f"unsigned (*functions[])(Cell *, unsigned) = {{{names}}};",
                "int turn;",
                MAIN,
            ]
        )


def profile(source, flags, options=""):
    """Returns what the program printed, and its figures by context."""
    subprocess.run(
        ["heap-clang", "-w", "-fheap-profile", "-fverify-intermediate-code"]
        + [*flags, source],
        check=True,
    )
    printed = subprocess.check_output(
        ["./a.out"], stderr=subprocess.DEVNULL, env={"HEAPPROF_OPTIONS": options}
    )
    (raw,) = Path().glob("*.heapraw")
    report = subprocess.check_output(["profdata-heap", "show", "--format=json", raw])
    raw.unlink()
    figures = {
        (c["size"]["max"] // 4 - 64, *(f["line"] for f in c["stack"])): (
            c["accesses"],
            c["detail"] and c["detail"]["offsets"],
        )
        for c in json.loads(report)["contexts"]
        if c["stack"][0]["function"] == "renew"
    }
    return [int(line) for line in printed.split()], figures


def modelled(figures, detail):
    """Lists the figures as the program prints them."""
    totals = [0] * SLOTS
    uses = [[0] * (2 * 4 * (64 + slot)) for slot in range(SLOTS)]
    for (slot, *_), (accesses, offsets) in figures.items():
        totals[slot] += accesses["total"]
        for row in offsets or []:
            for at in range(row["offset"], row["offset"] + row["size"]):
                uses[slot][2 * at] += row["reads"]
                uses[slot][2 * at + 1] += row["writes"]
    return totals + [count for each in uses for count in each if detail]


def check(seed, detail):
    source = Path(f"random{seed}.c")
    types = ["U8", "U16", "U32", "U64"] if detail else ["Cell"]
    source.write_text(Generator(seed, types).program(), encoding="utf-8")
    level = f"-O{seed % 4 if detail else 1 + seed % 3}"
    mode = "-fheap-profile=detail" if detail else "-fheap-profile"

    free = [level, "-DQUALIFIER=", "-DMODEL(x)=0"]
    _, merged = profile(source, [*free, mode])
    _, separate = profile(
        source, [*free, mode, "-mllvm", "-heapprof-merge-updates=false"]
    )
    if merged != separate or not any(f["total"] for f, _ in merged.values()):
        sys.exit(f"{source}: merged {merged}, but separate {separate}")
    if detail:
        _, plain = profile(source, free)
        if plain != {key: (accesses, None) for key, (accesses, _) in merged.items()}:
            sys.exit(f"{source}: detail {merged}, but plain {plain}")
    else:
        everything = "sample_bytes=0:sample_accesses=1"
        _, sampled = profile(source, [*free, "-fheap-profile=sampled"], everything)
        if sampled != merged:
            sys.exit(f"{source}: exact {merged}, but all samples {sampled}")

    printed, figures = profile(
        source, [level, mode, "-DQUALIFIER=volatile", "-DMODEL(x)=x"]
    )
    counted = modelled(figures, detail)
    expected = printed if detail else printed[:SLOTS]
    if counted != expected:
        sys.exit(f"{source}: counted {counted}, but the program made {expected}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--detail", action="store_true")
    args = parser.parse_args()
    for number in args.seeds:
        check(number, args.detail)
