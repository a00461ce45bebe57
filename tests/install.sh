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

main_job() (
    local id status=0
    cd "$(mktemp -d "$work/job.XXXXXX")"
    export RECEIPT_HOME=$PWD.home
    printf 'red\n\nblue\n' >a.txt
    id=$("$@" measure a.txt | sed -n 's/^receipt //p')
    "$@" verify "$id" --claim lines=3
    "$@" verify "$id" --claim lines=2 || status=$?
    [[ $status == 1 ]]
)

echo "==> from git"
git clone -q "$checkout" "$work/clone"
cd "$work/clone"
cargo install -q --debug --locked --git "file://$work/clone" --root "$work/git" signed-receipt
main_job "$work/git/bin/receipt"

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
main_job uvx -q --offline --no-cache --from "$work"/wheels/*.whl receipt

echo "==> manual pages and completions"
cargo run -q -p receipt-cli --example manual -- "$work/man"
grep -q 'max\\-age' "$work/man/receipt-verify.1"
"$work/git/bin/receipt" completions bash >"$work/completions"
bash -n "$work/completions"
grep -q -- --max-age "$work/completions"
echo "every way of installing works"
