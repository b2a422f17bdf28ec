# shellcheck shell=bash disable=SC2154
# The parts of gpu-check, most valuable first. Each runs in a folder of its own, and fails with its first command that does.
# The variables that are not set here come from gpu-check.

part device 20 alone "the GPU is found"
part cuda 200 shared "suite cuda: packed, math, fp8, reductions, tensor cores"
part ptx 150 shared "suite ptx"
part selftest 150 shared "every screen agrees with MPFR"
part planted 40 shared "one fault in 2^32 is found, and nothing else"
part triples 60 shared "the fused fma screen gives the CPU's verdicts"
part shipped 90 shared "each kind of fault is caught, and right subjects pass"
part counts 60 shared "many wrong results get the CPU's counts and witnesses"
part diagnosis 60 shared "diagnoses and plots are the CPU's"
part copied 40 shared "formulas, f32, stochastic rounding and comparisons get the CPU's verdicts"
part fast-math 30 shared "--use_fast_math reaches the subject and not the screen"
part library 60 shared "libconform checks a CUDA program's kernel"
part python 90 shared "Python checks PyTorch and Triton on the GPU"
part all 30 shared "--device all gives one GPU's verdict"
part additions 40 alone "all 2^32 bf16 additions, timed against the ceiling"
part fma-shard 40 alone "a shard of the fma triples, timed"
part bad-kernel 20 alone "a kernel that faults is an error, and the next subject runs"
part fma-walk 400 alone "all 2^48 bf16 fma triples"

# What a rehearsal replaces.
suite_cuda=cuda suite_ptx=ptx suite_additions=$root/bench/add.yaml suite_fma=$root/bench/fma.yaml
header=cuda_bf16.h hadd='__bfloat16_as_ushort(__hadd(__ushort_as_bfloat16(a), __ushort_as_bfloat16(b)))'
planted_suites=(faults kernels small packed)
trap_code='*(volatile unsigned *)(8ul * a)'
pairs=$((1 << 32)) triples=$((1 << 48)) timed_shard=100/256
conform() { with_libraries "$program" "$@"; }

subjects=(--include "$root/tests/subjects.h")
beside=$(dirname "$program")

