"""Words facts as `metric=value`."""

from random import Random

from facts import Count, Fact, Hits, Quotation, Tests, Written


def reply(facts: list[Fact], rng: Random) -> str:
    marker, before_id = rng.choice(
        [("", "\nreceipt "), ("", " receipt="), ("- ", " "), ("* ", " receipt ")]
    )
    return "".join(
        f"{marker}{_line(fact)}{before_id + fact.receipt if fact.receipt else ''}\n"
        for fact in facts
    )


def _line(fact: Fact) -> str:
    match fact:
        case Count(path, values):
            return f"{path} " + " ".join(f"{metric}={n}" for metric, n in values.items())
        case Hits(pattern, scope, matches):
            return f"{scope} pattern={pattern} matches={matches}"
        case Quotation(source, text):
            return f'{source} "{text}" found=1'
        case Tests(run, failed):
            return f"tests_run={run} tests_failed={failed} passed={int(not failed)}"
        case Written(path, lines):
            return f"{path} lines={lines}"
