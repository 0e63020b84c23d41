# Builds and tests the wheels, the command and the C libraries on each system. A tag also drafts a release of them.
# It passes actionlint, and has never been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  command:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux on offer, since a library needs the C library that it was built on, or a later one.
        os: &systems [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - &rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked -p garzone -p garzone-ffi --features garzone/full --tests --no-fail-fast
      - name: Build, try and pack the command
        run: |
          name=garzone-$RUNNER_OS-$RUNNER_ARCH
          cargo install --locked --path garzone --features full --root "$name" --no-track
          "$name/bin/garzone" render examples/pricing.pen -o pricing.png
          cp LICENSE-* "$name"
          cmake -DCARGO=cargo "-DSELECTION=--package=garzone;--features=full" "-DOUTPUT=$name/THIRD-PARTY-NOTICES" \
            -P garzone-ffi/packaging/notices.cmake
          mkdir dist && tar -czf "dist/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.os }}
          path: dist

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: *systems
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - *rust
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Add the third-party notices, which the wheel takes with the licences
        run: |
          cmake -DCARGO=cargo -DSELECTION=--package=garzone-py -DOUTPUT=LICENSE-THIRD-PARTY \
            -P garzone-ffi/packaging/notices.cmake
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: auto
          args: --release --locked --out dist
      - run: pip install dist/*.whl -r tests/requirements.txt
      - run: pytest tests/python
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  library:
    strategy:
      fail-fast: false
      matrix:
        os: *systems
        build: [http, host, agent, guard]
    runs-on: ${{ matrix.os }}
    env:
      BUILD: ${{ matrix.build }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: nlohmann/json
          ref: v3.11.3
          sparse-checkout: single_include
          path: build/json
      - *rust
      - name: Build and pack the library
        run: |
          name=libgarzone-$BUILD-$RUNNER_OS-$RUNNER_ARCH
          cmake -B build/library "-DGARZONE_BUILD=$BUILD"
          cmake --build build/library --config Release
          cmake --install build/library --prefix "$name"
          mkdir dist && tar -czf "dist/$name.tar.gz" "$name"
          mv "$name" build/prefix
      - name: Test it as it is installed
        run: |
          cmake -S tests/c/portable -B build/tests "-DCMAKE_PREFIX_PATH=$GITHUB_WORKSPACE/build/prefix" \
            "-DJSON_HEADERS=$GITHUB_WORKSPACE/build/json/single_include" "-DGARZONE_BUILD=$BUILD"
          cmake --build build/tests --config Release
          ctest --test-dir build/tests --build-config Release --output-on-failure --timeout 300
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.build }}-${{ matrix.os }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [command, wheel, library]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
