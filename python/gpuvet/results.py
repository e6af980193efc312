"""Reads a result file into plain objects. docs/reference/results.md describes the file."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from statistics import median
from typing import Any

FORMAT_VERSION = 1
SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}


class Verdict(IntEnum):
    """Each value is gpuvet's exit code."""

    PASS = 0
    FAIL = 1
    UNAVAILABLE = 3
    INCOMPLETE = 4


@dataclass(frozen=True)
class Device:
    name: str
    kind: str  # "gpu", "cpu" or "accelerator".
    index: int
    uuid: str
    architecture: str


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    path: str


@dataclass(frozen=True)
class Case:
    id: str
    outcome: str  # "passed", "failed", "known", "advisory" or "skipped".
    message: str
    replay: str  # For a failure, the id of a smaller case that also fails.
    skip_reason: str  # Such as "not-applicable" or "declined". Empty unless it was skipped.


@dataclass(frozen=True)
class Timing:
    id: str
    outcome: str  # As for a Case.
    message: str
    seconds: float | None  # For one call. None unless the output was checked and right.
    flops: float | None  # The work of one call.

    @property
    def flops_per_second(self) -> float | None:
        return self.flops / self.seconds if self.flops and self.seconds else None


@dataclass(frozen=True)
class Run:
    """One target on one device."""

    label: str
    target: str
    device: Device
    kernel_driver: str
    libraries: tuple[Library, ...]  # The target's own comes first.
    cases: tuple[Case, ...]
    health: tuple[Case, ...]
    timings: tuple[Timing, ...]


@dataclass(frozen=True)
class Result:
    verdict: Verdict | None  # None if the command that wrote the file stores no verdict.
    reason: str
    date: str
    host: str
    simulated: bool
    incomplete: str  # Why the command stopped early. Empty if it finished.
    unusable: tuple[str, ...]  # The targets that could not run.
    runs: tuple[Run, ...]


def load(path: str | os.PathLike[str]) -> Result:
    """Reads a result file, or the result.json of an output folder.

    Raises OSError if it cannot be read, and ValueError if it is not a result.
    """
    file = Path(path, "result.json") if Path(path).is_dir() else Path(path)
    try:
        return _result(json.loads(file.read_bytes()))
    except KeyError as error:
        raise ValueError(f"{file} is not a result of gpuvet: it lacks {error}") from error
    except (AttributeError, RecursionError, TypeError, ValueError) as error:
        raise ValueError(f"{file} cannot be read as a result of gpuvet: {error}") from error


def _result(document: dict[str, Any]) -> Result:
    own = document["gpuvet"]
    if own["format_version"] > FORMAT_VERSION:
        raise ValueError(f"it has format version {own['format_version']}; upgrade gpuvet")
    conclusion = own.get("conclusion", {})
    seconds = _seconds_by_name(document.get("benchmarks", []))
    return Result(
        verdict=Verdict(conclusion["exit_code"]) if conclusion else None,
        reason=conclusion.get("reason", ""),
        date=document["context"]["date"],
        host=document["context"]["host_name"],
        simulated=own["simulated"],
        incomplete=own.get("incomplete", ""),
        unusable=tuple(target["target"] for target in own["unusable"]),
        runs=tuple(_run(run, seconds) for run in own["runs"]),
    )


def _seconds_by_name(rows: list[dict[str, Any]]) -> dict[str, float]:
    """The median of the rounds' medians, as gpuvet reports it."""
    samples: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row["run_type"] != "aggregate" and not row.get("error_occurred"):
            seconds = row["real_time"] * SECONDS_PER_UNIT[row["time_unit"]]
            samples[row["name"]][row.get("round", 0)].append(seconds)
    return {
        name: median([median(times) for times in rounds.values()])
        for name, rounds in samples.items()
    }


def _case(case: dict[str, Any]) -> Case:
    outcome = "known" if case["outcome"] == "failed" and "waiver" in case else case["outcome"]
    details = (case.get(name, "") for name in ("message", "replay", "skip_reason"))
    return Case(case["id"], outcome, *details)


def _timing(measurement: dict[str, Any], seconds: float | None) -> Timing:
    case = _case(measurement)
    checked_seconds = seconds if case.outcome == "passed" else None
    return Timing(case.id, case.outcome, case.message, checked_seconds, measurement.get("flops"))


def _run(run: dict[str, Any], seconds: dict[str, float]) -> Run:
    device = run["device"]
    return Run(
        label=run["label"],
        target=run["target"],
        device=Device(
            device["name"],
            device["kind"],
            device["index"],
            device.get("uuid", ""),
            device.get("architecture", ""),
        ),
        kernel_driver=run["stack"].get("kernel_driver", ""),
        libraries=tuple(
            Library(library["name"], library.get("version", ""), library.get("path", ""))
            for library in run["stack"]["libraries"]
        ),
        cases=tuple(map(_case, run.get("conformance", []))),
        health=tuple(map(_case, run.get("health", {}).get("checks", []))),
        timings=tuple(
            _timing(one, seconds.get(f"{run['label']}/{one['id']}"))
            for one in run.get("measurements", [])
        ),
    )
