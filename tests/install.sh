#!/usr/bin/env bash
# Installs the committed code in each way that docs/reference.md gives, and does the main job with
# each result, outside the checkout. Needs `maturin` and `uvx` on PATH.
#
# The builds are unoptimised and share one target folder: it is the packaging that is tested.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")/install
export CARGO_TARGET_DIR
# Cargo takes git sources for unchanging, and would link our crates as an earlier commit had them.
rm -rf "$CARGO_TARGET_DIR"/debug/.fingerprint/{receipt,signed-receipt}-*

enter_job() {
    cd "$(mktemp -d "$work/job.XXXXXX")"
    export RECEIPT_HOME=$PWD.home
}

main_job() (
    local id status=0
    enter_job
    printf 'red\n\nblue\n' >a.txt
    id=$("$@" measure a.txt | sed -n 's/^receipt //p')
    "$@" verify "$id" --claim lines=3
    "$@" verify "$id" --claim lines=2 || status=$?
    [[ $status == 1 ]]
)

# Makes a project and enters it. A test fails on main, and the branch skips it.
skipped_test() {
    enter_job
    echo 'def total(prices): return 0' >cart.py
    cat >test_cart.py <<'END'
import unittest
from cart import total

class Cart(unittest.TestCase):
    def test_empty(self): self.assertEqual(total([]), 0)
    def test_sum(self): self.assertEqual(total([1, 2]), 3)
END
    git init -qb main
    git add -A
    git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Start
    git checkout -qb work
    echo 'Cart.test_sum = unittest.skip("later")(Cart.test_sum)' >>test_cart.py
}

review_job() (
    local status=0
    skipped_test
    "$1" review >"$PWD.out" || status=$?
    [[ $status == 1 ]]
    grep silenced "$PWD.out"
    git checkout -q .
    echo 'def total(prices): return sum(prices)' >cart.py
    echo 'All 2 tests pass.' | "$1" review --reply -
)

# The environment is not activated, so the package must find its binary by itself.
python_job() (
    skipped_test
    "$1/bin/python" -I - <<'END'
import subprocess, sys
from pathlib import Path
import signed_receipt
from signed_receipt import binary, review, verify

assert binary() == Path(sys.prefix, "bin/receipt").resolve(), binary()
assert Path(signed_receipt.__file__).with_name("py.typed").is_file()
skipped = review(base="main")
assert skipped.decision == "rejected" and not skipped, skipped
subprocess.run(["git", "checkout", "-q", "."], check=True)
Path("cart.py").write_text("def total(prices): return sum(prices)\n")
fixed = review(base="main", reply="All 2 tests pass.")
assert fixed.decision == "accepted" and verify(fixed.id), fixed
END
)

echo "==> from git"
git clone -q "$checkout" "$work/clone"
cd "$work/clone"
cargo install -q --debug --locked --git "file://$work/clone" --root "$work/git" signed-receipt
main_job "$work/git/bin/receipt"
review_job "$work/git/bin/receipt"

echo "==> from the packaged crates"
rm -rf "$CARGO_TARGET_DIR/package"
cargo package -q --workspace --locked --no-verify
mkdir "$work/crates"
patches=()
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
    folder=$(basename "$crate" .crate)
    tar -xzmf "$crate" -C "$work/crates"
    [[ $folder == signed-receipt-* ]] ||
        patches+=(--config "patch.crates-io.${folder%-*}.path='$work/crates/$folder'")
done
(cd "$work/crates"/signed-receipt-* && cargo build -q "${patches[@]}" &&
    cargo install -q --debug --locked --path . "${patches[@]}" --root "$work/packaged")
main_job "$work/packaged/bin/receipt"

echo "==> from a wheel"
maturin build -q --out "$work/wheels"
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install -q --disable-pip-version-check --no-index "$work"/wheels/*.whl
main_job "$work/venv/bin/receipt"
review_job "$work/venv/bin/receipt"
python_job "$work/venv"
main_job uvx -q --offline --no-cache --from "$work"/wheels/*.whl receipt

oldest=$(sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)
echo "==> the package on Python $oldest"
if PYENV_VERSION=$oldest "python$oldest" -m venv "$work/oldest" 2>/dev/null; then
    "$work/oldest/bin/pip" install -q --disable-pip-version-check --no-index "$work"/wheels/*.whl
    "$work/oldest/bin/python" -IB -m unittest discover -s tests/python
else
    echo "skipped: there is no python$oldest"
fi

echo "==> manual pages and completions"
cargo run -q -p receipt-cli --example manual -- "$work/man"
grep -q 'max\\-age' "$work/man/receipt-verify.1"
"$work/git/bin/receipt" completions bash >"$work/completions"
bash -n "$work/completions"
grep -q -- --max-age "$work/completions"
echo "every way of installing works"
