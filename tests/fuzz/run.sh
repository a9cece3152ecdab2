#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh BUILD SECONDS [TARGET...]
# BUILD is a Clang build with -DLAMARCK_FUZZ=ON. What the fuzzer learns and finds is kept in BUILD/fuzz.
set -euo pipefail
seeds=$(cd "$(dirname "$0")/seeds" && pwd)
build=$(cd "$1" && pwd)
seconds=$2
shift 2
(($# > 0)) || set -- $(ls "$seeds")
cmake --build "$build" --target fuzzer
status=0
for target in "$@"; do
    folder=$build/fuzz/$target
    mkdir -p "$folder/corpus"
    # With this many counters, libFuzzer's entropic schedule would take more time than the parser.
    if (cd "$folder" && LAMARCK_FUZZ=$target "$build/tests/fuzzer" -max_total_time="$seconds" -max_len=4096 -timeout=25 \
        -malloc_limit_mb=200 -entropic=0 corpus "$seeds/$target" 2>log); then
        echo "$target: $(tail -n 1 "$folder/log")"
    else
        echo "$target: failed; see $folder/log, and add the input that it names to $seeds/$target"
        status=1
    fi
done
exit $status
