"""Configuration of the lit suite, which runs the tools of a build tree."""

import os
import platform
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]
source_dir = config.heapprof_source_dir
build_dir = config.heapprof_build_dir

config.name = "heapprof"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(source_dir, "test", "lit")
config.test_exec_root = os.path.join(build_dir, "test", "lit")

# Plain `clang`, `opt`, `FileCheck` and so on are those of the default LLVM.
folders = [os.path.join(build_dir, "bin"), config.toolchains[config.llvm_version]]

# With `-D llvm=N`, they and the driver are those of that version instead.
version = lit_config.params.get("llvm", config.llvm_version)
if version not in config.toolchains:
    lit_config.fatal(f"this build has no plugin for LLVM {version}")
commands = {}
if version != config.llvm_version:
    config.test_exec_root += f"-{version}"
    folders.insert(0, config.toolchains[version])
    commands = {name: f"{name}-{version}" for name in ("heap-clang", "heap-clang++")}

# With `-D target=TRIPLE`, the compilers build for that; see scripts/emulate.
target = lit_config.params.get("target")
libraries = Path(build_dir, "lib", "heapprof")
plugin = libraries / f"HeapProf-{version}.so"
if target:
    libraries /= target
    if not libraries.exists():
        lit_config.fatal(f"this build has no runtime for {target}")
    config.test_exec_root += f"-{target}"
    config.available_features.add("emulated")
    for name in ("clang", "clang++"):
        commands[name] = f"{config.toolchains[version]}/{name} --target={target}"
        commands[f"heap-{name}"] = f"heap-{name}-{version} --target={target}"
    commands |= {name: f"{target}-{name}" for name in ("gcc", "g++")}
    for name in ("QEMU_CPU", "QEMU_RESERVED_VA"):
        if name in os.environ:
            config.environment[name] = os.environ[name]
processor = (target or platform.machine()).split("-")[0]
is_arm = processor == "aarch64"
config.available_features.add(processor)
config.environment["PROCESSOR"] = processor

if commands:
    wrappers = Path(config.test_exec_root, "bin")
    wrappers.mkdir(parents=True, exist_ok=True)
    for name, command in commands.items():
        (wrappers / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (wrappers / name).chmod(0o755)
    folders.insert(0, str(wrappers))
config.environment["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])
config.environment["LLVM_VERSION"] = version
config.available_features.add(f"llvm-{version}")

# The allocator that hinted programs get by default.
config.libraries = str(libraries)
has_mimalloc = (libraries / "libheapprof_mimalloc.so").exists()
config.backend = "mimalloc" if has_mimalloc else "system"

fetched_cmake = Path(build_dir, "new-cmake", "usr", "bin", "cmake")

config.substitutions += [
    # Starts a test in an empty folder of its own, where its profiles land.
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
    # Prefixes a program that calls extendRun; see Inputs/extend_run.h.
    ("%mark-start", "START_MICROSECONDS=${EPOCHREALTIME/[.,]/}"),
    ("%check-profile", "%python %root/test/lit/check_profile.py"),
    ("%plugin", str(plugin)),
    # The runtimes of the target.
    ("%libraries", config.libraries),
    # Lets the compiler use all that the processor has.
    ("%native", "-march=armv9-a" if target else "-march=native"),
    ("%large-model", "-mcmodel=large" + (" -fno-pic -no-pie" if is_arm else "")),
    ("%processor", processor),
    ("%backend", config.backend),
    # At least 3.28; see scripts/test.
    ("%new-cmake", str(fetched_cmake) if fetched_cmake.exists() else "cmake"),
    ("%build", build_dir),
    ("%root", source_dir),
    ("%python", sys.executable),
]
