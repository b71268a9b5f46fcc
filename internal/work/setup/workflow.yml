# Reruns Sluice's gates on every pull request, with the settings of its base branch.
# Set the repository variable SLUICE_SOURCE to a git URL of Sluice, and install your project's own tools below.
name: Sluice
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - name: Install Sluice
        env:
          SOURCE: ${{ vars.SLUICE_SOURCE }}
        run: |
          git clone --depth 1 "${SOURCE:?set the repository variable SLUICE_SOURCE}" "$RUNNER_TEMP/sluice"
          go -C "$RUNNER_TEMP/sluice" install ./cmd/sluice
      - name: Check
        working-directory: PROJECT_DIR
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: sluice check --base "$BASE"
