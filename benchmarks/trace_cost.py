"""`lamarck anomalies` against pj_dump on a Paje trace, and on a million tasks in each format, with their page."""

import argparse
import heapq
import json
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from harness import LAMARCK, ROOT, Usage, meets_limit, output, reap, run, scratch

WORKERS = 64
DISTURBED = 17
KERNELS = [("gemm", 4.0), ("gemm", 4.0), ("gemm", 4.0), ("syrk", 2.2), ("trsm", 2.5), ("potrf", 1.1)]
REAL_TRACE = ROOT.parent / "shared/samples/traces/cholesky_cpu.paje.gz"
EVENTS = {
    "PajeDefineContainerType 1": "Alias Type Name",
    "PajeDefineStateType 3": "Alias Type Name",
    "PajeDefineEntityValue 6": "Alias Type Name Color",
    "PajeCreateContainer 7": "Time Alias Type Container Name",
    "PajeSetState 10": "Time Container Type Value",
    "PajeSetState 20": "Time Container Type Value Size Params Footprint Tag JobId GFlop",
}


class Task(NamedTuple):
    job: int
    kernel: str
    worker: int
    start: float
    end: float


def simulate(count: int) -> Iterator[Task]:
    """Each task goes to the worker that is free first. One worker is disturbed in every fifth task."""
    noise = random.Random(1)
    free = [(1.0, worker) for worker in range(WORKERS)]
    for job in range(count):
        start, worker = free[0]
        kernel, usual = noise.choice(KERNELS)
        is_slow = noise.random() < (0.2 if worker == DISTURBED else 0.002)
        end = start + usual * noise.lognormvariate(0, 0.04) * (noise.uniform(1.5, 3) if is_slow else 1)
        heapq.heapreplace(free, (end + 0.05, worker))
        yield Task(job, kernel, worker, start, end)


def paje(tasks: Iterator[Task]) -> Iterator[str]:
    """As StarPU writes it, with two states of the runtime's and a twin for each task."""
    for event, fields in EVENTS.items():
        types = {"Time": "date", "Color": "color"}
        lines = [f"% {field} {types.get(field, 'string')}\n" for field in fields.split()]
        yield f"%EventDef {event}\n{''.join(lines)}%EndEventDef\n"
    yield '1 W 0 Worker\n3 WS W "Worker State"\n6 I WS Idle "1 0 0"\n6 Fi WS FetchingInput "1 0 1"\n'
    yield from (f"7 0 w{worker} W 0 CPU{worker}\n" for worker in range(WORKERS))
    for job, kernel, worker, start, end in tasks:
        state = f'{start:.9f}\tw{worker}\tWS\t"{kernel}"'
        yield (
            f"10\t{start - 0.01:.9f}\tw{worker}\tWS\tFi\n10\t{state}\n"
            f"20\t{state}\t11059200\tM960x960x4_M960x960x4\t24c84a50\t0000000000000000\t{job}\t1.769472\n"
            f"10\t{end:.9f}\tw{worker}\tWS\tI\n"
        )


def starvz(tasks: Iterator[Task]) -> Iterator[str]:
    yield "Nature, ResourceId, Type, Start, End, Duration, Depth, Value, Size, Params, Footprint, Tag, JobId, GFlop\n"
    for job, kernel, worker, start, end in tasks:
        row = f"State, CPU{worker}, Worker State"
        yield (
            f"{row}, {start:.6f}, {start:.6f}, 0.000000, 0.000000, {kernel}\n"
            f"{row}, {start:.6f}, {end:.6f}, {end - start:.6f}, 0.000000, {kernel}, 11059200, M960x960x4_M960x960x4, "
            f"24c84a50, 0000000000000000, {job}, 1.769472\n"
            f"{row}, {end:.6f}, {end + 0.05:.6f}, 0.050000, 0.000000, Idle\n"
        )


def chrome(tasks: Iterator[Task], in_pairs: bool = False) -> Iterator[str]:
    """All on one line."""
    name = '{{"ph":"M","name":"thread_name","pid":1,"tid":{0},"args":{{"name":"CPU{0}"}}}}'
    yield '{"traceEvents":[' + ",".join(map(name.format, range(WORKERS)))
    for _, kernel, worker, start, end in tasks:
        event = f',{{"name":"{kernel}","cat":"task","pid":1,"tid":{worker},"ts":{1000 * start:.3f}'
        if in_pairs:
            yield f'{event},"ph":"B"}},{{"pid":1,"tid":{worker},"ts":{1000 * end:.3f},"ph":"E"}}'
        else:
            yield f'{event},"ph":"X","dur":{1000 * (end - start):.3f}}}'
    yield "]}"


