// The reproducer of an array operation: its shrunk case, with the inputs written out.
#include "checks/array/fill_range.h"
#include "checks/family.h"
#include "kernels/rows.h"
#include "reports/repro/repro.h"
#include "sweep/array/arena.h"

enum { MARGIN = 512, LONGEST_WRITTEN = 100 };

// A reproducer holds an array as integers, one for each part of an element.
static uint32_t part_bytes(const struct variable *v) {
    return element_bytes(part_of(v->argument.encoding));
}

// The arena has the case's inputs.
static struct region region_of(const struct repro *r, const struct arena *arena, const struct variable *v) {
    uint32_t i = (uint32_t)(v - r->variables.list), operands = r->variables.operand_count;
    return i < operands ? arena->layout.operands[i] : arena->layout.results[i - operands];
}

// It is as far from a boundary as in the run.
static uint32_t first_part(const struct variable *v, const struct array_case *t) {
    uint32_t skew = array_skew(element_bytes(v->argument.encoding), t->misalign, v->argument.parameter.skew);
    return (MARGIN + skew) / part_bytes(v);
}

static const struct variable *result_variable(const struct repro *r, bool other) {
    return &r->variables.list[r->variables.operand_count +
                              (uint32_t)prototype_result(operation_prototype(r->row->check.op), other)];
}

static void append_members(GString *text, const struct repro *r, const struct arena *arena) {
    uint64_t workspace = r->row->check.array.workspace;
    g_string_append(text, "\n// Each array has a margin on both sides.\nstruct data {\n");
    for (const struct variable *v = r->variables.list; v < r->variables.list + r->variables.used_count; v++)
        g_string_append_printf(
            text, "    __attribute__((aligned(256))) uint%u_t %s[%ju];\n", 8 * part_bytes(v),
            variable_name(v),
            (uintmax_t)((region_of(r, arena, v).size + (size_t)3 * MARGIN) / part_bytes(v)));
    if (workspace)
        g_string_append_printf(text, "    uint64_t workspace[%ju];\n", (uintmax_t)(workspace / 8 + 1));
    g_string_append(text, "};\n\n");
}

static void append_run(GString *text, const struct repro *r, const struct array_domain *d,
                       const struct arena *arena) {
    const struct array_case *t = &r->witness->array_case;
    const struct prototype *prototype = operation_prototype(r->row->check.op);
    struct interval interval = interval_of(&r->row->check.array);
    append_run_opening(text, r);
    for (const struct variable *v = r->variables.list; v < r->variables.list + r->variables.count; v++)
        if (v->is_spare)
            append_array(text, v, 0, "0");
        else
            append_array(text, v, 0, "(data->%s + %u + row * %ju)", variable_name(v), first_part(v, t),
                         (uintmax_t)(region_of(r, arena, v).row_size / part_bytes(v)));
    g_string_append_printf(text, "    const size_t m = %ju, n = %ju, k = %ju;\n",
                           (uintmax_t)(takes_rows(r->row->check.op, r->row->code) ? t->m : 1),
                           (uintmax_t)t->n, (uintmax_t)t->k);
    if (prototype->keyed)
        g_string_append_printf(
            text, "    const uint64_t key = %juu, offset = %juu;\n    const float low = %.9g, high = %.9g;\n",
            (uintmax_t)t->key, (uintmax_t)t->offset, interval.low, interval.high);
    if (prototype->scaled)
        g_string_append_printf(text, "    const float scale = %g;\n", sum_scale(d, t));
    for (uint32_t i = 0; i < d->signature.scalar_count; i++)
        g_string_append_printf(text, "    const %s %s = %.9g;\n", scalar_type(d->signature.scalars[i]),
                               d->signature.scalars[i].name, arena->layout.form.scalars[i]);
    if (r->row->check.array.workspace)
        g_string_append_printf(text, "    %svoid *workspace = data->workspace;\n",
                               variable_memory(r->variables.list));
    append_run_statements(text, r);
}

// Writes an array's elements out, or has them read from the file that gets them.
static void append_contents(GString *text, const struct repro *r, const struct arena *arena,
                            const struct variable *v, GByteArray *file) {
    struct region region = region_of(r, arena, v);
    uint32_t bytes = part_bytes(v), first = first_part(v, &r->witness->array_case);
    if (file) {
        g_byte_array_append(file, (const guint8 *)arena->bytes + region.start, (guint)region.size);
        g_string_append_printf(
            text,
            "    if (!inputs || !fread(data->%s + %u, %zu, 1, inputs))\n        return puts(\"%s.bin is missing\"), 2;\n",
            variable_name(v), first, region.size, r->stem);
        return;
    }
    g_string_append_printf(text, "    const uint%u_t %s[] = {", 8 * bytes, variable_name(v));
    for (size_t i = 0; i < region.size / bytes; i++)
        g_string_append_printf(text, "%s0x%jx,", i % 10 ? " " : "\n        ",
                               (uintmax_t)load_bits(arena->bytes + region.start, bytes, i));
    g_string_append_printf(text, "};\n    memcpy(data->%1$s + %2$u, %1$s, sizeof %1$s);\n", variable_name(v),
                           first);
}

static bool needs_file(const struct repro *r, const struct arena *arena) {
    for (const struct variable *v = r->variables.list; v < r->variables.list + r->variables.operand_count;
         v++)
        if (region_of(r, arena, v).size / part_bytes(v) > LONGEST_WRITTEN)
            return true;
    return false;
}

