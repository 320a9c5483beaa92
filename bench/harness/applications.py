"""Other people's pointer-heavy programs, on which hints are judged."""

import re
import subprocess
from pathlib import Path

from . import inputs
from .program import PROGRAMS, Program, write_if_changed
from .sources import configure, debian_source


def gawk(folder: Path) -> Program:
    source = debian_source("gawk")
    features = ["nls", "extensions", "mpfr", "pma"]
    options = [f"--disable-{feature}" for feature in features]
    configure(source, *options, "--without-readline", "--without-libsigsegv")
    support = ["dfa", "getopt", "getopt1", "localeinfo", "random", "regex"]
    script = ["-b", "-f", str(PROGRAMS / "visits.awk")]
    training = write_if_changed(
        folder / "training.log", inputs.access_log(1, requests=50000, visitors=5000)
    )
    measured = write_if_changed(
        folder / "measured.log", inputs.access_log(2, requests=200000, visitors=40000)
    )
    return Program(
        sources=[
            *sorted(source.glob("*.c")),
            *(source / f"support/{unit}.c" for unit in support),
            source / "support/malloc/dynarray_resize.c",
        ],
        training_arguments=[*script, training],
        arguments=lambda scale: [*script, *[measured] * scale],
        flags=[
            *("-w", "-DNDEBUG", "-DGAWK", "-DHAVE_CONFIG_H", '-DSHLIBEXT="so"'),
            *(f'-D{name}="."' for name in ("DEFPATH", "DEFLIBPATH", "LOCALEDIR")),
            *(f"-I{source}", f"-I{source}/support"),
        ],
        libraries=["-lm"],
    )


def xmllint(folder: Path) -> Program:
    source = debian_source("libxml2")
    configure(
        source,
        *(f"--with-{name}" for name in ("minimum", "tree", "xpath", "output")),
        *(f"--without-{name}" for name in ("python", "lzma", "zlib")),
    )
    makefile = (source / "Makefile.am").read_text()
    library = makefile.split("libxml2_la_SOURCES =")[1].split("\n\n")[0]
    units = [*re.findall(r"\w+\.c", library), "xmllint.c"]
    training = write_if_changed(
        folder / "training.xml", inputs.bibliography(1, articles=6000, most_authors=8)
    )
    measured = write_if_changed(
        folder / "measured.xml", inputs.bibliography(2, articles=30000, most_authors=4)
    )

    def query(*figures: str) -> list[str]:
        return ["--xpath", "concat({})".format(", ' ', ".join(figures))]

    by_author = query(
        "count(//author[starts-with(., 'ka')])",
        "count(//article[count(author) > 3]/title)",
        "sum(//article[@year < 1990]/pages)",
    )
    by_year = query(
        *(f"sum(//article[@year = {year}]/pages)" for year in range(2015, 2021)),
        "count(//article[contains(title, 'mi')]/author)",
    )
    return Program(
        sources=[source / unit for unit in units],
        training_arguments=[*by_author, training],
        arguments=lambda scale: [*by_year, *[measured] * scale],
        flags=["-w", "-DHAVE_CONFIG_H", f"-I{source}", f"-I{source}/include"],
        libraries=["-lm"],
    )


def mujs(_: Path) -> Program:
    source = debian_source("mujs")
    script = str(PROGRAMS / "routes.js")
    return Program(
        sources=[source / "one.c", source / "main.c"],
        training_arguments=[script, "1", "4000", "5"],
        arguments=lambda scale: [script, "2", "15000", str(6 * scale)],
        flags=["-w"],
        libraries=["-lm"],
    )


def yaml_cpp(folder: Path) -> Program:
    """The library's own `parse` tool, which loads a document and prints it."""
    source = debian_source("yaml-cpp")
    # As one unit, the standard headers are compiled once.
    units = [*sorted(source.glob("src/*.cpp")), source / "util/parse.cpp"]
    whole = "".join(f'#include "{unit}"\n' for unit in units)
    training = write_if_changed(
        folder / "training.yaml", inputs.deployments(1, services=600, most_settings=12)
    )
    measured = write_if_changed(
        folder / "measured.yaml", inputs.deployments(2, services=5000, most_settings=6)
    )
    return Program(
        sources=[Path(write_if_changed(folder / "whole.cpp", whole))],
        training_arguments=[training],
        arguments=lambda _: [measured],
        flags=["-w", "-DNDEBUG", f"-I{source}/include"],
    )


def cppcheck(_: Path) -> Program:
    source = debian_source("cppcheck")
    parts = ["lib", "cli", *(f"externals/{name}" for name in ("simplecpp", "tinyxml2"))]
    lua = debian_source("lua5.4") / "src"
    check = ["--quiet", "--output-file=/dev/stdout", f"-DLLONG_MAX={2**63 - 1}"]
    measured = [lua / f"l{name}.c" for name in ("api", "gc", "parser", "table")]
    return Program(
        sources=sorted(unit for part in parts for unit in source.glob(f"{part}/*.cpp")),
        training_arguments=[*check, str(lua / "lcode.c")],
        arguments=lambda scale: [*check, *[str(unit) for unit in measured] * scale],
        flags=[
            *("-w", "-g0", "-DNDEBUG", "-pthread", f'-DFILESDIR="{source}"'),
            *(f"-I{source}/{part}" for part in [*parts, "externals/picojson"]),
        ],
        check_arguments=["--enable=style"],
    )


