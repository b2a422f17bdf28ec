// The reproducer of a subject on single values. It runs the witness many times over, as the sweep ran its
// inputs, since a compiler may get only the vectorised form wrong.
#include "checks/judge.h"
#include "checks/stochastic/neighbours.h"
#include "enumerators/elements.h"
#include "formats/real.h"
#include "kernels/opencl/vectors.h"
#include "reports/repro/bias.h"
#include "reports/repro/long_call.h"
#include "reports/stochastic.h"

enum { COPIES = 256 };

static bool takes_arrays(const struct row *row) {
    return conventions[row->convention].takes_arrays;
}

static uint32_t storage_bits(const struct row *row, struct shape shape) {
    return 8 *
           (shape.lanes == 2 && shape.lane.width <= 8
                ? 1
                : (takes_arrays(row) ? element_bytes : storage_bytes)(shape.lane)) *
           shape.lanes;
}

static int results_of(const struct repro *r) {
    return takes_arrays(r->row) && r->witness->lane ? r->witness->lane == 1 ? 3 : 127 : COPIES;
}

static bool mentions(const struct repro *r, const char *name) {
    return strstr(r->row->code, name);
}

// The caller closes it.
static void append_members(GString *text, const struct repro *r) {
    const struct row *row = r->row;
    g_string_append(text, "\nstruct data {");
    for (uint32_t i = 0; i < r->variables.operand_count; i++)
        g_string_append_printf(text, " uint%u_t %c[%d];", storage_bits(row, operand_shape(&row->check, i)),
                               'a' + i, COPIES);
    g_string_append_printf(text, " uint%u_t results[%d];", storage_bits(row, result_shape(row, r->witness)),
                           COPIES);
}

// The call on element i.
static void append_element(GString *text, const struct repro *r) {
    const struct row *row = r->row;
    const char *type = value_type(r->variables.list), *memory = variable_memory(r->variables.list);
    for (uint32_t i = 0; i < r->variables.operand_count; i++) {
        // OpenCL's own memory is out of memcpy's reach.
        g_autofree char *place = g_strdup_printf(*memory ? "%c_bits" : "data->%c[i]", 'a' + i);
        if (*memory)
            g_string_append_printf(text, "        uint%u_t %s = data->%c[i];\n",
                                   storage_bits(row, operand_shape(&row->check, i)), place, 'a' + i);
        append_value(text, "        ", &r->variables.list[i], place);
    }
    if (mentions(r, "a_address"))
        g_string_append_printf(text, "        const %2$s%1$s *a_address = (const %2$s%1$s *)&data->a[i];\n",
                               type, memory);
    if (mentions(r, "scratch"))
        g_string_append_printf(text, "        %2$s%1$s *scratch = (%2$s%1$s *)&data->scratch[i];\n", type,
                               memory);
    // The code may end in a comment.
    const char *ending = strstr(row->code, "//") ? "\n        " : "";
    if (!row->result_type) {
        g_string_append_printf(text, "        data->results[i] = (%s%s);\n", row->code, ending);
        return;
    }
    g_string_append_printf(text, "        %s result = (%s%s);\n", row->result_type, row->code, ending);
    if (*memory)
        g_string_append_printf(text,
                               "        uint%u_t bits = 0;\n        memcpy(&bits, &result, sizeof result);\n"
                               "        data->results[i] = bits;\n",
                               storage_bits(row, result_shape(row, r->witness)));
    else
        g_string_append(text, "        memcpy(&data->results[i], (void *)&result, sizeof result);\n");
}

static void append_elements(GString *text, const struct repro *r) {
    if (is_for_opencl(r))
        g_string_append(text, "    {\n        size_t i = get_global_id(0);\n");
    else
        g_string_append_printf(text,
                               takes_device_code(&r->record->device)
                                   ? "    for (int i = threadIdx.x; i < %d; i += blockDim.x) {\n"
                                   : "    for (int i = 0; i < %d; i++) {\n",
                               COPIES);
    append_element(text, r);
    g_string_append(text, "    }\n");
}

static void append_run(GString *text, const struct repro *r) {
    uint32_t width =
        is_for_opencl(r) && !takes_arrays(r->row) ? vector_width(&r->row->check, &r->variables) : 1;
    append_members(text, r);
    if (width > 1)
        append_vector_members(text, r, width, COPIES);
    else if (mentions(r, "scratch"))
        g_string_append_printf(text, " uint64_t scratch[%d];", COPIES);
    g_string_append(text, " };\n\n");
    append_run_opening(text, r);
    if (takes_arrays(r->row)) {
        // The witness is every element, so the call has it in its vector body and in its tail.
        uint32_t start = r->witness->lane > 0;
        append_call_on_arrays(text, r, (uint32_t[]){start, start, start, start}, (uint32_t)results_of(r));
        return;
    }
    if (width > 1)
        append_vector_call(text, r, width);
    else
        append_elements(text, r);
    append_run_closing(text, r);
}

static void append_range(GString *condition, uint64_t low, uint64_t high) {
    g_string_append(condition, condition->len ? " || " : "");
    if (low == high)
        g_string_append_printf(condition, "got == 0x%jx", (uintmax_t)low);
    else if (!low)
        g_string_append_printf(condition, "got <= 0x%jx", (uintmax_t)high);
    else
        g_string_append_printf(condition, "(got >= 0x%jx && got <= 0x%jx)", (uintmax_t)low, (uintmax_t)high);
}

