name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs on systems as old as the one that built it.
          - { name: linux, os: ubuntu-24.04, container: "ubuntu:22.04" }
          - { name: windows, os: windows-2025 }
          - { name: macos-arm, os: macos-15 }
          - { name: macos-intel, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - if: matrix.container
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
      # The linters and the type checker run once, on Linux.
      - if: runner.os == 'Linux'
        run: ./dev check
      - run: ./dev test
      - run: ./dev build
      - run: ./dev self-test
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: |
            dist/*.tar.xz
            dist/*.zip
            ${{ runner.os == 'Linux' && 'dist/*.whl' || '' }}
          compression-level: 0
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" --clobber timberline-*
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
