"""The winner of `lamarck flags` on a program of yours, against what an expert would build it with."""

import argparse
import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness import LAMARCK, scratch
from intervals import geometric_interval

EXPERT_FLAGS = "-O3 -march=native"
ROUNDS = 12


def shell(line: str, folder: Path) -> None:
    subprocess.run(line, shell=True, cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def with_flags(build: str, flags: str) -> str:
    return build.replace("{flags}", shlex.quote(flags))


def build_in(folder: Path, tree: Path, line: str) -> None:
    shutil.copytree(tree, folder, dirs_exist_ok=True, symlinks=True)
    shell(line, folder)


def build_with_profile(folder: Path, tree: Path, build: str, run: str) -> None:
    build_in(folder, tree, with_flags(build, f"{EXPERT_FLAGS} -fprofile-generate"))
    shell(run, folder)
    shell("find . ! -type d ! -name '*.gcda' -delete", folder)
    build_in(folder, tree, with_flags(build, f"{EXPERT_FLAGS} -fprofile-use -fprofile-correction"))


def times_in_turns(runs: dict[str, tuple[Path, str]], seed: int) -> dict[str, list[float]]:
    order = random.Random(seed)
    times: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name in order.sample(list(runs), len(runs)):
            started = time.perf_counter()
            shell(runs[name][1], runs[name][0])
            times[name].append(time.perf_counter() - started)
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--build", required=True, help="with {flags} as a value, as in CFLAGS={flags}")
    parser.add_argument("--run", required=True)
    parser.add_argument("--clang-build", help="the same for Clang, if it can compile the program")
    parser.add_argument("--budget", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with scratch() as folder:
        command = [LAMARCK, "flags", "--build", args.build, "--run", args.run, "--json"]
        command += ["--budget", str(args.budget), "--seed", str(args.seed)]
        environment = os.environ | {"XDG_STATE_HOME": str(folder)}
        searched = subprocess.run(command, cwd=args.tree, env=environment, stdout=subprocess.PIPE, check=True)
        answer = json.loads(searched.stdout)
        print(json.dumps({key: answer[key] for key in ("recipe", "statuses")}), flush=True)
        runs = {name: (folder / name, args.run) for name in ("baseline", "native", "profile", "clang")}
        runs["winner"] = (folder / "winner", answer["recipe"]["run"])
        build_in(folder / "winner", args.tree, answer["recipe"]["build"])
        build_in(folder / "baseline", args.tree, with_flags(args.build, "-O2"))
        build_in(folder / "native", args.tree, with_flags(args.build, EXPERT_FLAGS))
        build_with_profile(folder / "profile", args.tree, args.build, args.run)
        if args.clang_build:
            build_in(folder / "clang", args.tree, with_flags(args.clang_build, EXPERT_FLAGS))
        else:
            del runs["clang"]
        times = times_in_turns(runs, args.seed)
    means = {name: statistics.geometric_mean(seconds) for name, seconds in times.items()}
    print("Speed-up over -O2:", ", ".join(f"{name} {means['baseline'] / means[name]:.2f}" for name in means))
    best = min(means.keys() - {"baseline", "winner"}, key=means.__getitem__)
    lead = geometric_interval([theirs / ours for theirs, ours in zip(times[best], times["winner"], strict=True)])
    print(f"Winner over {best}: {lead}")
    return 0 if lead.high >= 1 else 1


if __name__ == "__main__":
    sys.exit(main())
