#!/usr/bin/env bash
# The screens' cost for each input, in one core's nanoseconds, with and without a domain.
# Usage: bench/domains.sh [PROGRAM [OPTION..]]
set -euo pipefail
program=${1:-build/conform}
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

measure() {
  local label=$1
  shift
  "$program" --device cpu --jobs 1 --include "$(dirname "$0")/subjects.h" --out "$out/run" "$@" >/dev/null
  python3 -c 'import json, sys
row = json.load(open(sys.argv[1]))["subjects"][0]
print("%-36s %14d inputs %7.3f ns" % (sys.argv[2], row["inputs"], 1e9 * row["seconds"] / row["inputs"]))' "$out/run/run.json" "$label"
}

add=(--op add --format bf16 --expr 'narrow(wide(a) + wide(b))' "${@:2}")
narrow=(--op convert --from f32 --format bf16 --typed --expr 'narrow(a)' "${@:2}")
fused=(--op fma --format bf16 --ulp 1 --expr 'narrow(fmaf(wide(a), wide(b), wide(c)))' "${@:2}")
measure 'add' "${add[@]}"
measure 'add, both in [-8,8]' "${add[@]}" --domain 'a=[-8,8] b=[-8,8]'
measure 'add, b in [1,256]' "${add[@]}" --domain 'b=[1,256]'
measure 'convert' "${narrow[@]}"
measure 'convert, a in [-8,8]' "${narrow[@]}" --domain 'a=[-8,8]'
measure 'fma, sampled' "${fused[@]}"
measure 'fma, sampled, all in [-8,8]' "${fused[@]}" --domain 'a=[-8,8] b=[-8,8] c=[-8,8]'
