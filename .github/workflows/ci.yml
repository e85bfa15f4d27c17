name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # The budgets count instructions, so they hold for one compiler and one C library.
    container: rust:1.95.0-bookworm
    timeout-minutes: 45
    env:
      # Otherwise gungraun runs valgrind under `setarch -R`, which Docker's default profile forbids.
      GUNGRAUN_ALLOW_ASLR: "yes"
    steps:
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add rustfmt clippy
      # Its last step adds the table of budgets to the run's summary.
      - run: bash .ci/run
