name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tests of upgrades may run a released commit
          persist-credentials: false

      - name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      # In Debian, because Ubuntu's Chromium is a snap, which cannot read the tests' pages in /tmp.
      # Docker's default profile forbids the sandbox, hence --privileged.
      - name: Run .ci/run
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }} # optional; runners share their addresses' rate limit
        run: |
          docker run --rm --init --privileged --shm-size 1g --env HF_TOKEN \
            --volume "$PWD:/checkout:ro" debian:12 bash -ec '
              apt-get update -qq
              apt-get install -y -qq --no-install-recommends ca-certificates npm
              cp -R /checkout /root/tokencourse
              /root/tokencourse/.ci/run'

  learner:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      HF_TOKEN: ${{ secrets.HF_TOKEN }} # optional, as above
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}

      # The translations come from an npm package.
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Install as the README says
        shell: bash
        env:
          BIN: ${{ runner.os == 'Windows' && '.venv/Scripts' || '.venv/bin' }}
        run: |
          python -m venv .venv
          "$BIN/pip" install -c constraints.txt -e .
          echo "BIN=$BIN" >> "$GITHUB_ENV"

      # Each step fetches the data that it needs, as a learner's notebook does.
      - name: Follow a learner's route
        shell: bash
        run: '"$BIN/python" .ci/learner_route.py'
