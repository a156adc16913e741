# The project's own tests. This workflow has not yet run on GitHub: see docs/untried.md.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false

      - name: Install what the tests need
        run: scripts/set-up-tests.sh

      # The tests make user namespaces of their own, so a profile for bubblewrap alone would not do.
      - name: Allow user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      - name: Lint
        if: runner.os == 'Linux'
        run: npm run lint && npm run typecheck && npm run imports

      # On its own and first: if the sandbox does not start, most other tests fail for that one reason.
      - name: Try the sandbox
        run: npx vitest run --project unit src/workspace/shell/sandbox/sandbox.test.ts

      - name: Test
        run: npm test
