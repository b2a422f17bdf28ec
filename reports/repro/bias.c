#include "reports/repro/bias.h"
#include "checks/stochastic/bias.h"
#include "formats/real.h"
#include "reports/stochastic.h"

static void append_operands(GString *text, const struct repro *r, struct call_places places) {
    const struct check *check = &r->row->check;
    struct random_terms terms = check->contract.random;
    uint32_t values = operation_arity(check->op);
    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE];
    witness_fields(r->row, r->witness, fields);
    g_string_append_printf(text, "    for (int i = 0; i < %d; i++) {\n", places.all);
    for (uint32_t i = 0; i < values; i++)
        g_string_append_printf(text, "        data->%c[i] = %s;\n", 'a' + i, fields[i]);
    if (terms.random_bits) {
        uint64_t mask = (UINT64_C(1) << terms.random_bits) - 1;
        struct encoding word = word_format(check)->encoding;
        g_string_append_printf(text, "        unsigned long long word = ((done + i - %d) & 0x%jx) << %ju;\n",
                               places.first, (uintmax_t)mask, (uintmax_t)terms.word_shift);
        if (terms.word_bits)
            g_string_append_printf(
                text, "        word |= (done + i) * 0x9e3779b97f4a7c15u >> 32 & 0x%jx; // noise\n",
                (uintmax_t)(all_bits(word) & ~(mask << terms.word_shift)));
        g_string_append_printf(text,
                               check->packed ? "        data->%c[i] = word << %u | word;\n"
                                             : "        data->%c[i] = word;\n",
                               'a' + values, word.width);
    }
    g_string_append(text, "    }\n");
}

void append_bias_count(GString *text, const struct repro *r, struct call_places places) {
    const struct check *check = &r->row->check;
    const struct witness *w = r->witness;
    struct encoding e = check_result(check);
    struct neighbours n = neighbours_of_input(check, witness_input(r->row, w));
    struct fair_range fair = fair_range_of(check, n.directions.fraction, w->repeats);
    if (conventions[r->row->convention].widens) {
        n.toward = real_round(operand_encoding(check, 0), real_decode(e, n.toward), ROUND_EVEN);
        e = operand_encoding(check, 0);
    }
    uint32_t shift = check->packed ? (uint32_t)w->lane * lane_bits(e) : 0;
    g_string_append_printf(
        text,
        "    unsigned long long away = 0;\n    for (unsigned long long done = 0; done < %juull; done += %d) {\n",
        (uintmax_t)w->repeats, places.count);
    append_operands(text, r, places);
    append_call(text, r, 1, (uint64_t)places.all, "data");
    g_string_append_printf(
        text,
        "    for (int i = 0; i < %1$d && done + i < %2$juull; i++)\n"
        "        away += (data->results[%3$d + i] >> %4$u & 0x%5$jx) != 0x%6$jx; // the neighbour toward zero\n    }\n"
        "    printf(\"%%llu of %2$ju results are away from zero, want %7$ju to %8$ju\\n\", away);\n"
        "    return away - %7$ju > %9$ju;\n}\n",
        places.count, (uintmax_t)w->repeats, places.first, shift,
        (uintmax_t)(all_bits(e) >> e.padding << e.padding), (uintmax_t)n.toward, (uintmax_t)fair.least,
        (uintmax_t)fair.most, (uintmax_t)(fair.most - fair.least));
}
