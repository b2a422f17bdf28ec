#!/usr/bin/env bash
# One table from one run, on one core: nanoseconds a result for every screen and family, beside MPFR and the ceiling.
# Usage: bench/table.sh CONFORM [CEILING.c [TESTFLOAT_BUILD_FOLDER]]
# A screen takes 2^29 inputs in stripes from all over its space, and conform's time includes the subject's.
# CONFORM_ISA chooses the instruction set. It needs SLEEF, and clang, which vectorises F16C's conversions where gcc 12 does not.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
conform=${1:?the conform program} ceiling=${2:-$here/cpu_ceiling.c} testfloat=${3:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work LC_ALL=C
cc -O3 -march=native -mprefer-vector-width=512 "$ceiling" -lmpfr -o "$work/ceiling"
clang -O3 -march=native -I "$here/.." "$here/mpfr.c" -lmpfr -o "$work/mpfr"

best_of_three() { # COMMAND..
    { "$@" && "$@" && "$@"; } | sort -g | sed -n 1p
}

# Prints the nanoseconds for a result, and the seconds for all.
conform_time() { # OPTION..
    rm -rf "$work/out"
    "$conform" --device cpu --jobs 1 "$@" --out "$work/out" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
    sed -nE 's/.*,(exhaustive|sampled|factored),([0-9]+),.*,pass,([0-9.]+),.*/\2 \3/p' "$work/out/results.csv" |
        awk '{ print $2 / $1 * 1e9, $2 }'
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

print_row() { # NAME CONFORM_TIME [MPFR [CEILING [TESTFLOAT]]]
    [ -n "$2" ]
    awk -v name="$1" -v times="$2" -v mpfr="${3:-}" -v limit="${4:-}" -v other="${5:-}" '
        function shown(format, x) { return x ? sprintf(format, x) : "" }
        BEGIN {
            split(times, own, " ")
            printf "%-28s %10s %8.2f %8s %7s %7s %10s\n", name, shown(own[1] < 100 ? "%.2f" : "%.0f", own[1]), own[2],
                shown("%.2f", limit), shown("%.0f", mpfr), shown("%.0f", mpfr / own[1]), shown("%.0f", other)
        }'
}

printf '%-28s %10s %8s %8s %7s %7s %10s\n' '' conform seconds ceiling MPFR 'x MPFR' TestFloat
for op in add mul div lt convert fma; do
    for format in bf16 f16; do
        for round in rn rz; do
            row=("$op" "$format" "$round") share=(--shard 1/8) limit=
            [ "$op $round" != 'lt rz' ] || continue
            [ $op != fma ] || share=(--full --shard 100000/2^19)
            [ "${row[*]}" != 'add bf16 rn' ] || limit=$("$work/ceiling" | awk '/^subject \+ screen/ { print $4 / 4.294967296 }')
            print_row "${row[*]}" "$(best_of_three conform_time --cc clang --suite "$here/screens.yaml" --subject "${row[*]}" "${share[@]}")" \
                "$(best_of_three "$work/mpfr" "${row[@]}")" "$limit" "$(testfloat_time "${row[@]}")"
        done
    done
done

sleef=(--cflags '-fno-math-errno -lsleefgnuabi')
print_row 'exp f32' "$(conform_time --op exp --format f32 --ulp 1.001 --typed --include "$here/function_subjects.h" \
    --expr 'expf(a)' "${sleef[@]}")" "$("$work/mpfr" exp f32 rn)"
print_row 'pow bf16' "$(conform_time --op pow --format bf16 --ulp 0.501 --include "$here/pair_subjects.h" \
    --expr 'to_bf16(powf(from_bf16(a), from_bf16(b)))' "${sleef[@]}" --shard 1/16)" "$("$work/mpfr" pow bf16 rn)"
print_row 'comparison bf16' "$(conform_time --format bf16 --include "$here/subjects.h" --expr 'narrow(wide(a) + wide(b))' \
    --against 'narrow(wide(b) + wide(a))' --shard 1/8)"
print_row 'stochastic f32>bf16' "$(conform_time --subject 'add and truncate')"
print_row 'fill_random bf16' "$(conform_time --op fill_random --format bf16 --subject 'squares32 fill' --count 2^28)"
print_row 'quantize bf16>mxfp4' "$(conform_time --op quantize --format mxfp4)"
print_row 'dequantize mxfp4>bf16' "$(conform_time --op dequantize --format mxfp4)"

# These count rows.
for subject in 'vector sum in bf16' 'vector argmax' 'radix sort ascending' 'vector softmax' 'vector layer_norm' \
    'vector matmul' 'online attention' 'direct conv2d'; do
    print_row "$subject" "$(conform_time --format bf16 --subject "$subject")"
done