static void append_arrays(GString *text, struct repro *r, const struct array_domain *d,
                          const struct arena *arena) {
    GByteArray *file = needs_file(r, arena) ? g_byte_array_new() : NULL;
    if (file)
        g_string_append_printf(text, "    FILE *inputs = fopen(\"%s.bin\", \"rb\");\n", r->stem);
    for (uint32_t i = 0; i < r->variables.used_count; i++) {
        const struct variable *v = &r->variables.list[i];
        if (v->is_operand)
            g_string_append_printf(
                text,
                "    for (size_t i = 0; i < sizeof data->%1$s / %2$u; i++)\n        data->%1$s[i] = 0x%3$jx; // spoils a stray read\n",
                variable_name(v), part_bytes(v), (uintmax_t)hostile_part(d, i));
        else
            g_string_append_printf(text, "    memset(data->%1$s, 0x%2$x, sizeof data->%1$s);\n",
                                   variable_name(v), POISON_BYTE);
        if (v->is_operand || (i == r->variables.operand_count && d->signature.reads_out))
            append_contents(text, r, arena, v, file);
    }
    r->inputs = file ? g_byte_array_free_to_bytes(file) : NULL;
}

static void append_calls(GString *text, const struct repro *r, const struct array_domain *d) {
    const struct array_case *t = &r->witness->array_case;
    uint64_t rows = takes_rows(r->row->check.op, r->row->code) ? 1 : t->m,
             stages = MAX(r->row->check.array.stages, 1);
    uint64_t blocks = rows > 1 && grid_of(d) == GRID_ROWS ? 1 : t->blocks;
    g_autofree char *arguments = g_strdup_printf("data, i / %1$ju, i %% %1$ju", (uintmax_t)stages);
    if (rows * stages > 1)
        g_string_append_printf(text, "    for (size_t i = 0; i < %ju; i++) {\n", (uintmax_t)(rows * stages));
    append_call(text, r, blocks, t->threads, rows * stages > 1 ? arguments : "data, 0, 0");
    g_string_append(text, rows * stages > 1 ? "    }\n" : "");
}

static void append_verdict(GString *text, const struct repro *r) {
    const struct witness *w = r->witness;
    const struct variable *v = result_variable(r, w->of_indices);
    g_string_append_printf(
        text,
        "    unsigned long long got = data->%s[%u + %jd];\n    printf(\"got 0x%%llx, want 0x%jx\\n\", got);\n",
        variable_name(v), first_part(v, &w->array_case), (intmax_t)w->index, (uintmax_t)w->want);
    if (check_family(&r->row->check)->has_one_answer(&r->row->check, w->cause))
        g_string_append_printf(text, "    return got != 0x%jx;\n}\n", (uintmax_t)w->want);
    else
        g_string_append_printf(
            text, "    return got == 0x%jx; // more than one answer is allowed, and this is not one\n}\n",
            (uintmax_t)w->got);
}

// A generator with a state of its own will not give the witness again, so the fill runs until it leaves its
// range.
static void append_range_trials(GString *text, const struct repro *r, const struct array_domain *d) {
    const struct array_case *t = &r->witness->array_case;
    const struct variable *out = result_variable(r, false);
    struct code_range range = fill_range_allowed(&r->row->check);
    g_string_append_printf(
        text, "    for (size_t trial = 0; trial < %ju; trial++) {\n    memset(data->out + %u, 0x%x, %ju);\n",
        (uintmax_t)MIN((UINT64_C(1) << 27) / t->n + 1,
                       takes_device_code(&r->record->device) ? 1 << 16 : UINT32_MAX),
        first_part(out, t), UNFILLED_BYTE, (uintmax_t)(t->n * part_bytes(out)));
    append_calls(text, r, d);
    g_string_append_printf(
        text,
        "    for (size_t i = 0; i < %1$ju; i++) {\n        unsigned long long got = data->out[%2$u + i];\n"
        "        long long place = got & 0x%3$jxull ? 0x%3$jxull - got : got; // in the order of the values\n"
        "        if (place < %4$jdll || place > %5$jdll)\n"
        "            return printf(\"got 0x%%llx, which is not in the interval\\n\", got), 1;\n    }\n    }\n"
        "    return puts(\"right\"), 0;\n}\n",
        (uintmax_t)t->n, first_part(out, t), (uintmax_t)sign_bit(out->argument.encoding),
        (intmax_t)range.least, (intmax_t)range.most);
}

bool append_array_program(GString *text, struct repro *r, GError **error) {
    struct array_domain d = array_domain_of(&r->row->check, r->record->seed);
    bool changed_input = (int)r->witness->cause == ARRAY_CHANGED_INPUT;
    if (!case_validate(&d, &r->witness->array_case, error))
        return false;
    if (!changed_input && prototype_result(operation_prototype(r->row->check.op), r->witness->of_indices) < 0)
        return fail(error, FAULT_INPUT, "its witness is in an array that %s does not write",
                    r->row->check.op->name);
    struct arena arena = {0};
    arena_fill(&arena, &r->row->check, &r->witness->array_case, r->record->seed);
    append_members(text, r, &arena);
    append_run(text, r, &d, &arena);
    g_string_append(text, changed_input ? "\n#include <stddef.h>\n" : "");
    append_main_opening(text, r);
    append_arrays(text, r, &d, &arena);
    arena_clear(&arena);
    if (r->row->check.array.only_range && (int)r->witness->cause != ARRAY_WROTE_OUTSIDE) {
        append_range_trials(text, r, &d);
        return true;
    }
    g_string_append(text, changed_input ? "    static struct data before;\n    before = *data;\n" : "");
    append_calls(text, r, &d);
    if (changed_input)
        g_string_append_printf(
            text,
            "    return memcmp(data, &before, offsetof(struct data, %s)) ? puts(\"the input changed\"), 1 : 0;\n}\n",
            variable_name(&r->variables.list[r->variables.operand_count]));
    else
        append_verdict(text, r);
    return true;
}
