name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    # GCC 16 on Debian, whose libraries cmake/bootstrap installs.
    container: gcc:16
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: lukka/get-cmake@latest
        with: {cmakeVersion: "~4.4.0"}
      - run: .ci/run
