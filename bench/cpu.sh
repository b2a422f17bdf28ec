#!/usr/bin/env bash
# Times whole conform processes on all 2^32 bf16 additions beside the CPU ceiling, and prints the ratios.
# Usage: bench/cpu.sh CONFORM [CEILING.c [ROUNDS]]
# The cases take turns and each keeps its best time, so that a busy spell does not fall on one of them.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
conform=${1:?the conform program} ceiling=${2:-$here/cpu_ceiling.c} rounds=${3:-3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work LC_ALL=C
cc -O3 -march=native -mprefer-vector-width=512 "$ceiling" -lmpfr -o "$work/ceiling"

add='narrow(wide(a) + wide(b))'
sweep() { # NAME JOBS EXPECTED_STATUS CODE [OPTION..]
    local status=0 op=add format=bf16
    [[ $1 != to_* ]] || op=convert
    [ "$1" != to_fp8 ] || format=e8m0
    command time -q -a -o "$work/times" -f "$1 %e %M" "$conform" --device cpu --op $op --format $format \
        --include "$here/subjects.h" --jobs "$2" --expr "$4" "${@:5}" >"$work/$1.log" || status=$?
    [ "$status" = "$3" ] || { cat "$work/$1.log" && exit 1; }
}

for ((round = 0; round < rounds; round++)); do
    "$work/ceiling" | awk '/^subject \+ screen/ {print "ceiling", $4} /^MPFR/ {print "mpfr", $4}' >>"$work/times"
    sweep clean 1 0 "$add"
    sweep last_bit 1 1 "$add ^ (b & 1)"
    sweep sign 1 1 "$add ^ b << 15"
    sweep recorded 1 0 "$add" --out "$work/out"
    sweep recorded_wrong 1 1 "$add ^ (b & 1)" --out "$work/out"
    sweep to_bf16 1 0 '(a & 0x7fffffff) > 0x7f800000 ? 0x7fc0 : a >> 16' --from f32 --round rz
    sweep to_fp8 1 0 'a >> 23 & 255' --from f32 --round rz
    sweep two_cores 2 0 "$add"
done

head -n 2 "$work/clean.log"
awk '
    !($1 in best) || $2 < best[$1] { best[$1] = $2 }
    $3 > memory { memory = $3 }
    function row(label, name, ratio, meaning) { printf "%-42s %7.2f s  %6.2f %s\n", label, best[name], ratio, meaning }
    END {
        row("ceiling, subject + screen", "ceiling", 1, "x the ceiling")
        row("MPFR on every result (extrapolated)", "mpfr", best["mpfr"] / best["ceiling"], "x the ceiling")
        row("conform, one core", "clean", best["clean"] / best["ceiling"], "x the ceiling (target: at most 1.05)")
        row("half the results wrong in the last bit", "last_bit", best["last_bit"] / best["clean"], "x clean (target: at most 3)")
        row("half the results wrong in sign", "sign", best["sign"] / best["clean"], "x clean (target: at most 3)")
        row("clean, with --out", "recorded", best["recorded"] / best["clean"], "x clean (target: at most 1.1)")
        row("wrong in the last bit, with --out", "recorded_wrong", best["recorded_wrong"] / best["clean"], "x clean (target: at most 1.5)")
        row("f32 to an 8-bit format", "to_fp8", best["to_fp8"] / best["to_bf16"], "x f32 to bf16 (target: at most 1.5)")
        row("conform, two cores", "two_cores", best["clean"] / best["two_cores"], "x as fast as one (target: at least 1.8)")
        printf "largest process, compilers included: %.0f MiB (target: under 256)\n", memory / 1024
    }' "$work/times"
