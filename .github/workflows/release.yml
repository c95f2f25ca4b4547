name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  # A rehearsal, which builds and tries everything and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95.0"
  # So that it starts without the Visual C++ runtime.
  CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
  PYTHONUTF8: "1"

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    env:
      NAME: biseo-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update

      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: |
          id=$(cargo pkgid --package biseo-cli)
          test "v${id##*[#@]}" = "$GITHUB_REF_NAME"

      - name: Collect the crates' licences
        run: python scripts/crate_licenses.py

      # On Linux it builds in a manylinux container, so the archive too runs on an old glibc.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: "2_28"
          args: --release --out wheels

      - name: Pack the wheel's binary into an archive
        run: |
          mkdir -p dist "$NAME/completions"
          cp wheels/*.whl dist
          python -m zipfile --extract dist/*.whl unpacked
          cp unpacked/*.data/scripts/biseo* README*.md LICENSE-* THIRD-PARTY-* "$NAME"
          chmod +x "$NAME"/biseo*
          for pair in bash:biseo.bash zsh:_biseo fish:biseo.fish powershell:biseo.ps1 elvish:biseo.elv; do
            "$NAME/biseo" completions "${pair%:*}" >"$NAME/completions/${pair#*:}"
          done
          if [ "$RUNNER_OS" = Linux ]; then
            mkdir "$NAME/deploy"
            cp deploy/biseo-admin deploy/biseo.service deploy/biseo.toml "$NAME/deploy"
          fi
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/$NAME.zip" "$NAME"
          else
            python -m tarfile --create "dist/$NAME.tar.gz" "$NAME"
          fi

      - name: Book a meeting with each
        run: |
          python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1], "tried")' dist/"$NAME".*
          python scripts/check_install.py --binary "tried/$NAME/biseo" --wheel dist/*.whl

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum biseo-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" biseo-* SHA256SUMS --verify-tag --generate-notes \
            --prerelease=${{ contains(github.ref_name, '-') }}
