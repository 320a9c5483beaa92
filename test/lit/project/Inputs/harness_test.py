"""Tests of the benchmark harness, on made-up samples and small shell scripts."""

import tempfile
import unittest
from pathlib import Path

from harness import BenchError
from harness.measure import CLOCKS, Sample, Subject, measure
from harness.overhead_report import report
from harness.program import Program
from harness.sources import mirror_apt_sources
from harness.tables import MEAN, ratios, seconds
from harness.variants import PLAIN, Variant
from harness.workloads import DEFAULT_WORKLOADS


def timed(**variants):
    return {
        name: [Sample(time, 1024, None, None) for time in times]
        for name, times in variants.items()
    }


class Reporting(unittest.TestCase):
    def test_ratios_pair_runs_of_the_same_round(self):
        samples = {
            "a": timed(plain=[1, 10, 2], heapprof=[2, 20, 50]),
            "b": timed(plain=[1, 1, 1], heapprof=[8, 8, 8]),
        }
        row = ratios(samples, seconds)["heapprof"]
        self.assertEqual((row["a"], row["b"]), (2, 8))
        self.assertAlmostEqual(row[MEAN], 4)

    def test_targets_are_judged(self):
        runs = timed(plain=[1], heapprof=[1.5], memprof=[3])
        text = report({name: runs for name in DEFAULT_WORKLOADS})
        self.assertIn("Target met, heapprof's time, json: 1.50x", text)
        self.assertIn("Target MISSED, heapprof's time, geometric mean: 1.50x", text)
        self.assertIn("Target met, lua: 1.50x < MemProf's 3.00x", text)

    def test_a_subset_does_not_decide_the_mean(self):
        self.assertNotIn("mean:", report({"lua": timed(plain=[1], heapprof=[1])}))


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Measuring(InFolder):
    def compare(self, plain, other, noise="", profile=""):
        subjects = {}
        for name, text, pattern in (("plain", plain, ""), ("other", other, profile)):
            script = self.folder / name
            script.write_text(f"#!/bin/sh\n{text}\n")
            script.chmod(0o755)
            subjects[name] = Subject(Variant(PLAIN, profile=pattern), script)
        program = Program([], [], noise=noise)
        return measure(program, subjects, rounds=2, scale=1, clock=CLOCKS["wall"])

    def test_variants_take_turns(self):
        log = self.folder / "log"
        samples = self.compare(f"printf p >>{log}", f"printf o >>{log}")
        self.assertEqual(log.read_text(), "po" + "po" + "op")
        self.assertEqual(len(samples["other"]), 2)

    def test_changed_output_fails(self):
        with self.assertRaisesRegex(BenchError, r"(?s)changed.*-1\n\+2"):
            self.compare("echo 1", "echo 2")

    def test_noise_is_ignored(self):
        samples = self.compare("echo 1 in 5s", "echo 1 in 7s", noise=r"\d+s")
        self.assertEqual(set(samples), {"plain", "other"})

    def test_changed_exit_status_fails(self):
        with self.assertRaisesRegex(BenchError, "exited with 3"):
            self.compare("true", "exit 3")

    def test_an_idle_profiler_fails(self):
        with self.assertRaisesRegex(BenchError, "wrote no profile"):
            self.compare("true", "true", profile="*.heapraw")


class Fetching(InFolder):
    def test_both_styles_of_apt_source_are_mirrored(self):
        parts, out = self.folder / "sources.list.d", self.folder / "out"
        parts.mkdir()
        out.mkdir()
        (self.folder / "sources.list").write_text("# deb off\ndeb file:/a b main\n")
        (parts / "new.sources").write_text("Types: deb\nSuites: b\n")
        mirror_apt_sources(self.folder, out)
        self.assertEqual(
            {path.name: path.read_text() for path in out.iterdir()},
            {
                "sources.list": "deb-src file:/a b main\n",
                "new.sources": "Types: deb-src\nSuites: b\n",
            },
        )


unittest.main()
