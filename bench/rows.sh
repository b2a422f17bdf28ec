#!/usr/bin/env bash
# Times each row operation with a plain C subject, compiling included, and then one shape and ten times it.
# Usage: bench/rows.sh CONFORM [OP..]
set -euo pipefail
conform=${1:?the conform program}
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

measure() { # ARGUMENTS..
    XDG_CACHE_HOME=$(mktemp -d -p "$work") /usr/bin/time -f '%e s (%U s of CPU), %M KiB' -o "$work/time" \
        "$conform" --suite "$(dirname "$0")/rows.yaml" --jobs 2 --out "$work/out" "$@" >"$work/log" 2>&1 ||
        { cat "$work/log" >&2 && exit 1; }
    cat "$work/time"
}

[ $# -gt 0 ] || set -- softmax log_softmax logsumexp cumsum mean var amax rms_norm layer_norm
for op; do
    printf '%-12s %s; --quick %s\n' "$op" "$(measure --op "$op")" "$(measure --op "$op" --quick)"
done
for shape in 'm=16 n=100000' 'm=160 n=100000' 'm=16 n=1000000'; do
    echo "layer_norm $shape: $(measure --op layer_norm --case "pattern=normal $shape eps=1e-5")"
done
