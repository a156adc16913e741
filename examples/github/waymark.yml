# Plans a task for review in a pull request. Once that is merged, applies the plan and opens a second one.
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
    types: [closed]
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
          waymark doctor --json | jq --exit-status 'select(.name == "Sandbox") | ., .status == "ok"'

      # The sandbox has no network. Put your project's own command here.
      - name: Install the project's dependencies
        run: npm ci

      - name: Plan
        if: github.event_name == 'workflow_dispatch'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          # The task is data: it goes from a variable to standard input, and no shell ever parses it.
          TASK: ${{ inputs.task }}
        run: |
          plan="plans/$GITHUB_RUN_ID.md"
          printenv TASK | waymark plan - --out "$plan" --max-minutes 45
          echo "Edit \`$plan\` as you like. Merging this pull request applies it." > "$RUNNER_TEMP/body.md"
          git add -- "$plan"
          printf '%s\n' "PLAN=$plan" "BRANCH=waymark/plan-$GITHUB_RUN_ID" "LABEL=Plan" "STATUS=0" >> "$GITHUB_ENV"

      - name: Apply
        if: github.event_name == 'pull_request'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          id="${GITHUB_HEAD_REF#waymark/plan-}"
          plan="plans/$id.md"
          status=0
          waymark apply "$plan" --out "$plan" --allow "npm install" --max-minutes 45 > "$RUNNER_TEMP/report" || status=$?
          cat "$RUNNER_TEMP/report"
          # A plan that failed (1) or stopped (3) still has finished steps that are worth a review.
          case "$status" in 0) label=Done ;; 1 | 3) label=Unfinished ;; *) exit "$status" ;; esac
          # Indented, the report is shown as it is and not as Markdown.
          head -c 50000 "$RUNNER_TEMP/report" | sed 's/^/    /' > "$RUNNER_TEMP/body.md"
          git add --all
          printf '%s\n' "PLAN=$plan" "BRANCH=waymark/result-$id-$GITHUB_RUN_ATTEMPT" "LABEL=$label" "STATUS=$status" >> "$GITHUB_ENV"

      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if git diff --cached --quiet; then
            echo "Nothing has changed."
            exit "$STATUS"
          fi
          title="$LABEL: $(waymark show "$PLAN" --json | jq --raw-output '.title[:200]')"
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git config core.hooksPath /dev/null
          git switch --create "$BRANCH"
          git commit --message "$title"
          gh auth setup-git
          git push origin "$BRANCH"
          gh pr create --base "$BASE" --head "$BRANCH" --title "$title" --body-file "$RUNNER_TEMP/body.md"
          exit "$STATUS"
