#!/usr/bin/env bash
# With no GPU: the registers, spills and instructions for each result of the fma kernels and of the ceiling's.
# Usage: bench/kernels.sh BUILD_FOLDER [CEILING.cu]
# It needs nvcc, nvdisasm and cuobjdump. It fails if --use_fast_math changes an instruction of the screen.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
build=${1:?a configured build folder} ceiling=${2:-$here/fma_ceiling.cu}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work LC_ALL=C
cmake --build "$build" --target cubin >/dev/null
"$build/cubin" sm_90 "$here/fma.yaml" >"$work/conform.cubin"
"$build/cubin" sm_90 "$here/fma.yaml" --use_fast_math >"$work/fast.cubin"
nvcc -O3 -arch=sm_90 -cubin "$ceiling" -o "$work/ceiling.cubin"

# The hot path is the first stretch without a label or a branch that holds the subject's HFMA2. Each result has
# one FFMA.RM.
row() { # LABEL CUBIN KERNEL
    local usage
    usage=$(cuobjdump -res-usage "$2" 2>&1 | grep -A1 "Function $3:" | grep -oE '(REG|STACK):[0-9]+' | cut -d: -f2 | xargs)
    nvdisasm -c "$2" | awk -v label="$1" -v kernel=".text.$3:" -v usage="$usage" '
        /^\.text/ { inside = $1 == kernel }
        !inside || found { next }
        /^ +\/\*[0-9a-f]+\*\// { count++; results += /FFMA\.RM /; subject += /HFMA2/ }
        /^\.L_/ || / BRA / { if (subject && results) found = 1; else count = results = subject = 0 }
        END { split(usage, u); printf "%-24s %9d %13d %21.1f\n", label, u[1], u[2], count / results }'
}

printf '%-24s %9s %13s %21s\n' kernel registers 'spilled bytes' 'instructions a result'
row 'ceiling, bf16' "$work/ceiling.cubin" _Z9fma_sweepILi1EEvjPy
labels=('__hfma, bf16' '__hfma, f16' '__hfma2, bf16' '__hfma2, f16')
for k in "${!labels[@]}"; do row "${labels[k]}" "$work/conform.cubin" "conform_triples_$k"; done

floats() { nvdisasm -c "$1" | grep -oE ' (FFMA|FSETP|FADD|FMUL)[A-Z.]*' | sort | uniq -c; }
diff <(floats "$work/conform.cubin") <(floats "$work/fast.cubin")
echo "--use_fast_math leaves the screen's floating-point instructions as they are"
