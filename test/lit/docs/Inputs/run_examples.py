"""usage: run_examples.py PAGE...

Runs the commands of the pages' `console` blocks in one shell, starting in the
current folder, and checks what each prints against the page.

A command follows "$ ", and goes on while its lines end in a backslash. It must
succeed, unless the next command is `echo $?`. Output must match word for word,
apart from the figures in VARYING. A line of "..." stands for any output.
"""

import re
import subprocess
import sys
from dataclasses import dataclass

VARYING = [
    (r"\b[\d.,]+ (ns|us|ms|s)\b", "TIME"),
    (r"[<>]?[\d.]+% of the run", "SHARE of the run"),
    (r"\bpid \d+ on [^\s)]+", "pid PID on HOST"),
    (r"longevity by bytes(, \S+% \w+)+", "longevity by bytes, SHARES"),
    (r"wrote .*?/heapprof\.(\w+)\.\S+\.heapraw", r"wrote heapprof.\1.HOST.PID.heapraw"),
]
END = "end of the command, with status "


@dataclass
class Example:
    place: str
    command: str
    shown: str = ""


def read_examples(page):
    examples = []
    in_block = False
    with open(page, encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            if line.startswith("```"):
                in_block = line.strip() == "```console"
            elif not in_block:
                continue
            elif line.startswith("$ "):
                examples.append(Example(f"{page}:{number}", line[2:]))
            elif examples[-1].command.endswith("\\\n"):
                examples[-1].command += line
            else:
                examples[-1].shown += line
    return examples


def run(examples):
    """Returns the output and the exit status of each command that ran."""
    # The marker leaves $? as it was, for the page's next command.
    marker = f'Status=$?; echo "{END}$Status"; (exit $Status)\n'
    script = "".join(example.command + marker for example in examples)
    output = subprocess.run(
        ["bash", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout
    return re.findall(rf"(.*?){END}(\d+)\n", output, re.DOTALL)


def normalize(text):
    """Ignores line breaks too, since they move with the width of a time."""
    text = " ".join(text.split())
    for pattern, mask in VARYING:
        text = re.sub(pattern, mask, text)
    return "".join(word + " " for word in text.split())


def matches(shown, output):
    parts = re.split(r"^ *\.\.\.$", shown, flags=re.MULTILINE)
    pattern = r"(?:\S+ )*".join(re.escape(normalize(part)) for part in parts)
    return re.fullmatch(pattern, normalize(output))


def main(pages):
    examples = [example for page in pages for example in read_examples(page)]
    results = run(examples)
    if not examples or len(results) != len(examples):
        sys.exit(f"{len(results)} of {len(examples)} commands ran")

    failed = False
    next_commands = [example.command for example in examples[1:]] + [""]
    for example, (output, status), following in zip(examples, results, next_commands):
        may_fail = following == "echo $?\n"
        if matches(example.shown, output) and (status == "0" or may_fail):
            continue
        failed = True
        print(f"{example.place}: $ {example.command}The page shows:\n{example.shown}")
        print(f"It exited with {status}, and printed:\n{output}")
    sys.exit(failed)


main(sys.argv[1:])
