"""Tests of the benchmark harness, on made-up samples and small shell scripts."""

import tempfile
import unittest
from pathlib import Path

from harness import BenchError, hint_report
from harness.builder import Builder
from harness.intervals import Interval, combined, of_median
from harness.measure import CLOCKS, Sample, Subject, measure
from harness.overhead_report import report
from harness.program import Program
from harness.sources import mirror_apt_sources
from harness.tables import MEAN, ratios, resolves, seconds
from harness.variants import HINT_VARIANTS, PLAIN, VARIANTS, Variant
from harness.workloads import DEFAULT_WORKLOADS, REAL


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

    def test_many_stacks_are_judged_apart(self):
        samples = dict.fromkeys(DEFAULT_WORKLOADS, timed(plain=[1], heapprof=[1.2]))
        text = report({**samples, "recursive": timed(plain=[1], heapprof=[16])})
        self.assertIn("Target met, heapprof's time, geometric mean: 1.20x", text)
        self.assertIn("Target MISSED, heapprof's time, recursive: 16.00x", text)

    def test_each_ratio_has_its_interval(self):
        text = report({"lua": timed(plain=[2] * 7, heapprof=range(2, 9))})
        self.assertEqual(text.count("2.50x (1.00-4.00)"), 2)


class Intervals(unittest.TestCase):
    def test_ranks_are_those_of_the_sign_test(self):
        for count, ranks in ((6, (1, 6)), (10, (2, 9)), (20, (6, 15)), (100, (40, 61))):
            self.assertEqual(of_median(range(count, 0, -1)), Interval(*ranks))

    def test_five_rounds_give_none(self):
        self.assertIsNone(of_median([1] * 5))
        self.assertIsNone(combined([Interval(1, 2), None]))

    def test_errors_of_workloads_partly_cancel(self):
        low, high = combined([Interval(1, 16)] * 4)
        self.assertAlmostEqual(low, 2)
        self.assertAlmostEqual(high, 8)

    def test_the_noisiest_variant_decides(self):
        runs = timed(plain=[1] * 6, a=[2] * 6, b=[1.9, 2.1] * 3)
        self.assertFalse(resolves(runs, 0.05))
        self.assertTrue(resolves(runs, 0.06))


def hint_runs(**changed):
    """Each variant takes a second and 100 MiB, unless it is given other costs."""
    costs = {name: (1, 100, 100) for name in HINT_VARIANTS}
    costs.update({name.replace("_", "-"): cost for name, cost in changed.items()})
    return {
        name: [Sample(time, peak * 1024, steady * 1024, None)]
        for name, (time, peak, steady) in costs.items()
    }


class ReportingHints(unittest.TestCase):
    def verdicts(self, samples):
        lines = hint_report.report(samples, {}).splitlines()
        return [line.split(",")[0] for line in lines if line.startswith("Target")]

    def test_synthetic_programs_do_not_count(self):
        good = hint_runs(hinted=(0.8, 103, 70), hinted_align8=(1, 90, 70))
        samples = {**dict.fromkeys(REAL, good), "json": hint_runs(hinted=(9, 900, 900))}
        self.assertEqual(self.verdicts(samples), ["Target met"] * 7)

    def test_each_target_can_be_missed(self):
        samples = dict.fromkeys(REAL, hint_runs(hinted=(1.04, 104, 103)))
        self.assertEqual(self.verdicts(samples), ["Target MISSED"] * 7)

    def test_some_programs_decide_no_mean_and_miss_no_gain(self):
        self.assertEqual(self.verdicts({"redis": hint_runs()}), ["Target met"] * 3)

    def test_the_showcase_must_keep_its_gains(self):
        for cost, missed in (((0.35, 100, 34), 0), ((0.4, 100, 36), 2)):
            verdicts = self.verdicts({"interleaved": hint_runs(hinted=cost)})
            self.assertEqual(verdicts.count("Target MISSED"), missed)

    def test_any_variant_can_be_measured_alone(self):
        for variant in HINT_VARIANTS:
            runs = {name: hint_runs()[name] for name in ("plain", variant)}
            text = hint_report.report(dict.fromkeys([*REAL, "interleaved"], runs), {})
            self.assertIn("Time, real", text)
            self.assertNotIn("against mimalloc", text)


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

    def test_rounds_stop_when_they_are_enough(self):
        subjects = {"plain": Subject(Variant(PLAIN), Path("true"))}
        settings = (Program([], []), subjects, 9, 1, CLOCKS["wall"])
        runs = measure(*settings, enough=lambda runs: len(runs["plain"]) == 3)
        self.assertEqual(len(runs["plain"]), 3)

    def test_a_client_starts_the_server_under_its_launcher(self):
        client, log = self.folder / "client", self.folder / "log"
        client.write_text(f'#!/bin/sh\necho "$@" >{log}\n')
        client.chmod(0o755)
        subject = Subject(Variant(PLAIN, launcher=["env"]), Path("server"), client)
        measure(Program([], []), {"plain": subject}, 1, 3, CLOCKS["wall"])
        self.assertEqual(log.read_text(), "3 -- env server\n")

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


class Building(InFolder):
    def steps(self, *variants):
        builder = Builder(self.folder / "out", self.folder)
        for name in variants:
            builder.add("a", Program([Path("a.c")], []), VARIANTS[name].build)
        return builder.steps

    def test_another_alignment_only_links_again(self):
        before, after = self.steps("hinted"), self.steps("hinted", "hinted-align8")
        [link] = set(after.values()) - set(before.values())
        self.assertRegex(link, r"-fheap-profile-align=8 \S*/hinted/0-a.o")

    def test_only_the_hinted_link_depends_on_the_allocator(self):
        libraries = self.folder / "lib/heapprof"
        libraries.mkdir(parents=True)
        for library, expected in (
            ("libheapprof_mimalloc.so", ["hinted"]),
            ("libheapprof_rt.a", ["heapprof", "hinted"]),
        ):
            (libraries / library).touch()
            steps = self.steps("hinted").items()
            users = [path.parent.name for path, step in steps if library in step]
            self.assertEqual(users, expected)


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
