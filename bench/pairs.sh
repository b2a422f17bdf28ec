#!/usr/bin/env bash
# Times one core on all 2^32 pairs of bf16 functions, beside a ceiling that compares pow with scalar binary64.
# It needs SLEEF (Debian's libsleef-dev), and takes about a minute for each function.
# Usage: bench/pairs.sh CONFORM [CEILING.c [FUNCTION..]]
# The functions may be pow, hypot and atan2. Another ceiling must print its lines for pow as pair_ceiling.c does.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
conform=${1:?the conform program} ceiling=${2:-$here/pair_ceiling.c}
functions=("${@:3}")
[ ${#functions[@]} -gt 0 ] || functions=(pow)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work LC_ALL=C

arb=flint
[ "$(cc -print-file-name=libflint-arb.so)" = libflint-arb.so ] || arb=flint-arb
cc -O3 -march=native -mprefer-vector-width=512 -fno-trapping-math "$ceiling" -o "$work/ceiling" \
    -lsleefgnuabi -lsleef -l"$arb" -lflint -lmpfr -lm
"$work/ceiling" | grep '^pow' | tee "$work/ceilings"
scalar=$(sed -nE 's/^pow bf16 +scalar binary64 +([0-9.]+) s .*/\1/p' "$work/ceilings")

printf '\n%-8s %10s %10s %8s  %s\n' function conform 'x scalar' MiB 'results (for pow, the target is below 1 x scalar)'
for name in "${functions[@]}"; do
    command time -q -o "$work/time" -f '%U %S %M' "$conform" --device cpu --jobs 1 --op "$name" --format bf16 \
        --include "$here/pair_subjects.h" --expr "to_bf16(${name}f(from_bf16(a), from_bf16(b)))" --ulp 0.501 \
        --cflags '-fno-math-errno -lsleefgnuabi' --out "$work/out" >"$work/log" 2>&1 || [ $? = 1 ] || { cat "$work/log" && exit 1; }
    awk -v name="$name" -v scalar="$scalar" -v results="$(sed -n 's/.*all 4,294,967,296 inputs: //p' "$work/log")" \
        '{ printf "%-8s %8.1f s %10.2f %8.0f  %s\n", name, $1 + $2, ($1 + $2) / scalar, $3 / 1024, results }' "$work/time"
done
