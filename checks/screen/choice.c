#include "checks/screen/choice.h"
#include <glib.h>
#include <string.h>

// These take operands in the result's format. A row with no name is for every operation of its kind.
static const struct {
    const char *name;
    enum operation_kind kind;
    enum vector_screen screen;
} by_operation[] = {
    {"add", OPERATION_ARITHMETIC, SCREEN_ADD},  {"sub", OPERATION_ARITHMETIC, SCREEN_SUB},
    {"mul", OPERATION_ARITHMETIC, SCREEN_MUL},  {"div", OPERATION_ARITHMETIC, SCREEN_DIV},
    {"fma", OPERATION_ARITHMETIC, SCREEN_FMA},  {"min", OPERATION_EXTREME, SCREEN_MIN},
    {"min_nan", OPERATION_EXTREME, SCREEN_MIN}, {"max", OPERATION_EXTREME, SCREEN_MAX},
    {"max_nan", OPERATION_EXTREME, SCREEN_MAX}, {NULL, OPERATION_COMPARE, SCREEN_COMPARE},
};

static const struct {
    enum number_kind kind;
    uint32_t width;
    enum vector_screen screen;
} by_source[] = {
    {KIND_FLOAT, 32, SCREEN_FROM_F32},    {KIND_SIGNED, 32, SCREEN_FROM_I32},
    {KIND_UNSIGNED, 32, SCREEN_FROM_U32}, {KIND_FLOAT, 64, SCREEN_FROM_F64},
    {KIND_SIGNED, 64, SCREEN_FROM_I64},   {KIND_UNSIGNED, 64, SCREEN_FROM_U64},
};

enum vector_screen choose_screen(const struct operation *op, const struct format *operands,
                                 const struct format *result) {
    struct encoding from = operands->encoding;
    if (!is_bf16_or_f16(result->encoding) || !is_ieee(from))
        return SCREEN_NONE;
    for (size_t i = 0; op->kind == OPERATION_CONVERT && i < G_N_ELEMENTS(by_source); i++)
        if (by_source[i].kind == from.kind && by_source[i].width == from.width)
            return by_source[i].screen;
    for (size_t i = 0; operands == result && i < G_N_ELEMENTS(by_operation); i++)
        if (by_operation[i].kind == op->kind &&
            (!by_operation[i].name || !strcmp(by_operation[i].name, op->name)))
            return by_operation[i].screen;
    return SCREEN_NONE;
}
