#include "checks/enclosure/choice.h"
#include "checks/interval/encloser.h"
#include "checks/runs/encloser.h"
#include "checks/screen/isa_names.h"

// The vector code knows integers of up to 32 bits, and signed floats that have a fraction and no wider range
// than binary32.
static bool can_hold_results(struct encoding e) {
    if (e.width > 32 || e.kind == KIND_COMPLEX)
        return false;
    return e.kind != KIND_FLOAT || (has_sign_bit(e) && e.fraction_bits && !e.top_infinity);
}

// Conversions to narrow formats have screens of their own, or are samples by design. Those to bf16 and f16
// come here when their own screens cannot take the contract's bounds.
static bool gives_a_real_value(const struct check *check) {
    enum operation_kind kind = check->op->kind;
    return kind == OPERATION_FUNCTION || kind == OPERATION_ARITHMETIC ||
           (kind == OPERATION_CONVERT &&
            (!format_is_narrow(check->format) || is_bf16_or_f16(check->format->encoding)) &&
            !format_is_narrow(operand_format(check, 0)));
}

// The reference is quick enough for 2^16 inputs. copysign gives a NaN's own bits, which no enclosure has.
static bool has_many_inputs(const struct check *check) {
    struct encoding operand = operand_encoding(check, 0);
    if (operation_arity(check->op) == 1)
        return operand.width == 32 && !operand.padding;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < operation_arity(check->op); i++)
        bits += operand_encoding(check, i).width;
    return bits > 16 && !check->op->sign_only;
}

bool check_is_enclosed(const struct check *check) {
    return gives_a_real_value(check) && !check->op->unstated && check_screen(check) == SCREEN_NONE &&
           can_hold_results(check->format->encoding) && check->contract.round < ROUNDING_COUNT &&
           has_many_inputs(check);
}

struct encloser *encloser_new(const struct check *check, int isa) {
    static polynomial_function *const evaluators[] = EACH_ISA(polynomial_enclose);
    struct encloser *intervals = interval_encloser_new(check);
    return intervals ? run_encloser_new(check, evaluators[isa], intervals) : NULL;
}
