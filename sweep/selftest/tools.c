#include "sweep/selftest/tools.h"
#include "checks/oracle.h"

uint64_t selftest_spoil(const struct check *check, struct operands x, uint64_t right, uint32_t random) {
    struct encoding e = check->format->encoding;
    struct check other = *check;
    other.contract.round = (random >> 8) % ROUNDING_COUNT;
    uint64_t unit = code_unit(e), random_sign = random >> 23 & 1 ? sign_bit(e) : 0;
    if (check->op->kind == OPERATION_COMPARE)
        return random % 16 ? right ^ check_true_bits(check) : random >> 16;
    switch (random % 12) {
    case 0: return right + unit;
    case 1: return right - unit;
    case 2: return right ^ sign_bit(e);
    case 3: return random_sign;
    case 4: return random_sign | (largest_code(e) + (random >> 24) % 3 * unit);
    case 5: return random >> (32 - e.width);
    case 6: return right + (random >> 24) % 9 * unit - 4 * unit;
    case 7: return oracle_answer(check, flush_operands(check, x));
    case 8: return oracle_via(check, format_find("f32"), oracle_value(check, x));
    case 9: return oracle_unclamped(check, x);
    default: return oracle_answer(&other, x);
    }
}

const char *selftest_difference(const struct tally *screened, const struct tally *judged) {
    if (screened->exact != judged->exact ||
        memcmp(screened->counts, judged->counts, sizeof judged->counts) != 0)
        return "counts by cause";
    if (memcmp(screened->first, judged->first, sizeof judged->first) != 0)
        return "witnesses";
    return errors_agree(screened->worst_error, judged->worst_error) ? NULL : "the worst error";
}
