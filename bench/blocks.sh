#!/usr/bin/env bash
# bench/blocks.sh BUILD_FOLDER: the time and the memory of the whole walk from bf16 to MXFP4, and conform's own share.
set -euo pipefail
build=$(realpath "$1")
root=$(dirname "$(realpath "$0")")/..
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# A quantiser as one would first write it, with the C library's functions and a search for each element.
cat >"$scratch/plain.h" <<'END'
#include <math.h>
static float widen(uint16_t bits) { union { uint32_t u; float f; } x = {(uint32_t)bits << 16}; return x.f; }
static void plain(const uint16_t *x, size_t n, uint8_t *out, uint8_t *scales) {
    static const float ties[] = {0.25f, 0.75f, 1.25f, 1.75f, 2.5f, 3.5f, 5};
    for (size_t b = 0; b < n / 32; b++, x += 32, out += 32) {
        float amax = 0;
        int nan = 0;
        for (int i = 0; i < 32; i++)
            amax = fmaxf(amax, fabsf(widen(x[i]))), nan |= isnan(widen(x[i]));
        int power = amax < 0x1p-125f ? -127 : isinf(amax) ? 127 : ilogbf(amax) - 2;
        scales[b] = nan ? 255 : power + 127;
        for (int i = 0; i < 32; i++) {
            double size = ldexp(fabsf(widen(x[i])), -power);
            int code = 0;
            while (code < 7 && (size > ties[code] || (size == ties[code] && code % 2)))
                code++;
            out[i] = x[i] >> 15 << 3 | code;
        }
    }
}
END
/usr/bin/time -f 'on two cores: %e s, of which %U s and %S s on a processor; %M KiB' "$build/conform" --device cpu --jobs 2 \
  --op quantize --from bf16 --format mxfp4 --include "$scratch/plain.h" --expr 'plain(x, n, out, scales)'

cc -O3 -march=native -I"$root" "$root/bench/blocks.c" -o "$scratch/share" -L"$build" -Wl,-rpath,"$build" -lconform -lm
"$scratch/share"
