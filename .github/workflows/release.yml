# Builds the installers, installs each one and tries it. A version tag also puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux on offer, because a bundle needs a C library as new as its builder's.
        os: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install Qt's system libraries and the proof's tools
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y debootstrap debian-archive-keyring xvfb xdotool imagemagick libegl1 libgl1 \
            libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0

      - name: Build
        run: python packaging/build.py

      - name: Try it in a minimal Debian
        if: runner.os == 'Linux'
        run: sudo packaging/prove_linux.sh

      - name: Install it on Windows and try it
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $setup = Start-Process (Get-Item dist/*-setup.exe) '/VERYSILENT', '/SUPPRESSMSGBOXES' -Wait -PassThru
          if ($setup.ExitCode) { throw "The installer ended with $($setup.ExitCode)" }
          & "$env:LOCALAPPDATA\Programs\Learning Workbench\workbench.exe" --child self_check build/proof
          if ($LASTEXITCODE) { throw "The self-check failed" }
          Invoke-Item (Get-Item build/proof/week*.lwb)
          foreach ($second in 1..60) {
            Start-Sleep 1
            $window = Get-Process 'Learning Workbench' -ErrorAction Ignore | Where-Object MainWindowTitle -Like 'week 3*'
            if ($window) { break }
          }
          if (-not $window) { throw "The project did not open" }
          $window | Stop-Process

      - name: Install it on macOS and try it
        if: runner.os == 'macOS'
        run: |
          app="/Applications/Learning Workbench.app"
          hdiutil attach -nobrowse -mountpoint build/mounted dist/*.dmg
          ditto "build/mounted/Learning Workbench.app" "$app"
          hdiutil detach build/mounted
          rm -r build/frozen build/disk  # Or macOS could open a project with one of these copies.
          codesign --verify --deep --strict "$app"
          "$app/Contents/MacOS/workbench" --child self_check build/proof
          /System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister -f "$app"
          open build/proof/week*.lwb
          sleep 30
          screencapture build/proof/opened.png
          pid=$(pgrep -o -f "$app/Contents/MacOS/workbench")
          kill "$pid"

      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: dist/
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: proof-${{ runner.os }}
          path: build/proof/

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: installers-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
