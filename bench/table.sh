#!/usr/bin/env bash
# One table from one run, on one core: nanoseconds a result for conform's screens, the ceiling, MPFR and TestFloat.
# Usage: bench/table.sh CONFORM [CEILING.c [TESTFLOAT_BUILD_FOLDER]]
# conform takes 2^30 inputs in stripes from all over each space, and its time includes the subject's.
# It needs clang, which vectorises F16C's conversions where gcc 12 does not.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
conform=${1:?the conform program} ceiling=${2:-$here/cpu_ceiling.c} testfloat=${3:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work LC_ALL=C
cc -O3 -march=native -mprefer-vector-width=512 "$ceiling" -lmpfr -o "$work/ceiling"
clang -O3 -march=native -I "$here/.." "$here/mpfr.c" -lmpfr -o "$work/mpfr"

least() { sort -g "$work/$1.times" | sed -n 1p; }

conform_time() { # ISA OP FORMAT ROUND
    local share=(--shard 1/4)
    [ "$2" != fma ] || share=(--full --shard 100000/2^18)
    CONFORM_ISA=$1 "$conform" --device cpu --cc clang --jobs 1 --suite "$here/screens.yaml" --subject "${*:2}" "${share[@]}" \
        --out "$work/out" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
    awk -F, 'NR == 2 { print $14 / $8 * 1e9 }' "$work/out/results.csv"
}

# Its generator piped into its verifier, on one core. Of bf16 it has only conversions.
testfloat_time() { # OP FORMAT ROUND
    local -A functions=([add.f16]=f16_add [mul.f16]=f16_mul [div.f16]=f16_div [lt.f16]=f16_lt [fma.f16]=f16_mulAdd
        [convert.f16]=f32_to_f16 [convert.bf16]=f32_to_bf16) modes=([rn]=-rnear_even [rz]=-rminMag) levels=([fma]=1)
    [ -n "$testfloat" ] && [ -n "${functions[$1.$2]:-}" ] || return 0
    local began=$EPOCHREALTIME case=("${modes[$3]}" -tininessafter "${functions[$1.$2]}") core
    core=$(taskset -cp $$ | grep -oE '[0-9]+$')
    taskset -c "$core" "$testfloat/testfloat_gen" -level "${levels[$1]:-2}" "${case[@]}" |
        taskset -c "$core" "$testfloat/testfloat_ver" "${case[@]}" >"$work/log" 2>&1
    grep -aoE '[0-9]+ tests performed' "$work/log" | awk -v began="$began" -v ended="$EPOCHREALTIME" '{ print (ended - began) / $1 * 1e9 }'
}

printf '%-16s %8s %8s %8s %7s %10s %7s %9s\n' screen AVX-512 AVX2 ceiling MPFR TestFloat 'x MPFR' 'AVX2/512'
for op in add mul div lt convert fma; do
    for format in bf16 f16; do
        for round in rn rz; do
            [ "$op $round" != 'lt rz' ] || continue
            row=("$op" "$format" "$round") limit=
            [ "${row[*]}" != 'add bf16 rn' ] || limit=$("$work/ceiling" | awk '/^subject \+ screen/ { print $4 / 4.294967296 }')
            rm -f "$work"/*.times
            for _ in 1 2 3 4 5; do
                conform_time avx512 "${row[@]}" >>"$work/wide.times"
                conform_time avx2 "${row[@]}" >>"$work/narrow.times"
                "$work/mpfr" "${row[@]}" >>"$work/mpfr.times"
            done
            wide=$(least wide) narrow=$(least narrow) mpfr=$(least mpfr)
            awk -v name="${row[*]}" -v wide="$wide" -v narrow="$narrow" -v limit="$limit" -v mpfr="$mpfr" \
                -v other="$(testfloat_time "${row[@]}")" 'BEGIN {
                printf "%-16s %8.2f %8.2f %8s %7.0f %10s %7.0f %9.2f\n", name, wide, narrow,
                    limit ? sprintf("%.2f", limit) : "", mpfr, other ? sprintf("%.0f", other) : "", mpfr / wide, narrow / wide }'
        done
    done
done
