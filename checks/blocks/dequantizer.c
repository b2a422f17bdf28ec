#include "checks/blocks/dequantizer.h"
#include <math.h>

double coded_value(const struct block_format *b, struct coded_element x) {
    return block_element_value(b, x.code) * block_scale_value(b, x.scale) * x.tensor_scale;
}

static uint64_t rounded(const struct check *check, double value) {
    return real_round_or_saturate(check->format->encoding, real_of_double(value), check->contract.round,
                                  check->contract.saturate);
}

uint64_t right_value(const struct check *check, struct coded_element x) {
    return rounded(check, coded_value(check_block(check), x));
}

// Code multiplies in binary32, in any order, and then narrows. Only a binary32 scale can make that round
// twice.
static bool is_product_in_f32(const struct check *check, struct coded_element x, uint64_t got) {
    const struct block_format *b = check_block(check);
    float element = (float)block_element_value(b, x.code), scale = (float)block_scale_value(b, x.scale),
          tensor = (float)x.tensor_scale;
    return (b->has_tensor_scale || b->scale.width == 32 || check->contract.via_f32) &&
           (got == rounded(check, element * scale * tensor) ||
            got == rounded(check, element * (scale * tensor)) ||
            got == rounded(check, element * tensor * scale));
}

// e8m0's least scale is subnormal in the binary32 and bf16 that code turns it into.
static bool has_subnormal_factor(const struct block_format *b, struct coded_element x) {
    return is_subnormal(b->element, x.code) ||
           (b->scale.specials == SPECIALS_SCALE ? !x.scale : is_subnormal(b->scale, x.scale));
}

static struct ruling judge_number(const struct check *check, struct coded_element x, uint64_t bits,
                                  uint64_t want) {
    struct encoding e = check->format->encoding;
    const struct contract *c = &check->contract;
    const struct block_format *b = check_block(check);
    double value = coded_value(b, x), got = narrow_value(e, bits), right = narrow_value(e, want);
    bool sign_fits = c->any_zero || !signbit(got) == !signbit(value),
         is_route = is_product_in_f32(check, x, bits);
    if (got == right)
        return (struct ruling){DEQUANTIZE_ZERO_SIGN, c->any_zero, want};
    // OCP leaves open what becomes of a value beyond binary32's range.
    if (isinf(got) || isinf(right))
        return (struct ruling){DEQUANTIZE_OVERFLOW,
                               is_route || (b->scale.specials == SPECIALS_SCALE && isfinite(value) &&
                                            fabs(value) >= 0x1p128 &&
                                            bits == ((want & sign_bit(e)) | largest_code(e))),
                               want};
    double ulp = two_to(larger(binade_of_double(fabs(value)), least_exponent(e)) - (int)e.fraction_bits);
    double error = isfinite(value) ? fabs(got - value) / ulp : 0;
    bool within = is_route || (error > 0 && error <= c->ulp && (got != 0 || sign_fits));
    bool flushes_input = has_subnormal_factor(b, x), flushes_result = fabs(value) < two_to(least_exponent(e));
    if (got == 0 && flushes_result && !(flushes_input && c->flush_inputs))
        return (struct ruling){DEQUANTIZE_RESULT_FLUSHED, within || (c->flush_results && sign_fits), want,
                               error};
    if (got == 0 && flushes_input)
        return (struct ruling){DEQUANTIZE_INPUT_FLUSHED, within || (c->flush_inputs && sign_fits), want,
                               error};
    return (struct ruling){error > 0 && error < 1 ? DEQUANTIZE_NEIGHBOUR : DEQUANTIZE_GROSS, within, want,
                           error};
}

struct ruling judge_value(const struct check *check, struct coded_element x, uint64_t got) {
    const struct block_format *b = check_block(check);
    struct encoding e = check->format->encoding;
    uint64_t want = right_value(check, x);
    if (got == want || (is_nan(e, got) && is_nan(e, want)))
        return (struct ruling){0};
    struct ruling r = is_nan(e, want)  ? (struct ruling){DEQUANTIZE_NAN_LOST, false, want}
                      : is_nan(e, got) ? (struct ruling){DEQUANTIZE_NAN_INVENTED, false, want}
                                       : judge_number(check, x, got, want);
    // A factor that was flushed meets an infinite one.
    if (r.cause == DEQUANTIZE_NAN_INVENTED && isinf(coded_value(b, x)) && has_subnormal_factor(b, x))
        r = (struct ruling){DEQUANTIZE_INPUT_FLUSHED, check->contract.flush_inputs, want};
    r.within |= check->array.block.nan_blocks == NAN_BLOCKS_ANY && !isfinite(block_scale_value(b, x.scale));
    r.cause =
        !r.within && got == poison_of(e) && r.cause != DEQUANTIZE_NEIGHBOUR ? ARRAY_NOT_WRITTEN : r.cause;
    return r;
}
