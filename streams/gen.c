#include "streams/gen.h"
#include "checks/formula/truth.h"
#include "checks/oracle.h"
#include "checks/stochastic/neighbours.h"
#include "enumerators/elements.h"

char *put_value(char *at, struct encoding e, uint64_t bits, enum layout_kind layout) {
    if (layout == LAYOUT_BINARY) {
        uint64_t little = GUINT64_TO_LE(bits);
        memcpy(at, &little, sizeof little);
        return at + element_bytes(e);
    }
    // A spreadsheet would take bare digits such as 1E10 for a number.
    at = layout == LAYOUT_CSV ? stpcpy(at, "0x") : at;
    for (uint32_t digit = (e.width + 3) / 4; digit--;)
        *at++ = "0123456789ABCDEF"[bits >> 4 * digit & 15];
    *at = layout == LAYOUT_CSV ? ',' : ' ';
    return at + 1;
}

uint64_t write_cases(FILE *out, const struct check *check, const struct space *space, enum layout_kind layout,
                     bool answers) {
    enum { LONGEST_CASE = 96 };
    uint32_t arity = MIN(space->domain.arity, 3);
    uint64_t undecided = 0;
    g_autofree char *buffer = g_malloc((gsize)BLOCK * LONGEST_CASE);
    if (layout == LAYOUT_CSV)
        fprintf(out, "%.*s%s\n", 2 * (int)arity - 1, "a,b,c", answers ? ",result" : "");
    for (uint64_t start = 0; start < space->count && !ferror(out); start += BLOCK) {
        char *at = buffer;
        for (uint64_t i = start; i < MIN(start + BLOCK, space->count); i++) {
            struct operands x = space_operands(space, i);
            const uint64_t operands[] = {x.a, x.b, x.c};
            for (uint32_t k = 0; k < arity; k++)
                at = put_value(at, space->domain.operands[k], operands[k], layout);
            if (answers)
                at = put_value(at, check_result(check),
                               check_is_stochastic(check)
                                   ? stochastic_answer(check, x, seeded_word(space->domain.seed, i))
                                   : oracle_answer(check, x),
                               layout);
            undecided +=
                answers && check->op->formula && !truth_decides_answer(check, oracle_operands(check, x));
            if (layout != LAYOUT_BINARY)
                at[-1] = '\n';
        }
        fwrite(buffer, 1, (size_t)(at - buffer), out);
    }
    return undecided;
}
