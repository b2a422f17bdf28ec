#include "sweep/array/arena.h"
#include <xxhash.h>

enum { GUARD = 512, BOUNDARY = 256 };

static size_t aligned_up(size_t offset) {
    return (offset + BOUNDARY - 1) / BOUNDARY * BOUNDARY;
}

struct layout layout_of(const struct check *check, const struct array_case *array_case) {
    enum array_op op = check->op->array;
    size_t in = element_bytes(check_operand(check)->encoding), outputs = row_outputs(op, array_case);
    const size_t units[REGIONS] = {in, in, 0, element_bytes(index_format(&check->array)->encoding),
                                   element_bytes(check->format->encoding)};
    const size_t counts[REGIONS] = {op >= ARRAY_SUM ? array_case->n : 0, op == ARRAY_DOT ? array_case->n : 0,
                                    0, gives_indices(op) ? outputs : 0, gives_values(op) ? outputs : 0};
    struct layout l = {0};
    for (enum region r = 0; r < REGIONS; r++) {
        l.row_size[r] = units[r] * counts[r];
        l.size[r] = r == REGION_WORKSPACE ? check->array.workspace : l.row_size[r] * array_case->m;
        l.start[r] = l.end + (l.size[r] ? GUARD + array_skew(units[r], array_case->misalign, r + 1) : 0);
        l.end = l.size[r] ? aligned_up(l.start[r] + l.size[r] + GUARD) : l.end;
        l.inputs_end = r <= REGION_Y ? l.end : l.inputs_end;
    }
    return l;
}

static void fill_span(char *bytes, size_t from, size_t to, uint32_t unit, uint64_t value) {
    for (size_t i = from / unit; i < to / unit; i++)
        store_bits(bytes, unit, i, value);
}

// A read beside the input spoils the result.
static void make_inputs(struct arena *a, const struct array_domain *d, const struct array_case *array_case) {
    const struct layout *l = &a->layout;
    uint32_t unit = element_bytes(part_of(d->element));
    size_t from = 0;
    for (enum region r = REGION_X; r <= REGION_Y && l->size[r]; from = l->start[r] + l->size[r], r++)
        fill_span(a->bytes, from, l->start[r], unit, hostile_part(d));
    fill_span(a->bytes, from, l->inputs_end, unit, hostile_part(d));
    for (enum region r = REGION_X; r <= REGION_Y && a->original; r++)
        memcpy(a->bytes + l->start[r], a->original->bytes + a->original->layout.start[r], l->size[r]);
    for (uint64_t row = 0; row < array_case->m && !a->original; row++) {
        char *x = a->bytes + l->start[REGION_X] + row * l->row_size[REGION_X];
        if (family_of(d->op) == FAMILY_OF_ORDERS)
            order_row(d, array_case, row, x);
        else
            sum_row(d, array_case, row, x,
                    d->op == ARRAY_DOT ? x + l->start[REGION_Y] - l->start[REGION_X] : NULL);
    }
}

void arena_lay_out(struct arena *a, struct layout layout) {
    a->layout = layout;
    if (layout.end > a->capacity) {
        g_aligned_free(a->bytes);
        a->capacity = 2 * layout.end;
        a->bytes = (char *)g_aligned_alloc(1, a->capacity + ARENA_SLACK, BOUNDARY);
    }
}

void arena_fill(struct arena *a, const struct check *check, const struct array_case *array_case,
                uint64_t seed) {
    struct array_domain d = array_domain_of(check, seed);
    const struct layout *l = &a->layout;
    arena_lay_out(a, layout_of(check, array_case));
    if (l->inputs_end)
        make_inputs(a, &d, array_case);
    a->inputs_hash = XXH3_64bits(a->bytes, l->inputs_end);
    memset(a->bytes + l->inputs_end, POISON_BYTE, l->end - l->inputs_end);
    memset(a->bytes + l->start[REGION_WORKSPACE], 0, l->size[REGION_WORKSPACE]);
    for (uint64_t row = 0; row < array_case->m && check->array.adds && family_of(d.op) == FAMILY_OF_SUMS;
         row++)
        store_bits(a->bytes + l->start[REGION_OUT], element_bytes(d.result), row,
                   sum_old_value(&d, array_case, row));
}

void arena_clear(struct arena *arena) {
    g_aligned_free(arena->bytes);
    *arena = (struct arena){0};
}

static const void *region_in(const struct arena *a, enum region r) {
    return a->layout.size[r] ? a->bytes + a->layout.start[r] : NULL;
}

struct arrays arena_arrays(const struct arena *a) {
    return (struct arrays){region_in(a, REGION_X), region_in(a, REGION_Y), region_in(a, REGION_OUT),
                           region_in(a, REGION_INDICES)};
}

// A place before the array is negative.
static bool find_in_guard(const struct arena *a, enum region r, struct encoding e, size_t from, size_t to,
                          struct finding *f) {
    uint32_t unit = element_bytes(e);
    for (size_t at = from; at < to; at += unit) {
        *f = (struct finding){(uint64_t)(((int64_t)at - (int64_t)a->layout.start[r]) / unit),
                              load_bits(a->bytes + at, unit, 0), poison_of(e),
                              .of_indices = r == REGION_INDICES};
        if (f->got != f->want)
            return true;
    }
    return false;
}

bool arena_find_damage(const struct arena *a, const struct check *check, int *cause,
                       struct finding *finding) {
    const struct layout *l = &a->layout;
    *cause = ARRAY_WROTE_OUTSIDE;
    for (enum region r = REGIONS; r-- > REGION_INDICES;) {
        struct encoding e =
            r == REGION_OUT ? part_of(check->format->encoding) : index_format(&check->array)->encoding;
        size_t end = l->start[r] + l->size[r];
        if (l->size[r] && (find_in_guard(a, r, e, end, aligned_up(end + GUARD), finding) ||
                           find_in_guard(a, r, e, l->start[r] - GUARD, l->start[r], finding)))
            return true;
    }
    *cause = ARRAY_CHANGED_INPUT;
    *finding = (struct finding){0};
    return XXH3_64bits(a->bytes, l->inputs_end) != a->inputs_hash;
}

struct conform_arrays call_arguments(const struct layout *l, const struct check *check,
                                     const struct array_case *array_case, uint64_t base, uint64_t row) {
    struct interval interval = interval_of(&check->array);
    uint64_t at[REGIONS];
    for (enum region r = 0; r < REGIONS; r++)
        at[r] = l->size[r] ? base + l->start[r] + row * l->row_size[r] : 0;
    return (struct conform_arrays){
        at[REGION_X],
        at[REGION_Y],
        at[REGION_WORKSPACE],
        at[REGION_INDICES],
        at[REGION_OUT],
        array_case->m,
        array_case->n,
        array_case->k,
        array_case->key,
        array_case->offset,
        sum_scale(&(struct array_domain){.scales = check->array.scales}, array_case),
        interval.low,
        interval.high,
        0};
}
