#!/usr/bin/env bash
# Times all 2^32 bf16 additions beside the GPU ceiling, and a shard of the fma triples: those two parts of gpu-check.
# Usage: bench/gpu.sh CONFORM [CEILING.cu]
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
PARTS=additions,fma-shard "$(dirname "$(realpath "$0")")/../scripts/gpu-check" "${1:?the conform program}" "$out" "${@:2}"
