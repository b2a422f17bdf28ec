#!/usr/bin/env bash
# Times the matrix operations on plain C kernels: the default run, a quick one, and one case at two sizes.
# Usage: bench/matrices.sh CONFORM
set -euo pipefail
conform=${1:?the conform program}

measure() { # LABEL ARGUMENTS..
    /usr/bin/time -f "$1: %e s, %U s of CPU, %M KiB" "$conform" --suite "$(dirname "$0")/matrices.yaml" "${@:2}" >/dev/null
}

# The second shape of each takes ten times the products of the first.
while IFS='|' read -r op small large; do
    measure "$op --quick" --op "$op" --quick
    measure "$op" --op "$op"
    measure "$op $small" --op "$op" --case "pattern=normal $small"
    measure "$op $large" --op "$op" --case "pattern=normal $large"
done <<'SHAPES'
matmul|m=1000 n=500 k=200|m=10000 n=500 k=200
attention|m=500 n=500 k=64|m=500 n=5000 k=64
conv2d|m=56 n=56 k=32 filters=64 kernel_h=3 kernel_w=3|m=56 n=542 k=32 filters=64 kernel_h=3 kernel_w=3
SHAPES
