name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu, program: specwalk }
          - { system: macos-latest, target: aarch64-apple-darwin, program: specwalk }
          - { system: windows-latest, target: x86_64-pc-windows-msvc, program: specwalk.exe }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --release --locked --target "$TARGET"
      - name: See that it starts, and pack it
        run: |
          cp "target/$TARGET/release/$PROGRAM" .
          "./$PROGRAM" --version
          tar -czf "specwalk-$TARGET.tar.gz" "$PROGRAM" LICENSE README.md
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: specwalk-*.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" specwalk-*.tar.gz --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
