name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    # The scripts name the packages of Debian 12.
    container:
      image: buildpack-deps:bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare-debian
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: scripts/test-portable

  sqlserver:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        release: [2019, 2022, 2025]
    steps:
      - uses: actions/checkout@v5
      - run: scripts/test-sqlserver ${{ matrix.release }}
        env:
          ACCEPT_EULA: "Y"
