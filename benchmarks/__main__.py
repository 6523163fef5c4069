"""Runs each side of each row in a fresh process, and prints the ratios."""

import argparse
import json
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks import entities, general, pairs, readers, solver

ROWS = solver.ROWS | pairs.ROWS | general.ROWS | entities.ROWS | readers.ROWS
_REPEAT_UNDER_SECONDS = 15
# What holds each library to AVX2 on a processor that has more.
_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2",
    "NUMBA_CPU_NAME": "znver3",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
}


def instruction_set() -> str:
    from llvmlite.binding import get_host_cpu_features

    names = {"avx512vnni": "AVX-512 VNNI", "avx512f": "AVX-512", "avxvnni": "AVX2 VNNI", "avx2": "AVX2"}
    features = get_host_cpu_features()
    return next((name for feature, name in names.items() if features.get(feature)), platform.machine())


def cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


CLOCKS = {"wall": time.perf_counter, "cpu": cpu_seconds}


def run_side(name: str, side: str, data: Path, answer: Path, clock: Callable[[], float]) -> None:
    work, seconds = getattr(ROWS[name], side)(data), []
    if side == "prepare":
        return
    while (len(seconds) < 3 or sum(seconds[1:]) < 0.5) and min(seconds, default=0) < _REPEAT_UNDER_SECONDS:
        started = clock()
        result = work()
        seconds.append(clock() - started)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    peak >>= 20 if sys.platform == "darwin" else 10
    np.save(answer, result)
    print(json.dumps({"seconds": min(seconds), "peak": peak}))


def measure(name: str, side: str, threads: int, options: argparse.Namespace) -> dict:
    limits = dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], str(threads)
    )
    limits |= _AVX2 if options.avx2 and side != "prepare" else {}
    with tempfile.TemporaryDirectory() as scratch:
        answer = Path(scratch, "answer.npy")
        command = [sys.executable, "-m", "benchmarks", name, "--data", options.data, "--clock", options.clock]
        command += ["--side", side, "--answer", answer]
        child = subprocess.run(command, env=os.environ | limits, capture_output=True, text=True)
        if child.returncode:
            sys.exit(f"{name}, {side}:\n{child.stderr[-3000:]}")
        return (
            json.loads(child.stdout.splitlines()[-1]) | {"answer": np.load(answer)} if answer.exists() else {}
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; all by default")
    parser.add_argument("--data", type=Path, required=True, help="laid out as docs/performance.md says")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu suits a busy machine")
    parser.add_argument("--avx2", action="store_true", help="hold both sides to AVX2")
    parser.add_argument("--side", help=argparse.SUPPRESS)
    parser.add_argument("--answer", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    if not options.data.is_dir():
        parser.error(f"there is no folder {options.data}; see docs/performance.md")
    if options.side:
        return run_side(options.rows[0], options.side, options.data, options.answer, CLOCKS[options.clock])

    print(
        "| row | instructions | threads | lmgeom | peer | ratio | target | peak MB, lmgeom / peer | agree |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    disagreeing, instructions = [], "AVX2, forced" if options.avx2 else instruction_set()
    for name in options.rows or ROWS:
        row = ROWS[name]
        threads = row.threads or options.threads
        if row.prepare:
            measure(name, "prepare", options.threads, options)
        ours, peer = (measure(name, side, threads, options) for side in ("ours", "peer"))
        agreement = None
        if row.tolerance is not None:
            agreement = np.isclose(ours["answer"], peer["answer"], rtol=0, atol=row.tolerance).mean()
        if agreement is not None and agreement < row.least_agreement:
            disagreeing.append(name)
        cells = [name, instructions, threads, *(f"{side['seconds']:.3g} s" for side in (ours, peer))]
        cells += [f"{peer['seconds'] / ours['seconds']:.1f}×", f"{row.target:g}×"]
        cells += [f"{ours['peak']:,} / {peer['peak']:,}", "–" if agreement is None else f"{agreement:.2%}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    if disagreeing:
        sys.exit(f"The answers disagree in: {', '.join(disagreeing)}")


main()
