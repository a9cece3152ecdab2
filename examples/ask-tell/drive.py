"""Finds the fastest zlib settings that halve a table of numbers, with `lamarck ask-tell` choosing what to try."""

import json
import math
import subprocess
import sys
import time
import zlib
from pathlib import Path
from typing import TypedDict

DATA = "".join(f"{step},{math.sin(step / 50):.4f}\n" for step in range(50_000)).encode()


class Config(TypedDict):
    level: int
    window: int
    memory: int
    strategy: str


def measure(config: Config) -> dict[str, float]:
    strategy = getattr(zlib, config["strategy"])
    packer = zlib.compressobj(config["level"], zlib.DEFLATED, config["window"], config["memory"], strategy)
    started = time.perf_counter()
    packed = packer.compress(DATA) + packer.flush()
    return {"time": time.perf_counter() - started, "ratio": len(DATA) / len(packed)}


def main() -> int:
    budget = [] if any(word.startswith("--budget") for word in sys.argv) else ["--budget", "40"]
    command = ["lamarck", "ask-tell", str(Path(__file__).with_name("problem.json")), *budget, *sys.argv[1:]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as tuner:
        for line in tuner.stdout or ():
            message = json.loads(line)
            if "best" in message:
                print("Best:", json.dumps(message["best"]))
                break
            try:
                answer = {"id": message["id"], "metrics": measure(message["config"])}
            except (ValueError, zlib.error) as error:
                answer = {"id": message["id"], "status": "run_failed", "message": str(error)}
            # Without the flush, both programs would wait for each other.
            print(json.dumps(answer), file=tuner.stdin, flush=True)
    return tuner.returncode


if __name__ == "__main__":
    sys.exit(main())
