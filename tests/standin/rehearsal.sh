# shellcheck shell=bash disable=SC2034,SC2154
# gpu-check's own parts, with few inputs and with plain C in place of NVIDIA's headers, and then three that go wrong.
# shellcheck source=/dev/null
source "$root/scripts/gpu-parts.sh"

suite_cuda=$root/tests/standin/rehearsal.yaml
suite_ptx=$suite_cuda suite_additions=$suite_cuda suite_fma=$suite_cuda
header=$root/tests/subjects.h hadd='to_bf(bf(a) + bf(b))' trap_code='(__trap(), a)'
planted_suites=(packed)
pairs=$((1 << 16)) triples=$((1 << 24)) timed_shard=0/2^24

conform() {
    local fewer=()
    case $part in
    cuda | additions) fewer=(--subject neg) ;;
    ptx) fewer=(--subject 'neg,cvt.*') ;;
    finding) fewer=(--subject 'neg,abs') ;;
    broken) fewer=(--subject 'neg,trap') ;;
    selftest) fewer=(--format bf16 --op add --round rn) ;;
    planted) fewer=(--shard $((0x3f85))/65536) ;;
    triples) fewer=(--subject 'wrong once') ;;
    shipped) fewer=(--quick --subject '*swapped*') ;;
    diagnosis) fewer=(--subject rz) ;;
    counts | fast-math | all) fewer=(--quick) ;;
    fma-shard) fewer=(--op fma) ;;
    fma-walk) fewer=(--shard 0/2^24) ;;
    esac
    with_libraries "$program" "$@" "${fewer[@]}"
}

nvcc() {
    if [ "$part" = library ]; then
        c++ -O1 -x c++ "${@:2}"
    else
        printf '#!/bin/sh\necho "split: 1.0 ms"\n' >"${*: -1}" && chmod +x "${*: -1}"
    fi
}

part finding 200 shared "a suite with a failure that is not known"
check_finding() { vendor_suite "$suite_cuda"; }

part broken 200 shared "a suite with an error"
check_broken() { vendor_suite "$suite_cuda"; }

part hang "${HANG_SECONDS:-1}" alone "a part that hangs"
check_hang() {
    sh -c 'trap "" TERM; echo $$ >pid; exec sleep 600' &
    until [ -s pid ]; do sleep 0.05; done
    mv pid "$HANG_PID"
    wait
}

part last 20 alone "a part that comes after the trouble"
check_last() { conform --version; }
