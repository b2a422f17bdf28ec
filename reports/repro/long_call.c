// The reproducer of a whole-array subject's long call, with the length and the alignment that it had.
#include "reports/repro/long_call.h"
#include "enumerators/elements.h"
#include "enumerators/long_calls.h"

enum { MARGIN = 4096, THREADS = 256 };

void append_call_on_arrays(GString *text, const struct repro *r, const uint32_t *starts, uint32_t length) {
    uint32_t i = 0;
    for (; i < r->variables.operand_count; i++)
        append_array(text, &r->variables.list[i], starts[i], "data->%c", 'a' + i);
    append_array(text, &r->variables.list[i], starts[i], "data->results");
    g_string_append_printf(text, "    volatile size_t length = %u;\n    size_t n = length;\n", length);
    append_run_statements(text, r);
}

static void append_run(GString *text, const struct repro *r) {
    const struct row *row = r->row;
    uint32_t n = r->witness->length, arity = check_arity(&row->check);
    uint32_t starts[MOST_VALUES + 1] = {0};
    for (uint32_t i = 0; i < arity; i++)
        starts[i] = long_call_offset(n, i);
    starts[arity] = MARGIN + long_call_offset(n, 3);
    g_string_append_printf(text,
                           "\nenum { LENGTH = %u, START = %u, ROOM = %u };\n"
                           "struct data {",
                           n, starts[arity], (n / MARGIN + 3) * MARGIN);
    for (uint32_t i = 0; i < arity; i++)
        g_string_append_printf(text, " __attribute__((aligned(256))) uint%u_t %c[ROOM];",
                               8 * element_bytes(operand_encoding(&row->check, i)), 'a' + i);
    g_string_append_printf(text, " uint%u_t results[ROOM]; };\n\n",
                           8 * element_bytes(check_result(&row->check)));
    append_run_opening(text, r);
    append_call_on_arrays(text, r, starts, n);
}

void append_long_call_program(GString *text, const struct repro *r, const char *allowed) {
    const struct check *check = &r->row->check;
    const struct witness *w = r->witness;
    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE];
    witness_fields(r->row, w, fields);
    append_run(text, r);
    g_string_append(text,
                    "\n// The input is in every place, and then in each half of them among other values.\n"
                    "static int has_input(uint64_t i, int round) {\n"
                    "    return round == 2 || (int)(i * 0x9e3779b97f4a7c15u >> 63) == round;\n}\n");
    append_main_opening(text, r);
    // The other values would leave a domain.
    g_string_append_printf(text,
                           "    for (int round = 2; round >= %d; round--) {\n"
                           "        for (uint64_t i = 0; i < LENGTH; i++) {\n",
                           check->domain ? 2 : 0);
    for (uint32_t i = 0; i < check_arity(check); i++)
        g_string_append_printf(
            text,
            "            data->%c[i + %u] = has_input(i, round) ? %s : (i + %u) * 0xc8e4fd154ce32f6du >> %u;\n",
            'a' + i, long_call_offset(w->length, i), fields[i], i + 1, 64 - operand_encoding(check, i).width);
    g_string_append_printf(
        text, "        }\n        memset(data->results, 0x%x, sizeof data->results);\n    ", POISON_BYTE);
    append_call(text, r, (w->length + THREADS - 1) / THREADS, THREADS, "data");
    g_string_append_printf(
        text,
        "        for (int i = -START; i < ROOM - START; i++) {\n"
        "            unsigned long long got = data->results[START + i];\n"
        "            if ((i < 0 || i >= LENGTH) && got != 0x%jx)\n"
        "                return printf(\"it wrote out[%%d]\\n\", i), 1;\n"
        "            if (i >= 0 && i < LENGTH && has_input(i, round) && !(%s))\n"
        "                return printf(\"out[%%d]: got 0x%%llx, want 0x%jx\\n\", i, got), 1;\n"
        "        }\n    }\n    return puts(\"right\"), 0;\n}\n",
        (uintmax_t)(0x0101010101010101u * POISON_BYTE >> (64 - 8 * element_bytes(check_result(check)))),
        allowed, (uintmax_t)w->want);
}
