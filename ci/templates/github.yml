# For .github/workflows/, on a runner that has gpuvet on its PATH. See docs/guides/ci-runner.md.
name: gpuvet

on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  GPUVET_REQUIRE: cuda # Or rocm. With a count, as in cuda:8, a card that is lost fails the job.

jobs:
  gpuvet:
    # Each machine should have one runner, so that no other job shares its GPUs. A pull request from
    # a fork would run its code there.
    if: ${{ !github.event.pull_request.head.repo.fork }}
    runs-on: [self-hosted, linux]
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
      - name: Conformance
        if: github.event_name == 'push' || github.event_name == 'pull_request'
        run: gpuvet run --shapes smoke
      - name: Conformance and speed against the baselines
        if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: gpuvet run --baselines baselines
      - name: Job summary
        if: ${{ !cancelled() && hashFiles('gpuvet-out/summary.md') != '' }}
        run: cat gpuvet-out/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gpuvet
          path: gpuvet-out