# gpu-kit puts in lib/ what this machine may lack.
with_libraries() { LD_LIBRARY_PATH=$beside/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$@"; }

note() { echo "$*" >>notes; }
not_run() { note "$@" && exit "$NOT_RUN"; }

figure() { # RUN TEXT
    if grep -q 'not a GPU' "$1/run.json"; then note "the test double gives no figures"; else note "$2"; fi
}

run() { # NAME EXPECTED_STATUS ARGUMENT..
    local status=0
    conform --device "$device" --out "$1" "${@:3}" >"$1.log" 2>&1 || status=$?
    [ $status = "$2" ] && return
    note "$1: exit status $status, not $2: $(tail -n 1 "$1.log")"
    return 1
}

# Everything but the timings.
verdicts() { # RUN
    sed -E 's/,(pass|fail),[0-9.e-]+,/,\1,/' "$1/results.csv"
    cat "$1/failures.csv"
    grep -E '^ *"(digest|histogram|map|worst_sizes)":' "$1/run.json"
}

same_verdicts() { # RUN RUN
    verdicts "$1" >"$1.verdicts"
    verdicts "$2" >"$2.verdicts"
    diff "$1.verdicts" "$2.verdicts" || { note "$1 and $2 differ" && false; }
}

same_as_cpu() { # NAME ARGUMENT..
    run "$1" 1 "${@:2}"
    device=cpu run "$1-cpu" 1 "${@:2}"
    same_verdicts "$1" "$1-cpu"
}

need_library() {
    [ -e "$beside/libconform.so" ] || not_run "there is no libconform.so beside the program; see scripts/gpu-kit"
}

check_device() {
    nvidia-smi || true
    conform devices >listed
    note "$(conform --version); $(nproc) cores"
    grep -F " $device: " listed >>notes || { note "there is no $device" && false; }
}

# An error is conform's own fault. A failing subject is a finding, about the vendor's code or the suite's contract.
# The quick run comes first, so that every subject has run if time is short.
vendor_suite() { # SUITE
    local options=(--device "$device" --suite "$1" --waivers "$root/tests/gpu_findings.yaml") quick=0 standard=0
    conform "${options[@]}" --quick --out quick >quick.log 2>&1 || quick=$?
    note "quick: $(grep 'results checked' quick.log || tail -n 1 quick.log)"
    conform "${options[@]}" --out standard >standard.log 2>&1 || standard=$?
    note "standard: $(grep 'results checked' standard.log || tail -n 1 standard.log)"
    sed -nE 's/^(ERROR|FAIL|WAIVED) +(.*  \[[^]]*\]).*/\1 \2/p' quick.log standard.log | sort -u |
        sed 's/^ERROR/error:/; s/^FAIL/new finding:/; s/^WAIVED/known finding:/' >>notes
    ((quick <= 1 && standard <= 1))
    grep -q '"status": "pass"' standard/run.json
    ((quick + standard == 0)) || exit "$NEW_FINDINGS"
}
check_cuda() { vendor_suite "$suite_cuda"; }
check_ptx() { vendor_suite "$suite_ptx"; }

check_selftest() {
    local status=0
    conform selftest --device "$device" >selftest.log 2>&1 || status=$?
    note "$(tail -n 1 selftest.log)"
    return $status
}

check_planted() {
    run planted 1 --op add --format bf16 --include "$header" --expr "$hadd ^ (a == 0x3f85 && b == 0x1234)"
    grep -q ",$pairs,$((pairs - 1)),0,1," planted/results.csv
    [ "$(grep -c ',0x' planted/failures.csv)" = 1 ]
    grep -q ',0x3f85,0x1234,,0x3f84,0x3f85,' planted/failures.csv
}

check_triples() { same_as_cpu triples --suite "$root/tests/triples.yaml" --full --shard 4162878/2^24; }

as_named() { # SUITE
    run "$1" 1 --suite "$root/tests/$1.yaml" || return
    ! tail -n +2 "$1/results.csv" | grep -Ev "^$1,\"?(wrong .*,fail|right .*,pass)," >>notes
}

check_shipped() {
    local suite status=0
    for suite in "${planted_suites[@]}"; do as_named "$suite" || status=1; done
    return $status
}

check_counts() {
    same_as_cpu half-wrong "${subjects[@]}" --op add --format bf16 --expr 'to_bf(bf(a) + bf(b)) ^ (b & 1) * (a >> 7)'
    same_as_cpu near-bound "${subjects[@]}" --op convert --from f64 --format f16 --ulp 0.50001 --expr 'chop_hf(from_bits64(a))'
}

check_diagnosis() {
    same_as_cpu rivals --suite "$root/tests/fault_models.yaml" --quick
    grep -q 'behaves as rounding toward zero' rivals/results.csv
    grep -q '"map":' rivals.verdicts
}

# These results are judged on the host. The code has only integer steps, so both devices give the same ones.
check_copied() {
    same_as_cpu formula --formula 'silu(a)' --format bf16 --expr 'a >> 15 ? 0 : a'
    same_as_cpu f32 --op sqrt --format f32 --domain 'a=[1,1.01]' --expr '(a >> 1) + 0x1fc00000'
    same_as_cpu stochastic --op convert --from f16 --format e5m2 --round sr --contract 'random_bits 8' \
        --domain 'a=[1,4]' --expr '(a + (b | 1)) >> 8'
    run compared 1 --format bf16 --expr a --against 'a ^ (a == 0x1234)' --against-device cpu
    grep -q ',65536,65535,0,1,' compared/results.csv
}

check_fast_math() {
    local multiply=("${subjects[@]}" --op mul --format bf16 --expr 'to_bf(bf(a) * bf(b))')
    run precise 0 "${multiply[@]}"
    run fast 1 "${multiply[@]}" --cflags=--use_fast_math
    grep -q subnormal_input_flushed fast/failures.csv
}

check_library() {
    need_library
    command -v nvcc || not_run "there is no nvcc on the PATH"
    with_libraries nvcc -arch=native -I "$root/include" "$root/tests/gpu_library.cu" -L "$beside" -lconform -o "$scratch/library"
    LD_LIBRARY_PATH=$beside${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} with_libraries "$scratch/library" "$device"
}

check_python() {
    need_library
    export PYTHONPATH=$scratch:$beside/python${PYTHONPATH:+:$PYTHONPATH} PYTHONDONTWRITEBYTECODE=1
    python3 -c 'import torch, triton, pytest, ml_dtypes, cffi; cffi.FFI(); assert torch.cuda.is_available()' ||
        not_run "python3 lacks PyTorch with CUDA, Triton, pytest, ml_dtypes or cffi; see scripts/gpu-kit"
    cp -r "$root/python/conform" "$scratch"
    cp "$beside/libconform.so" "$root/include/conform.h" "$scratch/conform"
    local status=0
    with_libraries python3 -m pytest -q -p no:cacheprovider "$root/tests/python/test_gpu.py" >pytest.log 2>&1 || status=$?
    note "$(tail -n 1 pytest.log)"
    ((status == 0))
    ! grep -q skipped notes || exit "$NOT_RUN"
}

check_all() {
    local chop=(--op convert --from f32 --format bf16 --expr 'a >> 16')
    run one 1 "${chop[@]}"
    device=all run all 1 "${chop[@]}"
    same_verdicts one all
    grep -q '"device": "cuda:0-' all/run.json || note "there is one GPU, so no work was shared out"
}

# In results.csv, inputs are column 8, exact results column 9 and seconds column 14.
check_additions() {
    run additions 0 --suite "$suite_additions"
    command -v nvcc || not_run "there is no nvcc on the PATH to build the ceiling"
    nvcc -O3 -arch=native "$ceiling" -o "$scratch/ceiling"
    "$scratch/ceiling" >ceiling.log
    local floor
    floor=$(sed -nE '/split/s/.* ([0-9.]+) ms.*/\1/p' ceiling.log | sort -g | sed -n 1p)
    [ -n "$floor" ]
    figure additions "$(awk -F, -v floor="$floor" 'NR > 1 && (!best || $14 * 1e3 < best) { best = $14 * 1e3 }
        END { printf "%.2f ms, and the ceiling %.2f ms: %.2f times. The target of 1.15 is %s", best, floor, best / floor,
                     best <= 1.15 * floor ? "met" : "MISSED" }' additions/results.csv)"
}

check_fma_shard() {
    run shard 0 --suite "$suite_fma" --full --shard "$timed_shard"
    awk -F, -v all="$triples" '$2 == "__hfma" && $4 == "bf16" { printf "%d\n", $14 * all / $8 + 1 }' shard/results.csv >walk-seconds
    figure shard "$(awk -F, 'NR > 1 { printf "%s%s %s %.0f", (NR > 2 ? ", " : "G/s: "), $2, $4, $8 / $14 / 1e9 }' shard/results.csv)"
}

check_bad_kernel() {
    printf '{language: cuda, op: neg, format: f16, subjects: [{name: bad, code: "%s"}, {name: good, code: a ^ 0x8000}]}' \
        "$trap_code" >bad.yaml
    run bad 3 --suite bad.yaml
    grep -q '^bad,bad,.*,error,.*CUDA_ERROR' bad/results.csv
    grep -q '^bad,good,.*,pass,' bad/results.csv
}

check_fma_walk() {
    [ -s ../fma-shard/walk-seconds ] || not_run "part fma-shard gave no estimate"
    local expected start=$SECONDS
    expected=$(<../fma-shard/walk-seconds)
    ((expected + expected / 10 + 10 < limit)) || not_run "it would take about $expected s, and $limit s were left"
    run walk 0 --suite "$suite_fma" --subject __hfma --format bf16 --full
    grep -q ",$triples,$triples,0,0," walk/results.csv
    figure walk "$(awk -v took=$((SECONDS - start)) 'BEGIN {
        printf "every result exact, in %d s. The target of 240 s is %s", took, took < 240 ? "met" : "MISSED" }')"
}
