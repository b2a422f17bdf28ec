// Writes the cases of any array family. docs/verify.md has the layout.
#include "streams/gen.h"
#include "sweep/array/arena.h"

static void write_array(FILE *out, const char *name, const struct argument *argument, const char *bytes,
                        size_t size, bool binary) {
    struct encoding e = part_of(argument->encoding);
    if (binary) {
        fwrite(bytes, 1, size, out);
        return;
    }
    fputs(name, out);
    for (size_t i = 0; i < size / element_bytes(e); i++) {
        char text[24] = " ";
        char *end = put_value(text + 1, e, load_bits(bytes, element_bytes(e), i), LAYOUT_TEXT);
        fwrite_unlocked(text, 1, (size_t)(end - 1 - text), out);
    }
    fputc('\n', out);
}

static void write_count(FILE *out, const char *name, uint64_t count, bool binary) {
    if (binary)
        fwrite(&count, sizeof count, 1, out);
    else
        fprintf(out, " %s=%ju", name, (uintmax_t)count);
}

static void write_float(FILE *out, const char *name, double value, bool binary) {
    if (binary)
        fwrite(&value, sizeof value, 1, out);
    else
        fprintf(out, " %s=%.17g", name, value);
}

static void write_case_numbers(FILE *out, const struct check *check, const struct array_domain *d,
                               const struct array_case *t, bool binary) {
    struct call_form form = case_form(d, t);
    struct interval interval = interval_of(&check->array);
    write_count(out, "m", t->m, binary);
    write_count(out, "n", t->n, binary);
    write_count(out, "k", t->k, binary);
    if (d->prototype->keyed) {
        write_count(out, "key", t->key, binary);
        write_count(out, "offset", t->offset, binary);
        write_float(out, "low", interval.low, binary);
        write_float(out, "high", interval.high, binary);
    }
    if (d->prototype->scaled)
        write_float(out, "scale", sum_scale(d, t), binary);
    for (uint32_t i = 0; i < d->signature.scalar_count; i++)
        if (scalar_is_float(d->signature.scalars[i]))
            write_float(out, d->signature.scalars[i].name, form.scalars[i], binary);
        else
            write_count(out, d->signature.scalars[i].name, (uint64_t)form.scalars[i], binary);
}

void write_array_cases(FILE *out, const struct check *check, const struct array_cases *cases, bool binary) {
    const struct signature *s = &cases->domain.signature;
    struct arena arena = {0};
    for (uint64_t i = 0; i < cases_with_closing(cases) && !ferror(out); i++) {
        struct array_case array_case = cases_at(cases, i);
        const struct layout *l = &arena.layout;
        arena_fill(&arena, check, &array_case, cases->domain.seed);
        fputs(binary ? "" : "case", out);
        write_case_numbers(out, check, &cases->domain, &array_case, binary);
        fputs(binary ? "" : "\n", out);
        for (uint32_t j = 0; j < s->operand_count; j++)
            write_array(out, s->operands[j].parameter.name, &s->operands[j],
                        arena.bytes + l->operands[j].start, l->operands[j].size, binary);
        if (s->reads_out)
            write_array(out, "old", s->results, arena.bytes + l->results[0].start, l->results[0].size,
                        binary);
    }
    arena_clear(&arena);
}
