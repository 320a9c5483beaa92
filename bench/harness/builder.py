"""Builds the workloads through Ninja, which knows what is up to date."""

import shlex
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from .program import Program, command_line
from .variants import PLAIN, Build

COMMON_FLAGS = ["-O2", "-g"]

RULES = """\
rule run
  command = $line
  description = $out
rule compile
  command = $line -MD -MF $out.d
  description = $out
  depfile = $out.d
  deps = gcc
"""


def quote(words: Iterable[str | Path]) -> str:
    return shlex.join(str(word) for word in words)


def ninja_paths(paths: Iterable[Path]) -> str:
    return " ".join(
        str(path).replace("$", "$$").replace(" ", "$ ").replace(":", "$:")
        for path in paths
    )


class Builder:
    """Collects programs to build under `folder`, with heapprof from `prefix`."""

    def __init__(self, folder: Path, prefix: Path, jobs: int | None = None) -> None:
        self.folder = folder
        self.prefix = prefix
        self.jobs = jobs
        self.steps: dict[Path, str] = {}

    def add(self, name: str, program: Program, build: Build) -> Path:
        """Returns where the executable will be."""
        folder = self.folder / name / build.name
        compiler = self.compiler(program, build)
        command = [compiler, *COMMON_FLAGS, *program.flags, *build.flags]
        compile_inputs: list[Path] = []
        link_inputs: list[Path] = []
        if build.uses_heapprof:
            libraries = self.prefix / "lib/heapprof"
            compile_inputs = [Path(compiler), libraries / "HeapProf.so"]
            # Relinking a profiled build trains it again, and so recompiles the
            # hinted one. It must not depend on the allocator's libraries.
            linked = "*" if build.trained_by else "*heapprof_rt*"
            link_inputs = sorted(libraries.glob(linked))
        if build.trained_by:
            profile = self.add_training(name, program, build.trained_by)
            command.append(f"-fheap-profile-use={profile}")
            compile_inputs.append(profile)

        objects = []
        for index, source in enumerate(program.sources):
            objects.append(folder / f"{index}-{source.stem}.o")
            line = quote([*command, "-c", source, "-o", objects[-1]])
            self.add_step("compile", objects[-1], [source, *compile_inputs], line)

        executable = folder / "".join([name, *build.link_flags])
        command += build.link_flags
        line = quote([*command, *objects, *program.libraries, "-o", executable])
        self.add_step("run", executable, objects + link_inputs, line)
        return executable

    def add_client(self, name: str, program: Program) -> Path | None:
        """Returns where the program's client will be, if it has one."""
        if not program.client:
            return None
        return self.add(f"{name}-client", program.client, PLAIN)

    def run(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "build.ninja").write_text(RULES + "".join(self.steps.values()))
        jobs = [f"-j{self.jobs}"] if self.jobs else []
        subprocess.run(["ninja", *jobs], cwd=self.folder, check=True)

    def compiler(self, program: Program, build: Build) -> str:
        name = "clang++" if program.is_cxx else "clang"
        return f"{self.prefix}/bin/heap-{name}" if build.uses_heapprof else f"{name}-22"

    def add_training(self, name: str, program: Program, build: Build) -> Path:
        """Returns where the merged profile of one run will be."""
        executable = self.add(name, program, build)
        tool = self.prefix / "bin/profdata-heap"
        raw = executable.with_name("training")
        profile = executable.with_name("training.heapdata")
        client = self.add_client(name, program)
        training = command_line([str(executable)], program.training_arguments, client)
        commands = [
            quote(["rm", "-rf", raw]),
            quote(["mkdir", raw]),
            quote(["cd", raw]),
            f"{{ {quote(training)} >/dev/null;"
            f" test $? = {program.exit_status}; }}",
            quote([tool, "merge", "-o", profile, raw]),
        ]
        files = filter(Path.is_absolute, map(Path, training))
        self.add_step("run", profile, [tool, *files], " && ".join(commands))
        return profile

    def add_step(
        self, rule: str, output: Path, inputs: Sequence[Path], line: str
    ) -> None:
        self.steps[output] = (
            f"build {ninja_paths([output])}: {rule} {ninja_paths(inputs)}\n"
            f"  line = {line.replace('$', '$$')}\n"
        )
