# Copy to .github/workflows/ in a repository that has conform's source. The cache carries the runs from night to night.
name: conform
on:
  schedule: [{cron: "0 2 * * *"}]
  workflow_dispatch:
    inputs:
      accept: {type: boolean, description: First make the last run the baseline}
concurrency: conform
jobs:
  nightly:
    runs-on: ubuntu-latest # or the label of a runner with a GPU
    steps:
      - uses: actions/checkout@v4
      - run: scripts/run --version
      - uses: actions/cache/restore@v4
        with: {path: runs, key: "conform-${{ github.run_id }}-${{ github.run_attempt }}", restore-keys: conform-}
      - if: inputs.accept
        run: nightly/conform-nightly --accept runs
      - run: nightly/conform-nightly runs --device 0
        env: {CONFORM: build/conform, KEEP: 30}
      - if: always()
        uses: actions/cache/save@v4
        with: {path: runs, key: "conform-${{ github.run_id }}-${{ github.run_attempt }}"}
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: conform-runs, path: runs}
