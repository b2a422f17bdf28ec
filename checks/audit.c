#include "checks/audit.h"
#include "checks/family.h"
#include "checks/judge.h"
#include <inttypes.h>
#include <math.h>

enum { WIDEST_STRATUM_BITS = 28 };
static const uint64_t NO_INPUT = UINT64_C(1) << 63;

void audit_plan(struct audit *audit, const struct space *space, uint64_t start, uint64_t count) {
    uint32_t bits = (uint32_t)__builtin_ctz(TILE);
    while ((space->count - 1) >> bits >= MAX_SAMPLES && bits < WIDEST_STRATUM_BITS)
        bits++;
    audit->stratum_bits = bits;
    audit->count = (uint32_t)MIN(((space->count - 1) >> bits) + 1, MAX_SAMPLES);
    audit->wanted = 0;
    for (uint32_t i = 0; i < audit->count; i++)
        audit->samples[i] = (struct sample){.index = NO_INPUT};
    for (uint64_t i = start >> bits; i << bits < start + count; i++) {
        uint64_t length = MIN(UINT64_C(1) << bits, space->count - (i << bits));
        uint64_t index = (i << bits) + seeded_word(~space->domain.seed, i) % length;
        if (index - start < count) {
            sample_near(audit->samples, bits, index)->index = index;
            audit->wanted++;
        }
    }
}

static const char *describe(uint16_t verdict) {
    return verdict ? elementwise_family.causes[bin_of(verdict) % CAUSE_COUNT] : "exact";
}

static bool confirm(const struct check *check, const struct space *space, struct indexed_result s,
                    uint16_t verdict, GError **error) {
    struct operands x = space_operands(space, s.index);
    struct judgement j = judge_input(check, space, s.index, s.got);
    if (j.verdict == verdict || (j.verdict && verdict & VERDICT_UNSETTLED))
        return true;
    // A screen may prove what a formula's reference gave up on.
    if (j.verdict & VERDICT_UNDECIDED || (j.capped && verdict && !((j.verdict ^ verdict) & VERDICT_WITHIN)))
        return true;
    return fail(error, FAULT_SYSTEM,
                "internal error: the screen says %s%s and MPFR says %s%s for %s(0x%" PRIx64 ", 0x%" PRIx64
                ", 0x%" PRIx64 ") = 0x%" PRIx64 "; run conform selftest on this device",
                describe(verdict), verdict & VERDICT_WITHIN ? " (allowed)" : "", describe(j.verdict),
                j.verdict & VERDICT_WITHIN ? " (allowed)" : "", check->op->name, x.a, x.b, x.c, s.got);
}

bool audit_samples(const struct audit *audit, const struct check *check, const struct space *space,
                   GError **error) {
    for (const struct sample *s = audit->samples; s < audit->samples + audit->count; s++) {
        if (s->index == NO_INPUT)
            continue;
        if (!s->taken)
            return fail(error, FAULT_SYSTEM, "internal error: the sweep never reached input %" PRIu64,
                        s->index);
        if (!confirm(check, space, (struct indexed_result){s->index, s->got}, s->verdict, error))
            return false;
    }
    return true;
}

bool audit_tally(const struct tally *tally, const struct check *check, const struct space *space,
                 uint64_t count, GError **error) {
    if (tally_total(tally) != count)
        return fail(error, FAULT_SYSTEM, "internal error: %" PRIu64 " results were checked, of %" PRIu64,
                    tally_total(tally), count);
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        if ((uint64_t)tally->kept[bin] != MIN(tally->counts[bin], WITNESSES_PER_BIN))
            return fail(error, FAULT_SYSTEM, "internal error: witnesses of %s were lost",
                        describe(verdict_of_bin(bin)));
        for (int i = 0; i < tally->kept[bin]; i++)
            if (!confirm(check, space, tally->first[bin][i], verdict_of_bin(bin), error))
                return false;
    }
    if (tally->worst_error == 0)
        return true;
    struct judgement worst = judge_input(check, space, tally->worst.index, tally->worst.got);
    if (!worst.capped && !errors_agree(tally->worst_error, worst.error))
        return fail(error, FAULT_SYSTEM,
                    "internal error: the screen's worst error is %g ulp and MPFR makes it %g",
                    tally->worst_error, worst.error);
    return true;
}

// A screen keeps at least 13 bits below the last place, and 24 bits in all.
bool errors_agree(double screened, double exact) {
    return screened == exact || fabs(screened - exact) <= 0x1p-13 + exact * 0x1p-22;
}
