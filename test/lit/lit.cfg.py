"""Configuration of the lit suite, which runs the tools of a build tree."""

import os
import sys

import lit.formats

config = globals()["config"]
source_dir = config.heapprof_source_dir
build_dir = config.heapprof_build_dir

config.name = "heapprof"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(source_dir, "test", "lit")
config.test_exec_root = os.path.join(build_dir, "test", "lit")

# Plain `clang`, `opt`, `FileCheck` and so on are LLVM 22's own.
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)

config.substitutions += [
    # Starts a test in an empty folder of its own, where its profiles land.
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
    # Prefixes a program that calls extendRun; see Inputs/extend_run.h.
    ("%mark-start", "START_MICROSECONDS=${EPOCHREALTIME/[.,]/}"),
    ("%check-profile", "%python %root/test/lit/check_profile.py"),
    ("%plugin", os.path.join(build_dir, "lib", "heapprof", "HeapProf.so")),
    ("%build", build_dir),
    ("%root", source_dir),
    ("%python", sys.executable),
]