def plain(tasks: Iterator[Task]) -> Iterator[str]:
    yield "job,type,resource,start,end\n"
    yield from (f"{job},{kernel},CPU{worker},{start:.6f},{end:.6f}\n" for job, kernel, worker, start, end in tasks)


FORMATS: dict[str, Callable[[Iterator[Task]], Iterator[str]]] = {
    "paje": paje,
    "starvz": starvz,
    "chrome": chrome,
    "chrome-pairs": lambda tasks: chrome(tasks, in_pairs=True),
    "csv": plain,
}


def write_trace(folder: Path, name: str, count: int) -> Path:
    with (folder / "trace").open("w") as file:
        file.writelines(FORMATS[name](simulate(count)))
    return folder / "trace"


def run_other(*command: object) -> Usage:
    started = time.perf_counter()
    silent = subprocess.DEVNULL
    return reap(subprocess.Popen(list(map(str, command)), stdout=silent, stderr=silent, text=True), started)


def against_pj_dump(folder: Path, label: str, rounds: int) -> bool:
    """With --quiet, pj_dump only reads. Our time includes the whole analysis."""
    commands: list[list[object]] = [
        [LAMARCK, "anomalies", folder / "trace", "--json"],
        [LAMARCK, "--version"],
        ["pj_dump", "--quiet", folder / "trace"],
        ["pj_dump", folder / "trace"],
    ]
    usages = [[run_other(*command) for command in commands] for _ in range(rounds)]
    columns = list(zip(*usages, strict=True))
    ours, start, theirs, dumping = (statistics.median(one.cpu_seconds for one in column) for column in columns)
    print(f"{label}, CPU time: lamarck {ours:.4f} s, of which {start:.4f} s to start")
    print(f"  pj_dump {dumping:.4f} s, and with --quiet {theirs:.4f} s")
    return meets_limit("  ratio", ours / theirs, 1)


def open_page(folder: Path) -> bool:
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}/profile", "--window-size=900,3000"]
    usage = run_other("chromium", *flags, f"--screenshot={folder}/page.png", (folder / "page.html").as_uri())
    print(f"  page of {(folder / 'page.html').stat().st_size / 1e6:.2f} MB")
    is_drawn = (folder / "page.png").stat().st_size > 100_000
    return meets_limit("  Chromium's start and a screenshot", usage.seconds, 10, " s") and is_drawn


def at_scale(folder: Path, name: str, count: int, rounds: int) -> bool:
    size = write_trace(folder, name, count).stat().st_size
    found = json.loads(output(folder, "anomalies", "trace", "--json"))
    assert found["tasks"] == count, found["tasks"]
    assert [one.get("resources") for one in found["findings"]] == [[f"CPU{DISTURBED}"]], found["findings"]
    usages = [run(folder, "anomalies", "trace", "--html", "page.html") for _ in range(rounds)]
    print(f"{count:,} tasks as {name}, {size / 1e6:.0f} MB")
    print(f"  CPU time: {statistics.median(usage.cpu_seconds for usage in usages):.2f} s")
    is_quick = meets_limit("  time", statistics.median(usage.seconds for usage in usages), 5, " s")
    return meets_limit("  memory", max(usage.megabytes for usage in usages), 500, " MB") and is_quick


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=1_000_000)
    parser.add_argument("--formats", nargs="+", choices=list(FORMATS), default=list(FORMATS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder to copy the last page and its screenshot to")
    options = parser.parse_args()
    if not (shutil.which("pj_dump") and shutil.which("chromium")):
        parser.error("install pajeng and chromium: ./dev setup pajeng chromium")
    results = []
    with scratch() as folder:
        if REAL_TRACE.exists():
            (folder / "trace").write_bytes(subprocess.check_output(["zcat", REAL_TRACE]))
            results.append(against_pj_dump(folder, "a real trace of 220 tasks", 10 * options.rounds))
        write_trace(folder, "paje", options.tasks // 10)
        results.append(against_pj_dump(folder, f"{options.tasks // 10:,} tasks", options.rounds))
        results += [at_scale(folder, name, options.tasks, options.rounds) for name in options.formats]
        results.append(open_page(folder))
        for page in folder.glob("page.*") if options.keep else []:
            shutil.copy(page, options.keep)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
