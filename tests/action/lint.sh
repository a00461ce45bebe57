#!/usr/bin/env bash
# Runs actionlint on the manual's workflow, and on the action's own steps.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/actionlint")
PATH=$PATH:$tools/bin
if ! command -v actionlint >/dev/null; then
    if ! command -v micromamba >/dev/null; then
        echo "skipped: there is no actionlint, nor micromamba to install it" >&2
        exit 0
    fi
    micromamba create -qy -p "$tools" -c conda-forge actionlint
fi

project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
git init -q "$project"
mkdir -p "$project/.github/workflows" "$project/receipt"
cp action.yml "$project/receipt"

# Only of a local action does it know the inputs and outputs.
# shellcheck disable=SC2016
sed -n '/^`\{3\}yaml$/,/^`\{3\}$/p' docs/pull-requests.md | sed '1d; $d; s|OWNER/receipt@COMMIT|./receipt|' \
    >"$project/.github/workflows/manual.yml"
grep -q 'uses: ./receipt$' "$project/.github/workflows/manual.yml"

# It reads no action's steps, so they become a job's.
{
    printf 'on:\n  workflow_call:\n    inputs:\n'
    sed -n '/^inputs:/,/^outputs:/s/^  \([a-z-]*\):$/      \1: {type: string}/p' action.yml
    printf 'jobs:\n  action:\n    runs-on: ubuntu-latest\n'
    sed -n '/^  steps:/,$s/^./  &/p' action.yml
} >"$project/.github/workflows/steps.yml"

cd "$project"
actionlint
