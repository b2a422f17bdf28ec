// The reproducer of a fill or a reduction: its shrunk case, with the inputs written out.
#include "checks/array/judge.h"
#include "kernels/wrapper.h"
#include "reports/repro/repro.h"

enum { MARGIN = 512, LONGEST_WRITTEN = 100 };

struct array {
    const char *name, *type;
    struct encoding e;
    uint32_t row_length;
    uint64_t skew; // bytes from a boundary, as in the run
};

static void append_members(GString *text, const struct array *arrays, uint64_t rows, uint64_t workspace) {
    g_string_append(text, "\n// Each array has a margin on both sides.\nstruct data {\n");
    for (const struct array *a = arrays; a < arrays + 4; a++)
        if (a->row_length)
            g_string_append_printf(text, "    __attribute__((aligned(256))) uint%u_t %s[%ju];\n",
                                   8 * element_bytes(part_of(a->e)), a->name,
                                   (uintmax_t)(rows * a->row_length * parts_of(a->e) +
                                               3 * MARGIN / element_bytes(part_of(a->e))));
    if (workspace)
        g_string_append_printf(text, "    uint64_t workspace[%ju];\n", (uintmax_t)(workspace / 8 + 1));
    g_string_append(text, "};\n\n");
}

static uint32_t first_part(const struct array *a) {
    return (MARGIN + a->skew) / element_bytes(part_of(a->e));
}

static void append_run(GString *text, const struct repro *r, const struct array *arrays,
                       const struct array_domain *d) {
    const struct array_case *t = &r->witness->array_case;
    struct interval interval = interval_of(&r->row->check.array);
    append_run_opening(text, r);
    for (const struct array *a = arrays; a < arrays + 4; a++) {
        g_autofree char *type = element_type(a->type, a->e);
        g_string_append_printf(text, "    %s%s *%s = ", a < arrays + 2 ? "const " : "", type, a->name);
        if (a->row_length)
            g_string_append_printf(text, "(%s *)(data->%s + %u + row * %ju);\n", type, a->name, first_part(a),
                                   (uintmax_t)a->row_length * parts_of(a->e));
        else
            g_string_append(text, "0;\n");
    }
    g_string_append_printf(text, "    const size_t m = %ju, n = %ju, k = %ju;\n",
                           (uintmax_t)(takes_rows(r->row->code) ? t->m : 1), (uintmax_t)t->n,
                           (uintmax_t)t->k);
    if (d->op == ARRAY_FILL)
        g_string_append_printf(
            text, "    const uint64_t key = %juu, offset = %juu;\n    const float low = %.9g, high = %.9g;\n",
            (uintmax_t)t->key, (uintmax_t)t->offset, interval.low, interval.high);
    if (family_of(d->op) == FAMILY_OF_SUMS)
        g_string_append_printf(text, "    const float scale = %g;\n", sum_scale(d, t));
    g_string_append(text, r->row->check.array.workspace ? "    void *workspace = data->workspace;\n" : "");
    g_string_append_printf(text, "    { %s\n    ; }\n", r->row->code);
    append_run_closing(text, r);
}

static void append_inputs(GString *text, struct repro *r, const struct array *arrays,
                          const struct array_domain *d) {
    const struct array_case *t = &r->witness->array_case;
    uint32_t bytes = element_bytes(part_of(d->element)), count = d->op == ARRAY_DOT ? 2 : 1;
    size_t row_size = t->n * element_bytes(d->element), size = t->m * row_size;
    g_autofree char *inputs = g_malloc(count * size);
    for (char *x = inputs; x < inputs + size; x += row_size)
        if (family_of(d->op) == FAMILY_OF_ORDERS)
            order_row(d, t, (uint64_t)(x - inputs) / row_size, x);
        else
            sum_row(d, t, (uint64_t)(x - inputs) / row_size, x, count == 2 ? x + size : NULL);
    if (size / bytes > LONGEST_WRITTEN) {
        r->inputs = g_bytes_new(inputs, count * size);
        g_string_append_printf(text, "    FILE *inputs = fopen(\"%s.bin\", \"rb\");\n", r->stem);
    }
    for (const struct array *a = arrays; a < arrays + count; a++) {
        g_string_append_printf(
            text,
            "    for (size_t i = 0; i < sizeof data->%1$s / %2$u; i++)\n        data->%1$s[i] = 0x%3$jx; // spoils a stray read\n",
            a->name, bytes, (uintmax_t)hostile_part(d));
        if (r->inputs) {
            g_string_append_printf(
                text,
                "    if (!inputs || !fread(data->%s + %u, %zu, 1, inputs))\n        return puts(\"%s.bin is missing\"), 2;\n",
                a->name, first_part(a), size, r->stem);
            continue;
        }
        g_string_append_printf(text, "    const uint%u_t %s[] = {", 8 * bytes, a->name);
        for (size_t i = 0; i < size / bytes; i++)
            g_string_append_printf(text, "%s0x%jx,", i % 10 ? " " : "\n        ",
                                   (uintmax_t)load_bits(inputs + (size_t)(a - arrays) * size, bytes, i));
        g_string_append_printf(text, "};\n    memcpy(data->%1$s + %2$u, %1$s, sizeof %1$s);\n", a->name,
                               first_part(a));
    }
}

