// One case of an array operation: its inputs, and what its family allows at one place.
#include "checks/screen/isa.h"
#include "formats/real.h"
#include "reports/explain.h"
#include "sweep/array/arena.h"

enum { MOST_SHOWN = 16 };

static void print_array(FILE *out, const char *name, const struct argument *argument, struct dimensions shape,
                        const char *bytes) {
    struct encoding e = part_of(argument->encoding);
    uint64_t count = dimensions_elements(shape) * parts_of(argument->encoding);
    fprintf(out, "%s, ", name);
    for (uint32_t i = 0; i < shape.rank; i++)
        fprintf(out, "%s%ju", i ? " by " : "", (uintmax_t)shape.sizes[i]);
    fprintf(out, " in %s:", argument->format ? argument->format->name : "bytes");
    for (uint64_t i = 0; i < MIN(count, MOST_SHOWN); i++) {
        char text[REAL_TEXT_SIZE];
        real_print(e, load_bits(bytes, element_bytes(e), i), text);
        fprintf(out, " %s", text);
    }
    fputs(count > MOST_SHOWN ? " ...\n" : "\n", out);
}

static void print_inputs(FILE *out, const struct signature *s, const struct arena *arena) {
    const struct layout *l = &arena->layout;
    for (uint32_t i = 0; i < s->operand_count; i++)
        print_array(out, s->operands[i].parameter.name, &s->operands[i], l->form.operands[i],
                    arena->bytes + l->operands[i].start);
    if (s->reads_out)
        print_array(out, "out beforehand", s->results, l->form.results[0],
                    arena->bytes + l->results[0].start);
    for (uint32_t i = 0; i < s->scalar_count; i++)
        if (s->scalars[i].kind != SCALAR_DIMENSION)
            fprintf(out, "%s: %.9g\n", s->scalars[i].name, l->form.scalars[i]);
}

bool explain_case(FILE *out, const struct check *check, const struct array_cases *cases, uint64_t place,
                  GError **error) {
    const struct array_domain *d = &cases->domain;
    struct array_case array_case = cases_at(cases, 0);
    struct instruction_set isa;
    if (!case_validate(d, &array_case, error) || !choose_instruction_set(&isa, error))
        return false;
    uint64_t places = dimensions_elements(case_form(d, &array_case).results[0]);
    if (place >= places)
        return fail(error, FAULT_INPUT, "the case has places 0 to %ju, and not %ju", (uintmax_t)places - 1,
                    (uintmax_t)place);
    struct arena arena = {0};
    arena_fill(&arena, check, &array_case, d->seed);
    print_inputs(out, &d->signature, &arena);
    if (check_family(check)->explain) {
        fprintf(out, "at place %ju of out:\n", (uintmax_t)place);
        check_family(check)->explain(
            out, &(struct answered_case){check, d, &array_case, arena_arrays(&arena), isa.screens}, place);
    }
    arena_clear(&arena);
    return true;
}
