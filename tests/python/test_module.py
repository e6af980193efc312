"""The public Python module. python_test.cpp runs these with pytest."""

import json
import subprocess
from pathlib import Path

import numpy_functions
import pytest

import gpuvet
from gpuvet.testing import PROGRAM

FIXTURES = sorted(Path(__file__).parents[1].glob("results/fixtures/result-*.json"))


def test_check_returns_the_result_of_a_pass():
    (run,) = gpuvet.check(numpy_functions.with_scalars, "--filter=types.*").runs
    passed = [case.id for case in run.cases if case.outcome == "passed"]
    assert passed == ["types.aligned/f32", "types.aligned/f64"]
    assert [library.name for library in run.libraries[:2]] == [
        "numpy_functions.with_scalars",
        "NumPy",
    ]


def test_check_raises_with_the_shrunk_case():
    with pytest.raises(AssertionError, match="in f32_col_NN_1x1x33, shrunk from"):
        gpuvet.check(numpy_functions.drops_the_tail)


def test_check_does_not_pass_a_function_that_never_ran():
    with pytest.raises(AssertionError, match="UNAVAILABLE"):
        gpuvet.check(numpy_functions.declines, "--filter=types.*")
    with pytest.raises(AssertionError, match="--no-such-flag"):
        gpuvet.check(numpy_functions.with_scalars, "--no-such-flag")


def test_check_warns_of_what_the_function_declined():
    with pytest.warns(UserWarning, match=r"gpuvet skipped \d+ cases"):
        gpuvet.check(numpy_functions.declines_transposes, "--filter=gemm.exact/*")


def test_check_refuses_a_function_that_another_process_cannot_import():
    def drops_the_tail(a, b):
        return a @ b

    with pytest.raises(ValueError, match="top level"):
        gpuvet.check(drops_the_tail)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_load_has_every_case_and_timing(fixture):
    stored = json.loads(fixture.read_bytes())["gpuvet"]["runs"]
    for run, expected in zip(gpuvet.load(fixture).runs, stored, strict=True):
        assert [case.id for case in run.cases] == [one["id"] for one in expected["conformance"]]
        assert [timing.seconds is not None for timing in run.timings] == [
            one["outcome"] == "passed" for one in expected["measurements"]
        ]


def test_load_gives_the_time_that_the_report_does(tmp_path):
    flags = ["--target=eigen", "--shape=48x48x48", "--filter=types.*", "--budget=0"]
    subprocess.run([PROGRAM, "run", *flags], cwd=tmp_path, check=True)
    subprocess.run([PROGRAM, "report", "gpuvet-out", "-o", "a.csv"], cwd=tmp_path, check=True)
    result = gpuvet.load(tmp_path / "gpuvet-out")
    header, row = (line.split(",") for line in (tmp_path / "a.csv").read_text().splitlines())
    (timing,) = result.runs[0].timings
    microseconds = float(row[header.index("microseconds")])
    assert result.verdict is gpuvet.Verdict.PASS
    assert timing.seconds * 1e6 == pytest.approx(microseconds, rel=1e-4)
    assert timing.flops == 2 * 48**3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_load_reads_a_file_that_windows_saved(tmp_path, encoding):
    (tmp_path / "a.json").write_text(FIXTURES[-1].read_text(), encoding, newline="\r\n")
    assert gpuvet.load(tmp_path / "a.json") == gpuvet.load(FIXTURES[-1])


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "Expecting value"),
        ("[]", "cannot be read as a result"),
        ('{"benchmarks": []}', "lacks 'gpuvet'"),
        ('{"gpuvet": {"format_version": 2}}', "format version 2; upgrade"),
    ],
)
def test_load_names_the_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(ValueError, match=f"a.json .*{cause}"):
        gpuvet.load(tmp_path / "a.json")
