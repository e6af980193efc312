# For .gitlab-ci.yml, on a runner that has gpuvet on its PATH. The nightly job needs a pipeline
# schedule. See docs/guides/ci-runner.md.
.gpuvet:
  tags: [gpu]
  timeout: 4 hours
  resource_group: gpuvet # No two jobs at once, which would spoil each other's times.
  variables:
    GPUVET_REQUIRE: cuda # Or rocm. With a count, as in cuda:8, a card that is lost fails the job.
  after_script:
    - cat gpuvet-out/summary.md
  artifacts:
    when: always
    expose_as: gpuvet
    paths: [gpuvet-out/]
    reports:
      junit: gpuvet-out/junit.xml

gpuvet-conformance:
  extends: .gpuvet
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
  script:
    - gpuvet run --shapes smoke

gpuvet-nightly:
  extends: .gpuvet
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - gpuvet run --baselines baselines
