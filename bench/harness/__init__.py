"""Builds workloads in several variants, and compares their time and memory."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class BenchError(Exception):
    """A failure that makes the figures worthless."""
