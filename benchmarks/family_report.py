"""The CPU time of the report of 50 variants, against that of 5."""

import json
import math
import random
import statistics
import sys

from harness import meets_limit, run, scratch

ROUNDS = 5
TRIALS = 60


def report_seconds(variants: int) -> float:
    """The good tile grows with the size. Times have 3 % noise."""
    noise = random.Random(1)
    space = {
        "tile": [2**n for n in range(8)],
        "unroll": [1, 2, 4],
        "simd": [0, 1],
        "spare": [0, 1, 2],
        "order": [0, 1, 2],
    }
    with scratch() as folder:
        sizes = [16 * (n + 1) for n in range(variants)]
        (folder / "p.json").write_text(json.dumps({"variants": {"size": sizes}, "parameters": space}))
        for size in sizes:
            lines = [",".join([*space, "time"])]
            for _ in range(TRIALS):
                values = [noise.choice(choices) for choices in space.values()]
                tile, unroll, simd, *_ = values
                time = size * (1 + math.log2(8 * tile / size) ** 2 / 8) * (1 + 1 / unroll) * (2 - simd)
                lines.append(",".join(map(str, [*values, time * noise.lognormvariate(0, 0.03)])))
            (folder / "t.csv").write_text("\n".join(lines))
            run(folder, "import", "t.csv", "--problem", "p.json", "--variant", f"size={size}")
        return statistics.median(run(folder, "report").cpu_seconds for _ in range(ROUNDS))


def main() -> int:
    few, many = report_seconds(5), report_seconds(50)
    print(f"5 variants: {few:.2f} s, 50 variants: {many:.2f} s")
    return 0 if meets_limit("ratio", many / few, 12, "") else 1


if __name__ == "__main__":
    sys.exit(main())
