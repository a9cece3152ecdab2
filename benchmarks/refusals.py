"""Time and memory until lamarck refuses input that is past a limit of size, nesting or expansion."""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import LAMARCK, Usage, meets_limit, scratch

Writer = Callable[[Path], object]
SMALL = {"parameters": {"x": {"range": [1, 9]}}, "deterministic": True, "stages": [{"run": ["true", "{x}"]}]}


@dataclass(frozen=True)
class Case:
    label: str
    file: str
    write: Writer
    command: str


def text(content: str) -> Writer:
    return lambda file: file.write_text(content)


def problem(**keys: object) -> Writer:
    return lambda file: file.write_text(json.dumps(SMALL | keys))


def huge(file: Path) -> None:
    with file.open("wb") as output:
        output.truncate(20 << 30)


def endless(file: Path) -> None:
    file.symlink_to("/dev/zero")


def bomb(start: str) -> Writer:
    return lambda file: file.write_bytes(gzip.compress(start.encode()) + gzip.compress(b" " * (1 << 24)) * 200)


def mild_bomb(file: Path) -> None:
    """It expands too little for the limit on the ratio."""
    noise = random.Random(1)
    file.write_bytes(gzip.compress(b"".join(noise.randbytes(2) + b"1,2\n" * 250 for _ in range(4096))) * 512)


def doubling_imports(file: Path) -> None:
    file.write_text('import "0.knowledge"\n')
    for level in range(40):
        file.with_name(f"{level}.knowledge").write_text(f'import "{level + 1}.knowledge"\n' * 2)
    file.with_name("40.knowledge").write_text("x = 1\n")


def t1(values: str) -> Writer:
    parameter = {"Name": "x", "Type": "int", "Values": values}
    return text(json.dumps({"ConfigurationSpace": {"TuningParameters": [parameter]}}))


def cases() -> list[Case]:
    check, fix, load = "check a.json", "tune small.json --fix a.knowledge", "import a"
    doubling = {"d0": "'xx'"} | {f"d{i + 1}": f"d{i} + d{i}" for i in range(60)}
    return [
        Case("a problem of 20 GB", "a.json", huge, check),
        Case("a problem without end", "a.json", endless, check),
        Case("nested arrays", "a.json", text("[" * 3_000_000), check),
        Case("a million values", "a.json", text("[" + "1," * 1_000_000 + "1]"), check),
        Case("100,000 parameters", "a.json", problem(parameters={f"p{i}": [1] for i in range(100_000)}), check),
        Case("nested brackets", "a.json", problem(constraints=["(" * 30_000 + "x" + ")" * 30_000]), check),
        Case("a long sum", "a.json", problem(constraints=["x+" * 30_000 + "x"]), check),
        Case("a text that doubles", "a.json", problem(derived=doubling, constraints=["d60 != x"]), check),
        Case("a range of 1e30", "a.json", problem(parameters={"x": {"range": [0, 1e30], "step": 1}}), check),
        Case("a problem that extends itself", "a.json", problem(extends="a.json"), check),
        Case("a .knowledge file of 20 GB", "a.knowledge", huge, fix),
        Case("imports that double", "a.knowledge", doubling_imports, fix),
        Case("90,000 keys", "a.knowledge", text("".join(f"k{i} = 1\n" for i in range(90_000))), fix),
        Case("a .relevance file without end", "a", endless, "analyze a"),
        Case("a table of 20 GB", "a", huge, load),
        Case("a table without end", "a", endless, load),
        Case("a million columns", "a", text(("x," * 1_000_000 + "time\n") * 2), load),
        Case("a table that unpacks to 3 GB", "a", bomb("x,time\n"), load),
        Case("a table that unpacks to 2 GB, slowly", "a", mild_bomb, load),
        Case("a cell of 8 MB", "a", text("a" * (8 << 20)), load),
        Case("two billion cells", "a", text("a,time" + "," * 19_000 + "\n1,2" * 100_000), load),
        Case("three million T4 entries", "a", text('{"results": [' + "{}," * 3_000_000), load),
        Case("T4 that unpacks to 3 GB", "a", bomb('{"results": ['), load),
        Case("nested T4", "a", text('{"results": [{"configuration": ' + "[" * 3_000_000), load),
        Case("a T1 range of 1e12", "a.json", t1("[i for i in range(10**12)]"), check),
        Case("T1 ranges multiplied", "a.json", t1("[i * j for i in range(10**5) for j in range(10**5)]"), check),
        Case("T1 loops that give nothing", "a.json", t1("[0 for a in range(9999) for b in range(9999) if 0]"), check),
        Case("a trace of 20 GB", "a", huge, "anomalies a"),
        Case("a trace without end", "a", endless, "anomalies a"),
        Case("a trace that unpacks to 3 GB", "a", bomb('{"traceEvents": ['), "anomalies a"),
    ]


def refusal(case: Case) -> tuple[Usage, str]:
    with scratch() as folder:
        problem()(folder / "small.json")
        case.write(folder / case.file)
        started = time.perf_counter()
        with subprocess.Popen([LAMARCK, *case.command.split()], cwd=folder, stderr=subprocess.PIPE, text=True) as child:
            assert child.stderr
            message = child.stderr.read()
            _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) != 2:
            raise RuntimeError(f"{case.label} was not refused: {message}")
        return Usage(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), message


def main() -> int:
    usages = []
    for case in cases():
        usage, message = refusal(case)
        print(f"{usage.seconds:5.2f} s {usage.megabytes:4.0f} MB  {case.label}: {message.strip()[:150]}")
        usages.append(usage)
    quick = meets_limit("the slowest", max(usage.seconds for usage in usages), 1, " s")
    small = meets_limit("the largest", max(usage.megabytes for usage in usages), 200, " MB")
    return 0 if quick and small else 1


if __name__ == "__main__":
    sys.exit(main())
