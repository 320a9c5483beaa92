"""Fetches other people's programs, as Debian source packages, into a cache."""

import getpass
import os
import re
import subprocess
import tempfile
from pathlib import Path


def cache_folder() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("WORKLOAD_CACHE") or caches / "heap-workloads").resolve()


def mirror_apt_sources(apt_config: Path, destination: Path) -> None:
    """Writes a source-package twin of each of the system's apt sources."""
    parts = apt_config / "sources.list.d"
    for path in [*apt_config.glob("sources.list"), *parts.glob("*.list")]:
        entries = re.findall(r"(?m)^\s*deb(\s.*)$", path.read_text())
        text = "".join(f"deb-src{entry}\n" for entry in entries)
        (destination / path.name).write_text(text)
    for path in parts.glob("*.sources"):
        text = re.sub(r"(?m)^Types:.*$", "Types: deb-src", path.read_text())
        (destination / path.name).write_text(text)


def download(package: str, folder: Path, *options: str) -> None:
    """Runs apt with a state of its own, which needs no root and changes nothing."""
    (folder / "parts").mkdir()
    (folder / "lists/partial").mkdir(parents=True)
    mirror_apt_sources(Path("/etc/apt"), folder / "parts")
    apt = [
        "apt-get",
        "-qq",
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::Etc::SourceParts={folder}/parts",
        f"-oDir::State::Lists={folder}/lists",
        "-oDir::Cache::pkgcache=",
        "-oDir::Cache::srcpkgcache=",
        f"-oAPT::Sandbox::User={getpass.getuser()}",
    ]
    # Third-party sources often have no source packages, which fails the update.
    subprocess.run([*apt, "update"], check=False)
    fetch = [*apt, "source", "--download-only", *options, package]
    subprocess.run(fetch, cwd=folder, check=True)


def unpack_patched(package: str, folder: Path) -> Path:
    download(package, folder)
    [control] = folder.glob("*.dsc")
    # apt has checked the files against the archive's signature.
    unpack = ["dpkg-source", "-q", "--no-check", "-x", control.name, "source"]
    subprocess.run(unpack, cwd=folder, check=True)
    return folder / "source"


def unpack_upstream(package: str, folder: Path) -> Path:
    download(package, folder, "--tar-only")
    [archive] = folder.glob("*.orig.tar.*")
    (folder / "source").mkdir()
    unpack = ["tar", "-xf", archive.name, "-C", "source", "--strip-components=1"]
    subprocess.run([*unpack, "--no-same-owner"], cwd=folder, check=True)
    return folder / "source"


def debian_source(package: str, patched: bool = True) -> Path:
    """The folder with the package's source, with or without Debian's patches."""
    source = cache_folder() / package
    if not source.exists():
        print(f"Fetching the source of {package}", flush=True)
        source.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=source.parent) as scratch:
            unpack = unpack_patched if patched else unpack_upstream
            unpack(package, Path(scratch)).rename(source)
    return source


def configure(source: Path, *options: str) -> None:
    """Has an Autoconf package write its headers, unless it has done so."""
    if not (source / "config.h").exists():
        print(f"Configuring {source.name}", flush=True)
        command = ["./configure", "CC=gcc", "CFLAGS=-O0", *options]
        subprocess.run(command, cwd=source, check=True, stdout=subprocess.DEVNULL)
