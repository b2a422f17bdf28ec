#include "sweep/array/arena.h"
#include <xxhash.h>

enum { GUARD = 512, BOUNDARY = 256 };

static size_t aligned_up(size_t offset) {
    return (offset + BOUNDARY - 1) / BOUNDARY * BOUNDARY;
}

static struct region append_region(struct layout *l, size_t row_size, uint64_t rows, size_t skew) {
    if (!row_size)
        return (struct region){0};
    struct region r = {l->end + GUARD + skew, row_size * rows, row_size};
    l->end = aligned_up(r.start + r.size + GUARD);
    return r;
}

static struct region append_array(struct layout *l, const struct argument *argument,
                                  const struct array_case *t) {
    size_t bytes = element_bytes(argument->encoding);
    return append_region(l, bytes * extent_length(argument->parameter.extent, t->n, t->k), t->m,
                         array_skew(bytes, t->misalign, argument->parameter.skew));
}

// The first result comes last, where a long overrun finds only the slack.
struct layout layout_of(const struct check *check, const struct array_case *array_case) {
    struct signature s = check_signature(check);
    struct layout l = {0};
    for (uint32_t i = 0; i < s.operand_count; i++)
        l.operands[i] = append_array(&l, &s.operands[i], array_case);
    l.inputs_end = l.end;
    l.workspace = append_region(&l, check->array.workspace, 1, 0);
    for (uint32_t i = s.result_count; i--;)
        l.results[i] = append_array(&l, &s.results[i], array_case);
    return l;
}

struct region result_region(const struct layout *layout, const struct check *check, bool holds_indices) {
    int i = prototype_result(operation_prototype(check->op), holds_indices);
    return i < 0 ? (struct region){0} : layout->results[i];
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
    uint32_t count = d->prototype->operand_count;
    for (uint32_t i = 0; i < count; i++) {
        struct region r = l->operands[i];
        fill_span(a->bytes, from, r.start, unit, hostile_part(d));
        from = r.start + r.size;
        if (a->original)
            memcpy(a->bytes + r.start, a->original->bytes + a->original->layout.operands[i].start, r.size);
    }
    fill_span(a->bytes, from, l->inputs_end, unit, hostile_part(d));
    for (uint64_t row = 0; row < array_case->m && !a->original; row++) {
        void *rows[MOST_OPERANDS] = {0};
        for (uint32_t i = 0; i < count; i++)
            rows[i] = a->bytes + l->operands[i].start + row * l->operands[i].row_size;
        case_make_row(d, array_case, row, rows);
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
    memset(a->bytes + l->workspace.start, 0, l->workspace.size);
    for (uint64_t row = 0; row < array_case->m && d.adds; row++)
        store_bits(a->bytes + l->results[0].start, element_bytes(d.result), row,
                   sum_old_value(&d, array_case, row));
}

void arena_clear(struct arena *arena) {
    g_aligned_free(arena->bytes);
    *arena = (struct arena){0};
}

static const void *region_in(const struct arena *a, struct region r) {
    return r.size ? a->bytes + r.start : NULL;
}

struct arrays arena_arrays(const struct arena *a) {
    struct arrays arrays;
    for (uint32_t i = 0; i < MOST_OPERANDS; i++)
        arrays.operands[i] = region_in(a, a->layout.operands[i]);
    for (uint32_t i = 0; i < MOST_RESULTS; i++)
        arrays.results[i] = region_in(a, a->layout.results[i]);
    return arrays;
}

// A place before the array is negative.
static bool find_in_guard(const struct arena *a, struct region r, const struct argument *result, size_t from,
                          size_t to, struct finding *f) {
    struct encoding e = part_of(result->encoding);
    uint32_t unit = element_bytes(e);
    for (size_t at = from; at < to; at += unit) {
        uint64_t got = load_bits(a->bytes + at, unit, 0);
        if (got != poison_of(e)) {
            *f = (struct finding){(uint64_t)(((int64_t)at - (int64_t)r.start) / unit), got, poison_of(e),
                                  .of_indices = result->parameter.holds_indices};
            return true;
        }
    }
    return false;
}

bool arena_find_damage(const struct arena *a, const struct check *check, int *cause,
                       struct finding *finding) {
    const struct layout *l = &a->layout;
    struct signature s = check_signature(check);
    *cause = ARRAY_WROTE_OUTSIDE;
    for (uint32_t i = 0; i < s.result_count; i++) {
        struct region r = l->results[i];
        size_t end = r.start + r.size;
        if (find_in_guard(a, r, &s.results[i], end, aligned_up(end + GUARD), finding) ||
            find_in_guard(a, r, &s.results[i], r.start - GUARD, r.start, finding))
            return true;
    }
    *cause = ARRAY_CHANGED_INPUT;
    *finding = (struct finding){0};
    return XXH3_64bits(a->bytes, l->inputs_end) != a->inputs_hash;
}

static uint64_t address_of(struct region r, uint64_t base, uint64_t row) {
    return r.size ? base + r.start + row * r.row_size : 0;
}

// A long call of an element-wise operation has its third operand in the place of `indices`.
struct conform_arrays call_arguments(const struct layout *l, const struct check *check,
                                     const struct array_case *array_case, uint64_t base, uint64_t row) {
    struct interval interval = interval_of(&check->array);
    return (struct conform_arrays){
        address_of(l->operands[0], base, row),
        address_of(l->operands[1], base, row),
        address_of(l->workspace, base, 0),
        address_of(l->operands[2].size ? l->operands[2] : result_region(l, check, true), base, row),
        address_of(result_region(l, check, false), base, row),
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
