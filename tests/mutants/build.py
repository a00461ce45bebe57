"""Copies the tree, puts every mutant in it, and builds until the compiler has no objection."""

import hashlib
import json
import subprocess
from typing import Any

from rewrite import Source, marks
from state import HERE, PROJECT, TREE, WORK, Form, Mutant, load, save

TARGETS = ["--workspace", "--test", "suite", "--example", "serve"]
OPTIMISED = [
    f"--config=profile.dev.package.{package}.{setting}"
    for package in ("receipt-record", "receipt-verify", "pulldown-cmark")
    for setting in ("opt-level=2", "debug-assertions=false", "overflow-checks=true")
]
SERVE = b"""fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    receipt_verify::serve::serve(arguments[1].as_ref(), arguments[2].as_ref())
}"""
KEEP_THE_WORLD = b"""
#[test]
#[ignore]
fn keep_the_world() {
    let (world, ids) = world();
    let kept = serde_json::json!({ "root": world.root, "home": world.home, "ids": ids });
    std::fs::write("/tmp/world.json", kept.to_string()).unwrap();
    std::mem::forget(world);
}"""
ADDED = {
    "crates/record/src/lib.rs": b"extern crate self as receipt_record; pub mod switch;",
    "crates/record/src/switch.rs": (HERE / "switch.rs").read_bytes(),
    "crates/verify/src/lib.rs": b"pub mod serve;",
    "crates/verify/src/serve.rs": (HERE / "serve.rs").read_bytes(),
    "crates/verify/examples/serve.rs": SERVE,
    "tests/replies.rs": KEEP_THE_WORLD,
}


def output(*command: str) -> str:
    return subprocess.check_output(command, cwd=PROJECT, text=True)


def write_tree(files: dict[str, bytes]) -> None:
    """Leaves alone what is unchanged, so that cargo does not build it again."""
    for path in TREE.rglob("*"):
        if path.is_file() and str(path.relative_to(TREE)) not in files:
            path.unlink()
    for name, content in files.items():
        path = TREE / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            if (PROJECT / name).exists():
                path.chmod((PROJECT / name).stat().st_mode)


def compile_tree(*targets: str) -> tuple[list[Any], dict[str, str]]:
    """Gives the compiler's errors, and each program that was built."""
    command = ["cargo", "build", "--locked", "--quiet", "--message-format=json", *OPTIMISED]
    command += ["--target-dir", str(WORK / "target"), *targets]
    ended = subprocess.run(command, check=False, cwd=TREE, capture_output=True, text=True)
    lines = [json.loads(line) for line in ended.stdout.splitlines()]
    errors = [n["message"] for n in lines if n.get("message", {}).get("level") == "error"]
    if ended.returncode and not errors:
        raise SystemExit(ended.stderr)
    return errors, {n["target"]["name"]: n["executable"] for n in lines if n.get("executable")}


def blame(errors: list[Any], files: dict[str, bytes]) -> dict[int, Form]:
    """The lesser form that each offending mutant is to take."""
    marked = {name: list(marks(code)) for name, code in files.items() if name.endswith(".rs")}
    blamed: dict[Form, set[int]] = {form: set() for form in Form}
    for error in errors:
        found = []
        for span in error["spans"]:
            is_primary = span["is_primary"]
            while span["expansion"]:
                span = span["expansion"]["span"]
            low, high = span["byte_start"], span["byte_end"]
            for start, end, form, number in marked.get(span["file_name"], []):
                is_site = form == Form.UNSWITCHED
                if start <= low and high <= end or is_site and low <= start and end <= high:
                    found.append((is_site, not is_primary, end - start, form, number))
        if found:
            *_, form, number = min(found)
            blamed[form].add(number)
    # An error in one mutant may cause others around it, so a site is given up last.
    forms = dict.fromkeys(blamed[Form.REACHED], Form.REACHED)
    forms |= dict.fromkeys(blamed[Form.UNVIABLE], Form.UNVIABLE)
    return forms or dict.fromkeys(blamed[Form.UNSWITCHED], Form.UNSWITCHED)


def build() -> None:
    names = output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = (PROJECT / name for name in sorted(names.split("\0")))
    paths = (path for path in paths if path.is_file() and path.parent != HERE)
    files = {str(path.relative_to(PROJECT)): path.read_bytes() for path in paths}
    stamp = hashlib.sha256(repr((files, ADDED)).encode()).hexdigest()[:16]
    if load("build.json", {}).get("stamp") == stamp:
        return
    listed = json.loads(output("cargo", "mutants", "--workspace", "--list", "--json"))
    sources = {name: Source(files[name]) for name in {entry["file"] for entry in listed}}
    mutants: list[Mutant] = [sources[e["file"]].add(n, e) for n, e in enumerate(listed, 1)]

    TREE.mkdir(parents=True, exist_ok=True)
    (WORK / "build.json").unlink(missing_ok=True)
    if not (WORK / "target").exists() and (PROJECT / "target/debug").exists():
        (WORK / "target").mkdir()
        output("cp", "-a", "target/debug", str(WORK / "target"))
    forms: dict[str, str] = load("forms.json", {})
    while True:
        for mutant in mutants:
            mutant.form = Form(forms.get(mutant.key, mutant.form))
        copy = files | {name: source.render() for name, source in sources.items()}
        for name, code in ADDED.items():
            copy[name] = copy.get(name, b"") + code
        for name in ("crates/record/src/lib.rs", "crates/verify/src/lib.rs"):
            copy[name] = b"#![allow(warnings)]\n" + copy[name]
        write_tree(copy)
        print(f"building {sum(m.is_switched for m in mutants)} of {len(mutants)}", flush=True)
        errors, programs = compile_tree(*TARGETS)
        if not errors:
            return save("build.json", {"stamp": stamp, "programs": programs, "mutants": mutants})
        blamed = blame(errors, copy)
        if not blamed:
            raise SystemExit("".join(error["rendered"] for error in errors[:5]))
        with (WORK / "refusals.log").open("a") as log:
            log.writelines(error["rendered"] for error in errors)
        forms |= {mutants[number - 1].key: form for number, form in blamed.items()}
        save("forms.json", forms)
