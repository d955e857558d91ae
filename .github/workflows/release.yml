name: Release

# A tag such as v0.2.0 drafts a release. Started by hand, the workflow only builds the archives and wheels.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs a C library at least as new as the builder's, so this is an older Ubuntu.
          - os: ubuntu-22.04
            target: x86_64-unknown-linux-gnu
            program: lifescope
          - os: macos-latest
            target: aarch64-apple-darwin
            program: lifescope
          - os: windows-latest
            target: x86_64-pc-windows-msvc
            program: lifescope.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/${{ matrix.program }}
      # Otherwise users would have to install the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo build --locked --release --target "$TARGET"
      - name: Check an answer
        run: '"$PROGRAM" run acorn --gens 5206 --json | grep ''"population":"633"'''
      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: test "$("$PROGRAM" --version)" = "lifescope ${GITHUB_REF_NAME#v}"
      - run: python .ci/archive.py "$TARGET" "$PROGRAM" target/archives
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/archives/*
          if-no-files-found: error

  # One abi3 wheel for each system serves every CPython from 3.11.
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            target: x86_64-unknown-linux-gnu
          - os: ubuntu-24.04-arm
            target: aarch64-unknown-linux-gnu
          - os: macos-latest
            target: aarch64-apple-darwin
          - os: windows-latest
            target: x86_64-pc-windows-msvc
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: python .ci/licences.py "$TARGET" lifescope-py LICENSE-THIRD-PARTY
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          target: ${{ matrix.target }}
          # Clusters often have an old C library.
          manylinux: "2_28"
          args: --release --out wheels
      - run: pip install wheels/*.whl
      - name: Check an answer
        run: python -c 'import lifescope; assert lifescope.load("acorn")[5206].to_numpy().sum() == 633'
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: wheels/*
          if-no-files-found: error

  source-package:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: pipx run build --sdist --outdir target/source
      - run: pip install target/source/*.tar.gz
      - name: Check an answer
        run: python -c 'import lifescope; assert lifescope.load("acorn")[5206].to_numpy().sum() == 633'
      - uses: actions/upload-artifact@v4
        with:
          name: source-package
          path: target/source/*
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: [build, wheel, source-package]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum lifescope-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes lifescope-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
