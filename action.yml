name: lastro diff
description: Block a pull request that breaks a data contract, and say whom it would hurt.
branding: {icon: anchor, color: blue}

inputs:
  paths:
    description: The contracts, or the folders that hold them, one on each line.
    default: .
  against:
    description: The commit or branch to compare with. By default, the base of the pull request or merge queue.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  producer:
    description: A folder of SQL migrations, a compiled dbt project or a migrated database, to hold to the contracts.
    default: ""
  dialect:
    description: The dialect of the producer's SQL.
    default: ""
  mode:
    description: A schema registry's compatibility mode, such as backward.
    default: ""
  dbt-manifest:
    description: A dbt manifest, to name the models and exposures downstream.
    default: ""

outputs:
  notice:
    description: The path of the Markdown notice for the consumers.
    value: ${{ steps.diff.outputs.notice }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install lastro
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/lastro"
        "$RUNNER_TEMP/lastro/bin/pip" install --quiet "${GITHUB_ACTION_PATH}[postgres]"

    - id: diff
      name: Compare the contracts
      shell: bash
      # Inputs reach the script as variables, so that the shell never reads a branch's name as code.
      env:
        PATHS: ${{ inputs.paths }}
        AGAINST: ${{ inputs.against }}
        PRODUCER: ${{ inputs.producer }}
        DIALECT: ${{ inputs.dialect }}
        MODE: ${{ inputs.mode }}
        DBT_MANIFEST: ${{ inputs.dbt-manifest }}
      run: |
        # A checkout is shallow by default, and then lacks the base. If this fails, lastro says what to do.
        if ! git rev-parse --verify --quiet --end-of-options "$AGAINST^{commit}" > /dev/null &&
          git fetch --quiet --no-tags --end-of-options origin "${AGAINST#origin/}"; then
          AGAINST="$(git rev-parse FETCH_HEAD)"
        fi

        arguments=("--against=$AGAINST")
        if [ -n "$PRODUCER" ]; then arguments+=("--producer=$PRODUCER"); fi
        if [ -n "$DIALECT" ]; then arguments+=("--dialect=$DIALECT"); fi
        if [ -n "$MODE" ]; then arguments+=("--mode=$MODE"); fi
        if [ -n "$DBT_MANIFEST" ]; then arguments+=("--dbt-manifest=$DBT_MANIFEST"); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$PATHS"

        lastro="$RUNNER_TEMP/lastro/bin/lastro"
        notice="$RUNNER_TEMP/lastro-notice.md"
        "$lastro" diff --format markdown "${arguments[@]}" > "$notice" 2> /dev/null || true
        head -c 1000000 "$notice" >> "$GITHUB_STEP_SUMMARY"  # GitHub drops a summary of over 1 MiB
        echo "notice=$notice" >> "$GITHUB_OUTPUT"
        "$lastro" diff --format github "${arguments[@]}"
