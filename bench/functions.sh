#!/usr/bin/env bash
# Times one core on all 2^32 inputs of five f32 functions, and prints what judging adds to each subject, beside what
# the ceiling's polynomial adds to exp. It needs SLEEF (Debian's libsleef-dev), and takes a few minutes.
# Usage: bench/functions.sh CONFORM [CEILING.c [FUNCTION..]]
# Another ceiling must print lines as function_ceiling.c does. Only its lines for exp are read.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
conform=${1:?the conform program} ceiling=${2:-$here/function_ceiling.c}
functions=("${@:3}")
[ ${#functions[@]} -gt 0 ] || functions=(exp log tanh sin gelu)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work LC_ALL=C

build() { # SOURCE PROGRAM
    cc -O3 -march=native -mprefer-vector-width=512 -fno-math-errno -fno-trapping-math "$1" -o "$work/$2" \
        -lsleefgnuabi -lsleef -l"$arb" -lflint -lmpfr -lm
}
seconds() { # FILE PATTERN
    sed -nE "s/^$2 +([0-9.]+) s .*/\1/p" "$work/$1"
}

arb=flint
[ "$(cc -print-file-name=libflint-arb.so)" = libflint-arb.so ] || arb=flint-arb
build "$here/function_ceiling.c" own
build "$ceiling" ceiling
"$work/own" >"$work/alone"
"$work/ceiling" >"$work/ceilings"
added=$(awk "BEGIN { print $(seconds ceilings 'exp f32 +polynomial') - $(seconds ceilings 'exp f32 +subject alone') }")
printf "The ceiling's polynomial adds %.2f s to exp. For exp the target is at most 3 times that, and the aim 1.1.\n\n" "$added"

printf '%-6s %10s %10s %10s %10s %8s  %s\n' function subject conform added 'x ceiling' MiB results
for name in "${functions[@]}"; do
    # In its tail, gelu magnifies the rounding of erfc's operand. A failing run would time the diagnosis too.
    ulp=$([ "$name" = gelu ] && echo 512 || echo 1.001)
    command time -q -o "$work/time" -f '%U %S %M' "$conform" --device cpu --jobs 1 --op "$name" --format f32 --typed \
        --include "$here/function_subjects.h" --expr "${name}f(a)" --cflags '-fno-math-errno -fno-trapping-math -lsleefgnuabi' --ulp "$ulp" \
        --out "$work/out" >"$work/log" 2>&1 || [ $? = 1 ]
    awk -v name="$name" -v alone="$(seconds alone "$name f32 +subject alone")" -v ceiling="$added" \
        -v results="$(sed -n 's/.*all 4,294,967,296 inputs: //p' "$work/log")" '{
            total = $1 + $2
            printf "%-8s %8.2f s %8.2f s %8.2f s %10.2f %8.0f  %s\n", name, alone, total, total - alone,
                (total - alone) / ceiling, $3 / 1024, results
        }' "$work/time"
done
