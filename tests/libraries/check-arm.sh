#!/usr/bin/env bash
# Runs the Arm subjects of the cpu suite under qemu-user: as they are, on lesser processors, and with planted faults.
# scripts/test-ports calls it. The qemu must have FEAT_EBF16, as 10.0 does and 7.2 does not.
# Usage: tests/libraries/check-arm.sh QEMU ARM_ROOT ARM_CONFORM
set -euo pipefail
qemu=$1 root=$2 conform=$3
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A cross compiler has no "native".
cat >"$work/cc" <<'SCRIPT'
#!/bin/bash
exec aarch64-linux-gnu-gcc "${@/#-march=native/-march=$ARM_FEATURES}"
SCRIPT
chmod +x "$work/cc"
export QEMU_CPU=max ARM_FEATURES=armv8.6-a+fp16

run() { # OPTION..
    rm -rf "$work/run"
    "$qemu" -L "$root" "$conform" --device cpu --timeout 900 --cc "$work/cc" --out "$work/run" "$@" >"$work/log" 2>&1 || true
    tail -n 1 "$work/log"
}

expect() { # TIMES PATTERN
    [ "$(grep -cE -- "$2" "$work/log")" = "$1" ] || { cat "$work/log" && echo "wanted $1 of: $2" && false; } >&2
}

run --quick --subject 'v*_f16*,vcvt*,vbf*'
# gcc 12 compiles these two to FMAXNM and FMINNM, which lose a NaN.
expect 1 '^FAIL +2 failed, 0 errors, [0-9]+ passed, 0 skipped'
expect 2 '^FAIL +v(max|min)h_f16 '
expect 1 '^cpu: aarch64, emulated by qemu'
for file in run.json report.html; do grep -q 'emulated by qemu' "$work/run/$file"; done

run --subject 'vbfdot*'
expect 1 '^PASS +0 failed, 0 errors, 2 passed'
expect 1 'rounded to odd, the sum so far added last, each product rounded; reproduces all'
expect 1 'rounded to nearest, .* the sum so far added last; reproduces all'

# These have BF16 without EBF16, and neither BF16 nor FP16.
QEMU_CPU=neoverse-v1 ARM_FEATURES=armv8.4-a+fp16+bf16 run --subject 'vbf*' --case 'pattern=uniform m=4 n=9'
expect 1 '^PASS +0 failed, 0 errors, 2 passed, 2 skipped'
QEMU_CPU=cortex-a72 ARM_FEATURES=armv8-a run --quick --subject vcvt_f32_f16,vaddh_f16,vcvth_bf16_f32
expect 1 '^PASS +0 failed, 0 errors, 1 passed, 2 skipped'

planted=(--cflags "-include '$here/planted_arm.h'")
run "${planted[@]}" --subject vsqrth_f16,vrndnq_f16
expect 1 '^FAIL +vsqrth_f16 .* 65,536 inputs: 1 failing'
expect 1 '^FAIL +vrndnq_f16 .* 3 failing \(1 distinct input\)'
run "${planted[@]}" --subject vcvth_bf16_f32 --shard 0/4096
expect 1 '^FAIL +vcvth_bf16_f32 .*: 1 failing'
run "${planted[@]}" --subject 'vbf*' --case 'pattern=uniform m=4 n=2'
expect 4 '^FAIL +vbf.* 4 rows: 1 failing'
