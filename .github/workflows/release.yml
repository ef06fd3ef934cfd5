# A tag such as v0.1.0 makes a draft release with the command for each system, the npm package and the site.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag names the version in Cargo.toml
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  command:
    needs: version
    strategy:
      matrix:
        include:
          # A binary needs the glibc that it was built with, so Linux uses the oldest runners.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, extension: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: twinform-${{ github.ref_name }}-${{ matrix.target }}
      PROGRAM: target/release/twinform${{ matrix.extension }}
    steps:
      # The built-in tables must keep their line endings on Windows.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo build --release --locked
      - name: Convert an example
        run: '"$PROGRAM" convert assets/examples/web-server --to typescript --out converted'
      - name: Pack the command with its licences
        run: |
          mkdir "$NAME" packed
          cp "$PROGRAM" LICENSE-APACHE LICENSE-MIT "$NAME"
          if [[ $RUNNER_OS == Windows ]]; then 7z a "packed/$NAME.zip" "$NAME"; else tar -czf "packed/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: packed

  web:
    needs: version
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup default 1.95
      - run: ./dev package
      - run: tar -czf "twinform-$GITHUB_REF_NAME-site.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: twinform-*gz

  draft:
    needs: [command, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum twinform-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "CHANGELOG.md has the upgrade steps." twinform-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