static bool passes(const struct check *check, struct operands x, uint64_t want, uint64_t got) {
    if (check->against)
        return !results_differ(check_result(check), got, want);
    uint16_t verdict = judge(check, x, got).verdict;
    return !verdict || verdict & VERDICT_WITHIN;
}

// The last magnitude that passes, on the way from one that does toward a limit.
static uint64_t last_passing(const struct check *check, struct operands x, uint64_t want, uint64_t sign,
                             uint64_t from, uint64_t limit) {
    while (from != limit) {
        uint64_t middle = from < limit ? limit - (limit - from) / 2 : limit + (from - limit) / 2;
        if (passes(check, x, want, sign | middle))
            from = middle;
        else
            limit = from < limit ? middle - 1 : middle + 1;
    }
    return from;
}

// There are too many to try each. Those of one sign surround the right result or the least number, and a zero
// or an infinity may pass apart from them.
static void append_wide_ranges(GString *condition, const struct check *check, struct operands x,
                               uint64_t want) {
    struct encoding e = check->format->encoding;
    for (uint64_t negative = 0; negative < 2; negative++) {
        uint64_t sign = negative * sign_bit(e), infinity = infinity_code(e),
                 middle = (want & sign_bit(e)) == sign ? CLAMP(want & ~sign, 1, infinity - 1) : 1;
        if (passes(check, x, want, sign))
            append_range(condition, sign, sign + code_unit(e) - 1);
        if (passes(check, x, want, sign | middle))
            append_range(condition, sign | last_passing(check, x, want, sign, middle, 1),
                         sign | last_passing(check, x, want, sign, middle, infinity - 1));
        if (passes(check, x, want, sign | infinity))
            append_range(condition, sign | infinity, sign | (infinity + code_unit(e) - 1));
    }
}

char *allowed_results(const struct row *row, const struct witness *w) {
    const struct check *check = &row->check;
    struct shape out = result_shape(row, w);
    struct operands x = witness_input(row, w);
    uint64_t want = lane_of(out, w->want, w->lane), sign = sign_bit(out.lane);
    GString *condition = g_string_new(NULL);
    if (out.lane.width > 16 || out.lane.kind != KIND_FLOAT || check->op->kind == OPERATION_COMPLEX) {
        for (uint64_t negative = 0; negative <= sign && is_nan(out.lane, want);
             negative = negative ? sign + 1 : sign)
            append_range(condition, negative | (infinity_code(out.lane) + 1), negative | nan_code(out.lane));
        if (!condition->len && check->format == format_find("f32") && !check->against &&
            check_rounds(check) && check->op->kind != OPERATION_COMPLEX)
            append_wide_ranges(condition, check, x, want);
        if (!condition->len)
            append_range(condition, want, want + code_unit(out.lane) - 1);
        uint64_t away = check_is_stochastic(check) ? neighbours_of_input(check, x).away : want;
        if (away != want)
            append_range(condition, away, away + code_unit(out.lane) - 1);
        return g_string_free(condition, false);
    }
    for (uint64_t got = 0, start = 0; got <= all_bits(out.lane) + 1; got++) {
        if (got <= all_bits(out.lane) && passes(check, x, want, got))
            continue;
        if (start < got)
            append_range(condition, start, got - 1);
        start = got + 1;
    }
    return g_string_free(condition, false);
}

void append_scalar_program(GString *text, const struct repro *r) {
    const struct row *row = r->row;
    const struct check *check = &row->check;
    const struct witness *w = r->witness;
    struct shape out = result_shape(row, w);
    g_autofree char *allowed = allowed_results(row, w);
    if (w->length) {
        append_long_call_program(text, r, allowed);
        return;
    }
    int first = results_of(r) < COPIES;
    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE];
    witness_fields(row, w, fields);
    append_run(text, r);
    append_main_opening(text, r);
    if (w->repeats) {
        append_bias_count(text, r, (struct call_places){first, results_of(r), COPIES});
        return;
    }
    g_string_append_printf(text, "    for (int i = 0; i < %d; i++) {\n", COPIES);
    for (uint32_t i = 0; i < check_arity(check); i++)
        g_string_append_printf(text, "        data->%c[i] = %s;\n", 'a' + i, fields[i]);
    g_string_append(text, "    }\n");
    append_call(text, r, 1, COPIES, "data");
    g_string_append_printf(
        text, "    for (int i = %d; i < %d; i++) {\n        unsigned long long got = data->results[i]", first,
        first + results_of(r));
    if (out.lanes == 2)
        g_string_append_printf(text, " >> %u & 0x%jx; // the %s lane\n",
                               (uint32_t)w->lane * lane_bits(out.lane),
                               ((uintmax_t)1 << lane_bits(out.lane)) - 1, w->lane ? "high" : "low");
    else
        g_string_append(text, out.lane.width <= 8 && out.lane.width > 1 ? " & 0xff;\n" : ";\n");
    if (first)
        g_string_append_printf(
            text, "        if (data->results[%d])\n            return puts(\"it wrote past the end\"), 1;\n",
            first + results_of(r));
    g_string_append_printf(
        text,
        "        if (!(%s))\n            return printf(\"got 0x%%llx, want 0x%jx\\n\", got), 1;\n    }\n"
        "    return puts(\"right\"), 0;\n}\n",
        allowed, (uintmax_t)lane_of(out, w->want, w->lane));
}
