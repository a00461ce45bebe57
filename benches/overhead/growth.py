"""The same work on an input and on one ten times as large."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, partial

import homes
from bench import CONTRACT_ID, RECEIPT_ID, REPLY, REPORT_LINES, TASK, Bench, Place
from corpus import ENGLISH, NEEDLE, prose
from figures import GIB, KIB, MIB, Budget, Growth, Row, duration
from peers import measuring, memory
from timing import Job, Word


def grown(bench: Bench, work: str, inputs: str, usual: int, job: Callable[[int], Job]) -> Growth:
    return Growth(work, inputs, *bench.time(5, job(usual), job(usual * Growth.FACTOR)))


def verb(at: Place, *arguments: Word, expect: str) -> Job:
    return lambda meter: meter.run(*at(*arguments), expect=expect)


def files(bench: Bench) -> Iterator[Row]:
    def measure(kind: str) -> Callable[[int], Job]:
        return lambda length: measuring(bench, bench.corpus.text(kind, length))[0]

    def verify(length: int) -> Job:
        return measuring(bench, bench.corpus.text("ASCII prose", length))[1]

    def run(length: int) -> Job:
        at, text = bench.project(), bench.corpus.text("ASCII prose", length)
        command = "run", "--", "cat", text.path
        return lambda meter: meter.run(*at(*command), expect="passed=1", floods=True)

    yield grown(bench, "`measure`", "10 → 100 MiB of prose", 10 * MIB, measure("ASCII prose"))
    yield grown(bench, "`verify`", "10 → 100 MiB of prose", 10 * MIB, verify)
    yield grown(bench, "`measure`", "1 → 10 MiB of Markdown", MIB, measure("Markdown"))
    yield grown(bench, "`run`", "10 → 100 MiB of output", 10 * MIB, run)
    yield memory("`run`, 1 GiB of output", *bench.time(1, run(GIB)))


def trees(bench: Bench) -> Iterator[Row]:
    def fresh(files: int) -> Place:
        return bench.place(bench.corpus.tree(files))

    def afresh(*arguments: Word, expect: str) -> Callable[[int], Job]:
        def job(files: int) -> Job:
            at = fresh(files)
            bench.untimed.run(*at("key", "new"))
            return bench.afresh(at, verb(at, *arguments, expect=expect))

        return job

    def verify(files: int) -> Job:
        at = fresh(files)
        receipt = bench.untimed.run(*at("measure", "src"), expect=RECEIPT_ID)[0]
        return verb(at, "verify", receipt, expect="verified")

    @cache
    def worked(files: int) -> tuple[Place, str]:
        at = fresh(files)
        contract = bench.dispatch(at)
        at.do_the_work(edits=3)
        return at, contract

    def stop(files: int) -> Job:
        at, contract = worked(files)
        return bench.afresh(at, bench.stop(at, contract))

    def accept(files: int) -> Job:
        at, contract = worked(files)
        return bench.afresh(at, verb(at, "accept", contract, expect="accepted"))

    for work, job in {
        "`measure`": afresh("measure", "src", expect=RECEIPT_ID),
        "`verify`": verify,
        "`search`": afresh("search", NEEDLE, expect="files_matched=50"),
        "`run`": afresh("run", "--", "true", expect="passed=1"),
        "`dispatch`": afresh("dispatch", *TASK, expect=CONTRACT_ID),
        "`hook`": stop,
        "`accept`": accept,
    }.items():
        yield grown(bench, work, "5,000 → 50,000 files", 5000, job)


def overviews(bench: Bench, usual: int = 10_000) -> Iterator[Row]:
    def report(*flags: Word) -> Callable[[int], Job]:
        def job(contracts: int) -> Job:
            right = f"{contracts} tasks: {contracts // 10} rejected, {contracts * 9 // 10} accepted"
            return verb(homes.kept(bench, contracts), "report", *flags, expect=right)

        return job

    def log(contracts: int) -> Job:
        last = re.escape(homes.task(contracts - 1))
        return verb(homes.kept(bench, contracts), "log", expect=rf"accepted .*{last}\n\Z")

    for work, job in {
        "`report`": report(),
        "`report --by LABEL --html`": report("--by", "arm", "--html", bench.folder() / "page.html"),
        "`log`": log,
    }.items():
        row = grown(bench, work, f"{usual:,} → {usual * Growth.FACTOR:,} contracts", usual, job)
        yield row
        yield Budget(
            f"{work}, {usual:,} contracts", duration(row.usual.wall), "1 s", row.usual.wall < 1
        )


def stores(bench: Bench) -> Iterator[Row]:
    store = cache(partial(homes.copied, bench))

    def row(work: str, job: Callable[[int], Job]) -> Growth:
        return grown(bench, work, "1,000 → 10,000 contracts", 1000, job)

    def accept(contracts: int) -> Job:
        at = store(contracts)
        contract = bench.dispatch(at)
        at.do_the_work()
        # A change that is no output makes `accept` look for other contracts that own it.
        (at.root / "other.md").write_text(contract)
        return verb(at, "accept", contract, expect="accepted")

    yield row("`dispatch`", lambda n: verb(store(n), "dispatch", *TASK, expect=CONTRACT_ID))
    yield row("`accept`", accept)
    yield row("`measure`", lambda n: verb(store(n), "measure", ".", expect=RECEIPT_ID))


def messages(bench: Bench) -> Iterator[Row]:
    filler = prose(ENGLISH, KIB)

    def reply(length: int) -> Job:
        at = bench.project()
        receipt = bench.untimed.run(*at("measure", "report.md"), expect=RECEIPT_ID)[0]
        part = f"{filler}\n`report.md` has {REPORT_LINES} lines ({receipt}).\n\n"
        text = bench.file(part * (length // len(part)))
        return verb(at, "verify", "--reply", text, expect="verified")

    def lines(first: object, each: Callable[[int], object], last: object, length: int) -> str:
        entries = [first, *map(each, range(length // len(json.dumps(each(0))))), last]
        return "".join(json.dumps(entry) + "\n" for entry in entries)

    def worked() -> tuple[Place, str]:
        at = bench.project()
        contract = bench.dispatch(at)
        at.do_the_work()
        return at, contract

    def transcript(length: int) -> Job:
        at, contract = worked()
        chat = lines(
            {"id": "first", "type": "user", "content": f"Contract: {contract}"},
            lambda number: {"id": f"{number:08}", "type": "gemini", "content": filler},
            {"id": "last", "type": "gemini", "content": REPLY},
            length,
        )
        event = {"hook_event_name": "AfterAgent", "session_id": "bench", "cwd": str(at.root)}
        event["transcript_path"] = str(bench.file(chat))
        return bench.afresh(at, bench.hook(at, "gemini", event))

    def handback(length: int) -> Job:
        at, contract = worked()
        message = {"model": "m", "content": [{"type": "text", "text": filler}]}
        stream = lines(
            {"type": "system", "subtype": "init", "session_id": "bench", "model": "m"},
            lambda number: {"type": "assistant", "message": {"id": f"{number:08}", **message}},
            {"type": "result", "subtype": "success", "is_error": False, "result": REPLY},
            length,
        )
        arguments = "accept", contract, "--handback", bench.file(stream)
        return bench.afresh(at, verb(at, *arguments, expect="accepted"))

    yield grown(bench, "`verify --reply`", "16 → 160 KiB of reply", 16 * KIB, reply)
    yield grown(bench, "`verify --reply`", "1.6 → 16 MiB of reply", 16 * MIB // 10, reply)
    yield grown(bench, "`hook gemini`", "5 → 50 MiB of transcript", 5 * MIB, transcript)
    yield grown(bench, "`accept --handback`", "5 → 50 MiB of stream", 5 * MIB, handback)
