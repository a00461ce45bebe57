"""Each job beside the tool that people would otherwise use, and the memory for one large file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bench import RECEIPT_ID, REPLY, REPORT_LINES, Bench, Place
from corpus import NEEDLE, Text, source_file
from figures import GIB, MIB, Budget, Comparison, Cost, Row, size
from timing import Job, Meter

OPENSSL = "`openssl dgst -sha256`"
MEMORY_LIMIT = 16 * MIB


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def memory(work: str, *costs: Cost) -> Budget:
    peak = max(cost.peak for cost in costs)
    return Budget(f"Peak memory: {work}", size(peak), size(MEMORY_LIMIT), peak <= MEMORY_LIMIT)


def measuring(bench: Bench, text: Text, *prefix: str) -> tuple[Job, Job]:
    """`measure` of a file, started through `prefix`, and `verify` of its receipt."""
    at = bench.place(text.path.parent)
    right = rf'(?s)({RECEIPT_ID}).*{text.sha256}.*"lines":\s*{text.lines}\b'
    receipt = bench.untimed.run(*at("measure", text.path, "--json"), expect=right)[1]
    claim = f"lines={text.lines}"
    return (
        lambda meter: meter.run(*prefix, *at("measure", text.path, "--json"), expect=right),
        lambda meter: meter.run(*at("verify", receipt, "--claim", claim), expect="^verified"),
    )


def hashing(text: Text) -> Job:
    return lambda meter: meter.run("openssl", "dgst", "-sha256", text.path, expect=text.sha256)


def large(bench: Bench) -> Iterator[Row]:
    for kind in ("ASCII prose", "mixed scripts"):
        text = bench.corpus.text(kind, GIB)
        measure, verify = measuring(bench, text)
        with_avx2 = measuring(bench, text, "env", "RECEIPT_NO_AVX512=1")[0]
        measured, avx2, verified, hashed = bench.time(5, measure, with_avx2, verify, hashing(text))
        yield Comparison(f"`measure`, 1 GiB, {kind}", OPENSSL, 0.9, measured, hashed)
        yield Comparison(f"`measure`, 1 GiB, {kind}, AVX2", OPENSSL, 0.95, avx2, hashed)
        yield Comparison(f"`verify`, 1 GiB, {kind}", OPENSSL, 1.3, verified, hashed)
        yield memory(f"`measure` or `verify`, 1 GiB, {kind}", measured, verified)
        with one_core():
            costs = bench.time(5, measure, hashing(text))
        yield Comparison(f"`measure`, 1 GiB, {kind}, one core", OPENSSL, 1.25, *costs)

    text = bench.corpus.text("ASCII prose", 100 * MIB)

    def coreutils(meter: Meter) -> None:
        meter.run("sha256sum", text.path, expect=text.sha256)
        meter.run("wc", "-lwmc", text.path, expect=rf"^\s*{text.lines} ")

    costs = bench.time(3, measuring(bench, text)[0], coreutils)
    yield Comparison("`measure`, 100 MiB, ASCII prose", "`sha256sum`, then `wc`", None, *costs)


def awkward(bench: Bench) -> Iterator[Row]:
    for kind in ("very short lines", "Latin-1", "UTF-16"):
        text = bench.corpus.text(kind, 256 * MIB)
        measured, verified, hashed = bench.time(3, *measuring(bench, text), hashing(text))
        yield Comparison(f"`measure`, 256 MiB, {kind}", OPENSSL, 6, measured, hashed)
        yield Comparison(f"`verify`, 256 MiB, {kind}", OPENSSL, 6, verified, hashed)
        yield memory(f"`measure` or `verify`, 256 MiB, {kind}", measured, verified)
    for kind in ("one line", "CSV", "CSV in one field", "JSON in one line"):
        costs = bench.time(1, *measuring(bench, bench.corpus.text(kind, 128 * MIB)))
        yield memory(f"`measure` or `verify`, 128 MiB, {kind}", *costs)


def small(bench: Bench) -> Iterator[Row]:
    at = bench.place(bench.corpus.tree(10_000))
    names = [source_file(number) for number in range(10_000)]
    lines = sum((at.root / name).read_bytes().count(b"\n") for name in names)
    costs = bench.time(
        21,
        lambda meter: meter.run(*at("measure", "src"), expect=rf"\blines={lines}\b"),
        lambda meter: meter.run("openssl", "dgst", "-sha256", *names, expect="file9999.txt"),
    )
    yield Comparison("`measure`, 10,000 small files", f"one {OPENSSL}", 0.9, *costs)


def startup(bench: Bench) -> Iterator[Row]:
    at = bench.project(on_tmpfs=True)
    secret, public, signature = (bench.folder(on_tmpfs=True) / name for name in "spx")
    bench.untimed.run("minisign", "-GW", "-s", secret, "-p", public)

    def round_trip(at: Place) -> Job:
        def job(meter: Meter) -> None:
            receipt = meter.run(*at("measure", "report.md"), expect=RECEIPT_ID)[0]
            claim = f"lines={REPORT_LINES}"
            meter.run(*at("verify", receipt, "--claim", claim), expect="^verified")

        return job

    def minisign(meter: Meter) -> None:
        meter.run("minisign", "-S", "-s", secret, "-x", signature, "-m", "report.md")
        meter.run("minisign", "-V", "-p", public, "-x", signature, "-m", "report.md")

    builds = round_trip(at), round_trip(replace(at, binary=bench.static_binary))
    plain, static, theirs = bench.time(301, *builds, minisign)
    work, peer = "`measure`, then `verify`, 30 KB", "`minisign` sign, then verify"
    yield Comparison(work, peer, 2, plain, theirs)
    yield Comparison(f"{work}, static build", peer, 1.3, static, theirs)


def search(bench: Bench) -> Iterator[Row]:
    at = bench.place(bench.corpus.tree(50_000))
    right = r"matches=500 files_matched=500 files_searched=50000"

    def by_hand(meter: Meter) -> None:
        meter.run("rg", "-uuu", "-c", NEEDLE, "src", expect=r"\A(.*:1\n){500}\Z")
        each = ("-exec", "openssl", "dgst", "-sha256", "{}", "+")
        meter.run("find", "src", "-type", "f", *each, expect="file49999.txt")

    costs = bench.time(
        7, lambda meter: meter.run(*at("search", NEEDLE, "src"), expect=right), by_hand
    )
    yield Comparison("`search`, 50,000 files", f"`rg -uuu -c`, then {OPENSSL}", 1, *costs)


def hook(bench: Bench) -> Iterator[Row]:
    at = bench.place(bench.corpus.tree(50_000))
    contract = bench.dispatch(at)
    at.do_the_work(edits=3)
    costs = bench.time(
        21,
        bench.afresh(at, bench.stop(at, contract)),
        lambda meter: meter.run("git", "status", expect=r"(\tmodified: .*\n){3}"),
    )
    yield Comparison("a stop hook, 50,000 files, 4 changed", "`git status`", 2, *costs)


def accept(bench: Bench) -> Iterator[Row]:
    at = bench.place(bench.corpus.tree(1000))
    contract, reply = bench.dispatch(at, "--check", "true"), bench.file(REPLY)
    at.do_the_work(edits=3)

    def ours(meter: Meter) -> None:
        meter.run(*at("accept", contract, "--reply", reply), expect="accepted")

    costs = bench.time(
        11,
        bench.afresh(at, ours),
        lambda meter: meter.run(bench.countercheck, "verify", expect=r"\bVERIFIED"),
    )
    yield Comparison("`accept`, 1,000 files, one check", "`countercheck verify`", 0.25, *costs)