static void append_calls(GString *text, const struct repro *r, const struct array_domain *d) {
    const struct array_case *t = &r->witness->array_case;
    uint64_t rows = takes_rows(r->row->code) ? 1 : t->m, stages = MAX(r->row->check.array.stages, 1);
    uint64_t blocks = rows > 1 && grid_of(d) == GRID_ROWS ? 1 : t->blocks;
    g_autofree char *arguments = g_strdup_printf("data, i / %1$ju, i %% %1$ju", (uintmax_t)stages);
    if (rows * stages > 1)
        g_string_append_printf(text, "    for (size_t i = 0; i < %ju; i++) {\n", (uintmax_t)(rows * stages));
    append_call(text, r, blocks, t->threads, rows * stages > 1 ? arguments : "data, 0, 0");
    g_string_append(text, rows * stages > 1 ? "    }\n" : "");
}

static void append_verdict(GString *text, const struct repro *r, const struct array *arrays) {
    const struct witness *w = r->witness;
    const struct check *check = &r->row->check;
    const struct array *a = &arrays[w->of_indices ? 2 : 3];
    if ((int)w->cause == ARRAY_CHANGED_INPUT) {
        g_string_append(text, "    return memcmp(data, &before, offsetof(struct data, ");
        g_string_append_printf(text, "%s)) ? puts(\"the input changed\"), 1 : 0;\n}\n",
                               arrays[arrays[2].row_length ? 2 : 3].name);
        return;
    }
    bool has_latitude = family_of(check->op->array) == FAMILY_OF_SUMS
                            ? (int)w->cause > SUM_NAN_LOST - 1 && (int)w->cause != SUM_EXACT_MISSED &&
                                  (int)w->cause != SUM_UNLIKE_MODEL
                            : check->array.ties == TIES_ANY || check->array.half_open;
    g_string_append_printf(
        text,
        "    unsigned long long got = data->%s[%u + %jd];\n    printf(\"got 0x%%llx, want 0x%jx\\n\", got);\n",
        a->name, first_part(a), (intmax_t)w->index, (uintmax_t)w->want);
    if (has_latitude && (int)w->cause != ARRAY_WROTE_OUTSIDE)
        g_string_append_printf(
            text, "    return got == 0x%jx; // more than one answer is allowed, and this is not one\n}\n",
            (uintmax_t)w->got);
    else
        g_string_append_printf(text, "    return got != 0x%jx;\n}\n", (uintmax_t)w->want);
}

bool append_array_program(GString *text, struct repro *r, GError **error) {
    const struct check *check = &r->row->check;
    const struct array_case *t = &r->witness->array_case;
    struct array_domain d = array_domain_of(check, r->record->seed);
    if (!case_validate(&d, t, error))
        return false;
    uint64_t outputs = row_outputs(d.op, t);
    struct array arrays[] = {
        {"x", r->row->operand_type, d.element, d.op >= ARRAY_SUM ? t->n : 0, 1},
        {"y", r->row->operand_type, d.element, d.op == ARRAY_DOT ? t->n : 0, 2},
        {"indices", NULL, index_format(&check->array)->encoding, gives_indices(d.op) ? outputs : 0, 4},
        {"out", r->row->result_type, d.result, gives_values(d.op) ? outputs : 0, 5}};
    for (struct array *a = arrays; a < arrays + 4; a++)
        a->skew = array_skew(element_bytes(a->e), t->misalign, a->skew);
    g_string_append(text, (int)r->witness->cause == ARRAY_CHANGED_INPUT ? "#include <stddef.h>\n" : "");
    append_members(text, arrays, t->m, check->array.workspace);
    append_run(text, r, arrays, &d);
    append_main_opening(text, r);
    if (d.op >= ARRAY_SUM)
        append_inputs(text, r, arrays, &d);
    for (const struct array *a = arrays + 2; a < arrays + 4; a++)
        if (a->row_length)
            g_string_append_printf(text, "    memset(data->%1$s, 0x%2$x, sizeof data->%1$s);\n", a->name,
                                   POISON_BYTE);
    for (uint64_t row = 0; row < t->m && check->array.adds && family_of(d.op) == FAMILY_OF_SUMS; row++)
        g_string_append_printf(text, "    data->out[%ju] = 0x%jx; // the old value\n",
                               (uintmax_t)(first_part(&arrays[3]) + row),
                               (uintmax_t)sum_old_value(&d, t, row));
    g_string_append(text, (int)r->witness->cause == ARRAY_CHANGED_INPUT
                              ? "    static struct data before;\n    before = *data;\n"
                              : "");
    append_calls(text, r, &d);
    append_verdict(text, r, arrays);
    return true;
}
