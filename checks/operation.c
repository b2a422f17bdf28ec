#include "checks/operation.h"
#include <strings.h>

enum { LT = RELATION_LESS, EQ = RELATION_EQUAL, GT = RELATION_GREATER, UN = RELATION_UNORDERED };
#define COMPARE(relations) OPERATION_COMPARE, SCREEN_COMPARE, .true_for = (relations)

const struct operation operations[] = {
    {"convert", OPERATION_CONVERT, .unary = mpfr_set},
    {"bitcast", OPERATION_BITCAST, .screen = SCREEN_NONE},
    {"neg", OPERATION_ARITHMETIC, .unary = mpfr_neg},
    {"abs", OPERATION_ARITHMETIC, .unary = mpfr_abs},
    {"sqrt", OPERATION_ARITHMETIC, .unary = mpfr_sqrt},
    {"add", OPERATION_ARITHMETIC, SCREEN_ADD, .binary = mpfr_add},
    {"sub", OPERATION_ARITHMETIC, SCREEN_SUB, .binary = mpfr_sub},
    {"mul", OPERATION_ARITHMETIC, SCREEN_MUL, .binary = mpfr_mul},
    {"div", OPERATION_ARITHMETIC, SCREEN_DIV, .binary = mpfr_div},
    {"fma", OPERATION_ARITHMETIC, SCREEN_FMA, .ternary = mpfr_fma},
    {"min", OPERATION_EXTREME, SCREEN_MIN, .binary = mpfr_min},
    {"max", OPERATION_EXTREME, SCREEN_MAX, .binary = mpfr_max},
    {"eq", COMPARE(EQ)},
    {"ne", COMPARE(LT | GT)},
    {"lt", COMPARE(LT)},
    {"le", COMPARE(LT | EQ)},
    {"gt", COMPARE(GT)},
    {"ge", COMPARE(GT | EQ)},
    {"equ", COMPARE(UN | EQ)},
    {"neu", COMPARE(UN | LT | GT)},
    {"ltu", COMPARE(UN | LT)},
    {"leu", COMPARE(UN | LT | EQ)},
    {"gtu", COMPARE(UN | GT)},
    {"geu", COMPARE(UN | GT | EQ)},
    {0},
};

const struct operation *operation_find(const char *name) {
    for (const struct operation *op = operations; op->name; op++)
        if (!strcasecmp(name, op->name))
            return op;
    return NULL;
}
