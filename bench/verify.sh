#!/usr/bin/env bash
# Times verify on text and on binary results, beside a sweep in one process. It needs 9 GB of temporary space.
# Usage: bench/verify.sh CONFORM
set -euo pipefail
conform=${1:?the conform program} here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
add=(--op add --format bf16)

"$conform" gen "${add[@]}" --quick --answers | sed 's/$/ 01/' >"$work/cases.txt"
cc -O3 -march=native -include "$here/subjects.h" -include stdio.h -x c -o "$work/model" - <<'C'
int main(void) {
    static uint16_t row[65536];
    for (uint32_t a = 0; a < 65536; a++) {
        for (uint32_t b = 0; b < 65536; b++)
            row[b] = narrow(wide(a) + wide(b));
        fwrite(row, sizeof row, 1, stdout);
    }
}
C
"$work/model" >"$work/results.u16"

best() { # LABEL CASES ARGUMENTS..
    for _ in 1 2 3; do command time -f '%e %M' "$conform" "${add[@]}" "${@:3}" 2>&1 >/dev/null; done | sort -g |
        awk -v label="$1" -v cases="$2" 'NR == 1 { printf "%-22s %6.2f s  %7.1f million a second  %3.0f MiB\n", label, $1, cases / $1 / 1e6, $2 / 1024 }'
}
best "text, one core" "$(wc -l <"$work/cases.txt")" verify --jobs 1 "$work/cases.txt"
best "binary" 4294967296 verify "$work/results.u16"
best "in one process" 4294967296 --device cpu --include "$here/subjects.h" --expr 'narrow(wide(a) + wide(b))'
