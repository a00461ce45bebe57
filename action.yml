name: receipt review
description: Judge a pull request and its description against its base, and sign the decision
branding:
  icon: check-square
  color: green

inputs:
  checks:
    description: Commands that must get no worse, one on each line. By default, those of the base's receipt.toml, else the project's usual tests
    default: ""
  setup:
    description: A bash script that installs what the checks need. It runs in the sandbox, with the network
    default: ""
  network:
    description: Whether the checks have the network too, true or false
    default: "false"
  read:
    description: More folders that the sandbox may read, one on each line
    default: ""
  judged:
    description: pass, once a person has looked at what awaits one; or fail
    default: ""
  key:
    description: An Ed25519 key from `receipt key new --ed25519 -o FILE`, which signs beside the run's own
    default: ""
  binary:
    description: The path of a receipt that is installed already. By default, it is built from the action's source
    default: ""
  artifact:
    description: The name under which the acceptance is uploaded
    default: receipt

outputs:
  decision:
    description: accepted, rejected or undecided
    value: ${{ steps.review.outputs.decision }}
  acceptance:
    description: The id of the signed acceptance
    value: ${{ steps.review.outputs.acceptance }}
  public-key:
    description: The public half of the run's own key, as PEM
    value: ${{ steps.review.outputs.public-key }}
  folder:
    description: The folder that is uploaded, with acceptance.jsonl and verdict.md
    value: ${{ steps.review.outputs.folder }}

# No step starts in the checkout, where a tool could take its settings from the pull request. Each
# value reaches a script through the environment, and the description through the event's file.
runs:
  using: composite
  steps:
    - name: Install bubblewrap
      if: runner.environment == 'github-hosted'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        command -v bwrap || { sudo apt-get update -q && sudo apt-get install -qy bubblewrap; }
        # Ubuntu lets no plain user make a namespace. This machine ends with the job.
        sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0

    - name: Build receipt
      if: inputs.binary == ''
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/receipt-build"

    - name: Review
      id: review
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_JUDGED: ${{ inputs.judged }}
        INPUT_NETWORK: ${{ inputs.network }}
        INPUT_READ: ${{ inputs.read }}
        INPUT_SETUP: ${{ inputs.setup }}
      run: python3 -BES action/review.py

    # The pull request's processes have all ended before the key is handed to any.
    - name: Sign
      if: inputs.key != ''
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        ACCEPTANCE: ${{ steps.review.outputs.acceptance }}
        FOLDER: ${{ steps.review.outputs.folder }}
        INPUT_KEY: ${{ inputs.key }}
      run: |
        umask 077
        key=$(mktemp -p "$RUNNER_TEMP")
        trap 'rm -f "$key"' EXIT
        printf '%s\n' "$INPUT_KEY" >"$key"
        "$FOLDER/../tools/receipt" --home "$FOLDER/../records/home" export "$ACCEPTANCE" \
          --sign-with "$key" -o "$FOLDER/acceptance.jsonl"

    - name: Upload
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.review.outputs.folder }}
        if-no-files-found: error

    - name: Fail unless accepted
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        DECISION: ${{ steps.review.outputs.decision }}
      run: test "$DECISION" = accepted
