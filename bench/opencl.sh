#!/usr/bin/env bash
# Times all 2^32 half additions on the first OpenCL device, which needs cl_khr_fp16, beside that kernel alone and
# conform's fastest sweep of additions on the CPU. Each figure is the best of RUNS runs (default 3).
# Usage: bench/opencl.sh CONFORM [RUNS]
set -euo pipefail
conform=${1:?the conform program} runs=${2:-3} here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -O2 "$here/opencl_ceiling.c" -lOpenCL -o "$work/kernel"

timed() { # ARGUMENTS..
    local TIMEFORMAT='%R %U %S'
    { time "$conform" --op add "$@" >"$work/log" 2>&1; } 2>"$work/time" || { cat "$work/log" >&2 && return 1; }
    grep -q 'all 4,294,967,296 inputs: exact' "$work/log"
    awk '{ print $1, $2 + $3 }' "$work/time"
}

for _ in $(seq "$runs"); do
    "$work/kernel" >>"$work/kernel.times"
    timed --device cpu --format bf16 --include "$here/subjects.h" --expr 'narrow(wide(a) + wide(b))' >>"$work/cpu.times"
    timed --device opencl:0 --format f16 --typed --expr 'a + b' >>"$work/opencl.times"
done
awk 'FNR == 1 { file++ }
    { for (i = 1; i <= 2; i++) if (FNR == 1 || $i < best[file, i]) best[file, i] = $i }
    END {
        split("the kernel alone,a sweep on the CPU,conform on OpenCL", label, ",")
        printf "%-34s %8s %10s\n", "", "clock", "processor"
        for (f = 1; f <= 3; f++) printf "%-34s %6.2f s %8.2f s\n", label[f], best[f, 1], best[f, 2]
        printf "%-34s %8.2f %10.2f  (target: at most 1)\n", "over 3 x the kernel + the sweep",
            best[3, 1] / (3 * best[1, 1] + best[2, 1]), best[3, 2] / (3 * best[1, 2] + best[2, 2])
    }' "$work/kernel.times" "$work/cpu.times" "$work/opencl.times"
