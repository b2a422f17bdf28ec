#!/usr/bin/env bash
# Times each kind of array check at one length and at ten times it, then the whole family for bf16 and f16.
# Usage: bench/arrays.sh CONFORM
# Times are the subjects' own, without compiling. n log n would make the ratio 11.6.
set -euo pipefail
conform=${1:?the conform program}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

seconds() { # ARGUMENTS..
    "$conform" --device cpu --out "$work" "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
    grep -oE ',pass,[0-9.]+' "$work/results.csv" | awk -F, '{ total += $3 } END { print total }'
}

while IFS='|' read -r subject op settings; do
    choice=(--subject "$subject" --op "$op" --format f16)
    short=$(seconds "${choice[@]}" --case "$settings n=2000000")
    long=$(seconds "${choice[@]}" --case "$settings n=20000000")
    awk "BEGIN { printf \"%-12s %.3f s, then %.3f s: %.1f x\\n\", \"$op\", $short, $long, $long / $short }"
done <<'CASES'
squares32 fill|fill_random|key=1019827666124465388
vector dot in f32|dot|pattern=uniform
vector argmax|argmax|pattern=bits
heap top-k largest|topk|pattern=bits k=100
radix sort ascending|sort|pattern=bits
CASES
for format in bf16 f16; do
    echo "$format: $(seconds --format "$format" --op 'fill_random,iota,sum,dot,arg*,topk,sort') s"
done
