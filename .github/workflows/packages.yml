# A tag such as v1.2.3 gets a draft release with the packages. Nothing goes to a registry.
name: packages

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: buildpack-deps:bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare-debian
      - run: scripts/test-packages
        env:
          IDMILL_LONG_TESTS: "1"
      - uses: actions/upload-artifact@v5
        with:
          name: packages
          path: build/package
          if-no-files-found: error

  attach:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          name: packages
          path: build/package
      - run: scripts/attach-packages "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
