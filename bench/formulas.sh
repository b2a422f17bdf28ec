#!/usr/bin/env bash
# Wall time and peak memory of formulas in one 16-bit operand, with a warm compile cache.
# Usage: bench/formulas.sh PROGRAM [OPTION..]
set -euo pipefail
program=${1:?the conform program}
header=$(dirname "$(dirname "$(realpath "$0")")")/tests/subjects.h
measure() { # FORMULA ROUNDING CODE
    local command=("$program" --device cpu --format bf16 --include "$header" --formula "$1" --round "$2" --expr "$3" "${options[@]}")
    "$program" explain --device cpu --format bf16 --include "$header" --op neg --expr "$3" 1 >/dev/null || true
    command time -q -f "%e s, %U s of CPU, %M KiB: $1, $2" "${command[@]}" >/dev/null || (($? == 1))
}
options=("${@:2}")
measure 'silu(a)' rn 'to_bf(bf(a) / (1 + expf(-bf(a))))'
measure 'gelu(a)' rn 'to_bf(0.5f * bf(a) * (1 + erff(bf(a) * 0.70710678f)))'
measure '0.5*a*(1+erf(a/sqrt(2)))' rd 'to_bf(0.5f * bf(a) * erfcf(bf(a) * -0.70710678f))'
measure '0.5*a*(1+tanh(sqrt(2/pi)*(a+0.044715*a^3)))' rz a
measure 'mish(a)' rn 'to_bf(bf(a) * tanhf(log1pf(expf(bf(a)))))'
measure 'exp(log(a))' rz a
measure 'sin(a)*sin(a)+cos(a)*cos(a)' rd 0x3f80
measure 'sin(a)*sin(a)+cos(a)*cos(a)-1' rn 0
measure 'erfinv(erf(a))' rn a