# In Xalan's style, these start a line only where a file defines a name of its own.
FILE_SCOPE_NAME = re.compile(
    r"^(?:static|const|typedef) [^=(;\n]*[\s*&](\w+)\s*[=(;[]"
    r"|^(?:struct|class) +(\w+)\s*[:{]"
    r"|^(\w+)\(",
    re.MULTILINE,
)


def unity_units(sources: list[Path], folder: Path) -> list[Path]:
    """Joins files that define no name in common, to compile their headers less."""
    groups: list[tuple[set[str], list[Path]]] = []
    for source in sources:
        text = source.read_text(encoding="latin-1")
        names = set(map("".join, FILE_SCOPE_NAME.findall(text)))
        group = next((each for each in groups if not each[0] & names), None)
        if group:
            group[0].update(names)
            group[1].append(source)
        else:
            groups.append((names, [source]))
    texts = ("".join(f'#include "{file}"\n' for file in files) for _, files in groups)
    return [
        Path(write_if_changed(folder / f"unity{index}.cpp", text))
        for index, text in enumerate(texts)
    ]


def xalan_headers(source: Path) -> Path:
    """Has CMake write the configuration and the messages, unless it has done so."""
    generated = source / "generated"
    if not (generated / "src/xalanc/PlatformSupport/LocalMsgIndex.hpp").exists():
        print("Configuring xalan", flush=True)
        options = [
            *("-GNinja", "-Dtranscoder=default", "-Dmessage-loader=inmemory"),
            *("-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_CXX_COMPILER=clang++-22"),
        ]
        for step in (
            ["cmake", "-B", generated.name, "-Ddoxygen=OFF", *options],
            ["cmake", "--build", generated.name, "--target", "locale"],
        ):
            subprocess.run(step, cwd=source, check=True, stdout=subprocess.DEVNULL)
    return generated / "src"


def xalan(folder: Path) -> Program:
    """The `Xalan` command, on the system's Xerces, whose code gets no hints."""
    # Some mirrors lack the archive of Debian's patches, and it builds without them.
    source = debian_source("xalan", patched=False)
    generated = xalan_headers(source)
    code = source / "src/xalanc"
    listed = re.findall(r"\w+/\w+\.cpp", (code / "CMakeLists.txt").read_text())
    unused = ("Deprecated/", "Harness/", "ICUBridge/", "XPathCAPI/")
    units = [code / unit for unit in listed if not unit.startswith(unused)]
    # This one defines a function that a header defines too.
    apart = code / "XalanDOM/XalanDOMString.cpp"
    training = write_if_changed(
        folder / "training.xml", inputs.bibliography(3, articles=4000, most_authors=8)
    )
    measured = write_if_changed(
        folder / "measured.xml", inputs.bibliography(4, articles=30000, most_authors=4)
    )
    return Program(
        sources=[
            *unity_units([unit for unit in units if unit != apart], folder),
            apart,
            code / "Utils/XalanMsgLib/XalanMsgLib.cpp",
        ],
        training_arguments=[training, str(PROGRAMS / "years.xsl")],
        arguments=lambda _: [measured, str(PROGRAMS / "authors.xsl")],
        flags=[
            *("-w", "-g0", "-std=gnu++14", "-DNDEBUG", "-DXALAN_INMEM_MSG_LOADER"),
            # A template that is never used names members that do not exist.
            "-fdelayed-template-parsing",
            *(f"-I{source}/src", f"-I{generated}"),
            f"-I{generated}/xalanc/PlatformSupport",
            f"-I{generated}/xalanc/NLS/include",
        ],
        libraries=["-lxerces-c"],
    )


def redis(folder: Path) -> Program:
    """The server as `make MALLOC=libc` builds it."""
    source = debian_source("redis")

    def units(part: str, *variables: str) -> list[Path]:
        makefile = (source / part / "Makefile").read_text().replace("\\\n", " ")
        lists = re.findall(rf"(?m)^(?:{'|'.join(variables)})=(.*)", makefile)
        names = " ".join(lists).split()
        return [(source / part / name).with_suffix(".c") for name in names]

    release = ("GIT_SHA1", "GIT_DIRTY", "BUILD_ID")
    write_if_changed(
        folder / "release.h", "".join(f'#define REDIS_{name} "0"\n' for name in release)
    )
    dependencies = ("hiredis", "lua/src", "hdr_histogram")
    return Program(
        sources=[
            *units("src", "REDIS_SERVER_OBJ"),
            *units("deps/hiredis", "OBJ"),
            *units("deps/lua/src", "CORE_O", "LIB_O"),
            source / "deps/hdr_histogram/hdr_histogram.c",
        ],
        training_arguments=["1", "120000", "25"],
        arguments=lambda scale: ["2", str(300000 * scale), "15"],
        flags=[
            *("-w", "-std=gnu11", "-pthread", "-DREDIS_STATIC=", f"-I{folder}"),
            *("-DENABLE_CJSON_GLOBAL", "-DLUA_USE_MKSTEMP"),
            '-DHDR_MALLOC_INCLUDE="hdr_redis_malloc.h"',
            *(f"-I{source}/deps/{name}" for name in dependencies),
        ],
        libraries=["-lm", "-ldl"],
        client=Program([PROGRAMS / "redis-client.cpp"], training_arguments=[]),
    )
