name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # The runner has Chrome, so .ci/run installs no browser.
      TWINFORM_CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/twinform-ci
            ~/.cargo/registry
          key: ci-${{ hashFiles('Cargo.lock', 'package-lock.json', 'tools/setup.sh') }}
          restore-keys: ci-
      - run: .ci/run
