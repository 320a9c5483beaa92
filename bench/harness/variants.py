"""The ways to build and run a workload. To add one, extend VARIANTS."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path


@dataclass(frozen=True)
class Build:
    """Flags for compiling and linking. Variants can share a build."""

    name: str
    flags: Sequence[str] = ()
    uses_heapprof: bool = False
    # A build whose profile is passed to -fheap-profile-use.
    trained_by: "Build | None" = None
    # Builds that differ only in these share their name and their objects.
    link_flags: Sequence[str] = ()


@dataclass(frozen=True)
class Variant:
    build: Build
    environment: Mapping[str, str] = field(default_factory=dict)
    launcher: Sequence[str] = ()
    # Matches what the launcher adds to the program's output.
    noise: str = ""
    # A pattern for the file that proves that the profiler was at work.
    profile: str = ""

    def under(self, prefix: Path, mimalloc: Path | None = None) -> "Variant":
        """Fills in where heapprof and a current mimalloc are."""
        words = [w.format(prefix=prefix, mimalloc=mimalloc) for w in self.launcher]
        return replace(self, launcher=words)


def preloading(library: str, *settings: str) -> Variant:
    """The plain build on another allocator."""
    return Variant(PLAIN, launcher=["env", f"LD_PRELOAD={library}", *settings])


PLAIN = Build("plain")
PROFILED = Build("heapprof", ["-fheap-profile"], uses_heapprof=True)
ATOMIC = Build(
    "atomic", ["-fheap-profile", "-fheap-profile-update=atomic"], uses_heapprof=True
)
SAMPLED = Build("sampled", ["-fheap-profile=sampled"], uses_heapprof=True)
DETAIL = Build("detail", ["-fheap-profile=detail"], uses_heapprof=True)
# Valgrind 3.19 cannot read later versions.
OLD_DWARF = Build("dwarf4", ["-gdwarf-4"])
HINTED = Build("hinted", uses_heapprof=True, trained_by=PROFILED)
MEMPROF = Build("memprof", ["-fmemory-profile", "-fno-omit-frame-pointer"])

RECORD = ["{prefix}/bin/profdata-heap", "record"]

VARIANTS = {
    "plain": Variant(PLAIN),
    "heapprof": Variant(PROFILED, profile="*.heapraw"),
    "heapprof-atomic": Variant(ATOMIC, profile="*.heapraw"),
    "sampled": Variant(SAMPLED, profile="*.heapraw"),
    "sampled-off": Variant(SAMPLED, environment={"HEAPPROF_OPTIONS": "enabled=0"}),
    "record": Variant(PLAIN, launcher=[*RECORD, "--"], profile="*.heapraw"),
    "record-sampled": Variant(
        PLAIN,
        launcher=[*RECORD, f"--sample-bytes={512 * 1024}", "--"],
        profile="*.heapraw",
    ),
    "detail": Variant(DETAIL, profile="*.heapraw"),
    "dhat": Variant(
        OLD_DWARF, launcher=["valgrind", "-q", "--tool=dhat"], profile="dhat.out.*"
    ),
    "memprof": Variant(MEMPROF, profile="memprof.profraw.*"),
    "memprof-complete": Variant(
        MEMPROF,
        environment={"MEMPROF_OPTIONS": "fast_unwind_on_malloc=0"},
        profile="memprof.profraw.*",
    ),
    "heaptrack": Variant(
        PLAIN,
        # Where there is a display, heaptrack ends by opening its viewer.
        environment={"DISPLAY": "", "WAYLAND_DISPLAY": ""},
        launcher=["heaptrack"],
        noise=r"(?s)\A.*?this might take some time\.\.\.\n|Heaptrack finished!.*",
        profile="heaptrack.*",
    ),
    "hinted": Variant(HINTED),
    "hinted-by-samples": Variant(
        replace(HINTED, name="hinted-by-samples", trained_by=SAMPLED)
    ),
    "hints-off": Variant(HINTED, environment={"HEAPPROF_HINTS": "off"}),
    "hinted-align8": Variant(replace(HINTED, link_flags=["-fheap-profile-align=8"])),
    "jemalloc": preloading("libjemalloc.so.2"),
    "mimalloc": preloading("libmimalloc.so.2"),
    "mimalloc-huge": preloading(
        "libmimalloc.so.2",
        # The option's name depends on the version.
        "MIMALLOC_LARGE_OS_PAGES=1",
        "MIMALLOC_ALLOW_LARGE_OS_PAGES=1",
    ),
    "mimalloc-current": preloading("{mimalloc}"),
}

# Always measured: every figure is a ratio to it.
BASELINE = "plain"
DEFAULT_VARIANTS = ["heapprof", "memprof", "heaptrack"]
# The baseline runs on glibc's allocator.
STOCK_ALLOCATORS = [BASELINE, "jemalloc", "mimalloc"]
HINT_VARIANTS = [
    *STOCK_ALLOCATORS,
    *("mimalloc-huge", "mimalloc-current"),
    *("hints-off", "hinted", "hinted-align8"),
]
