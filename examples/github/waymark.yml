# Plans a task for review in a pull request. Once that is merged, applies the plan, opens a second one with
# a commit for each step, and verifies that.
# Copy this file to .github/workflows/. Waymark's docs/ci.md says what to set up.
name: Waymark

on:
  workflow_dispatch:
    inputs:
      task:
        description: What should be done?
        required: true
        type: string
  pull_request:
    types: [opened, synchronize, reopened, closed]
    paths: ["plans/*.md"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  waymark:
    if: >-
      github.event_name == 'workflow_dispatch' ||
      (github.event.pull_request.merged &&
      github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.head_ref, 'waymark/plan-'))
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      pull-requests: write
    env:
      BASE: ${{ github.base_ref || github.ref_name }}
      WAYMARK_MODEL: ${{ vars.WAYMARK_MODEL }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ env.BASE }}
          # Only the last step is given the token.
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22
          # Otherwise it fails in a pnpm repository, where it looks for pnpm before that is installed.
          package-manager-cache: false

      - name: Install Waymark
        env:
          SOURCE: ${{ vars.WAYMARK_SOURCE }}
        run: |
          npm install --prefix "$RUNNER_TEMP/tools" "${SOURCE:?Set the variable WAYMARK_SOURCE to a git URL}"
          echo "$RUNNER_TEMP/tools/node_modules/.bin" >> "$GITHUB_PATH"

      - name: Set up the sandbox
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      # This step has no key, so doctor's verdict on the model is left aside.
      - name: Try the sandbox
        run: |
          { waymark doctor --json || true; } | jq --exit-status --slurp 'map(select(.name == "Sandbox"))[0] | ., .status == "ok"'

      # --worktree would make it too, but the dependencies must be installed there first.
      - name: Make the worktree
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            id="${GITHUB_HEAD_REF#waymark/plan-}"
            name="result-$id-$GITHUB_RUN_ATTEMPT"
          else
            id="$GITHUB_RUN_ID"
            name="plan-$id"
          fi
          work="$(pwd -P).worktrees/$name"
          git worktree add -b "waymark/$name" "$work"
          printf '%s\n' "NAME=$name" "WORK=$work" "PLAN=$work/plans/$id.md" >> "$GITHUB_ENV"

      # The sandbox has no network. Put your project's own command here.
      - name: Install the project's dependencies
        working-directory: ${{ env.WORK }}
        run: npm ci

      - name: Plan
        if: github.event_name == 'workflow_dispatch'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          # The task is data: it goes from a variable to standard input, and no shell ever parses it.
          TASK: ${{ inputs.task }}
        run: |
          printenv TASK | waymark plan - --worktree="$NAME" --out "$PLAN" --max-minutes 45
          echo "Edit the plan as you like. Merging this pull request applies it." > "$RUNNER_TEMP/body.md"
          git -C "$WORK" add -- "$PLAN"
          printf '%s\n' "LABEL=Plan" "STATUS=0" >> "$GITHUB_ENV"

      - name: Apply
        if: github.event_name == 'pull_request'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          status=0
          waymark apply "$PLAN" --worktree="$NAME" --commit --out "$PLAN" --never "plans/**" \
            --allow "npm install" --max-minutes 45 || status=$?
          # A plan that failed (1) or stopped (3) still has finished steps that are worth a review.
          case "$status" in 0) label=Done ;; 1 | 3) label=Unfinished ;; *) exit "$status" ;; esac
          waymark report --worktree="$NAME" > "$RUNNER_TEMP/body.md"
          # Each step that passed has its commit. This leaves the ticked plan, and the work of a step that did not.
          git -C "$WORK" add --all
          printf '%s\n' "LABEL=$label" "STATUS=$status" >> "$GITHUB_ENV"

      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          title="$LABEL: $(waymark show "$PLAN" --json | jq --raw-output '.title[:200]')"
          git config core.hooksPath /dev/null
          git -C "$WORK" diff --cached --quiet || git -C "$WORK" commit --message "$title"
          if git diff --quiet HEAD "waymark/$NAME" --; then
            echo "Nothing has changed."
            exit "$STATUS"
          fi
          gh auth setup-git
          git push origin "waymark/$NAME"
          gh pr create --base "$BASE" --head "waymark/$NAME" --title "$title" --body-file "$RUNNER_TEMP/body.md"
          exit "$STATUS"

  # Runs the finished steps' checks on the pull request, and again after every push to it. It needs no model and no key.
  verify:
    if: >-
      github.event_name == 'pull_request' && github.event.action != 'closed' &&
      startsWith(github.head_ref, 'waymark/result-')
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22
          # Otherwise it fails in a pnpm repository, where it looks for pnpm before that is installed.
          package-manager-cache: false

      - name: Install Waymark
        env:
          SOURCE: ${{ vars.WAYMARK_SOURCE }}
        run: |
          npm install --prefix "$RUNNER_TEMP/tools" "${SOURCE:?Set the variable WAYMARK_SOURCE to a git URL}"
          echo "$RUNNER_TEMP/tools/node_modules/.bin" >> "$GITHUB_PATH"

      - name: Set up the sandbox
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      # This step has no key, so doctor's verdict on the model is left aside.
      - name: Try the sandbox
        run: |
          { waymark doctor --json || true; } | jq --exit-status --slurp 'map(select(.name == "Sandbox"))[0] | ., .status == "ok"'

      - name: Install the project's dependencies
        run: npm ci

      - name: Verify
        run: |
          id="${GITHUB_HEAD_REF#waymark/result-}"
          waymark verify "plans/${id%-*}.md"
