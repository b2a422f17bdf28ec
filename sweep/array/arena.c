#include "sweep/array/arena.h"
#include "checks/array/fill_range.h"
#include <xxhash.h>

enum { GUARD = 512, BOUNDARY = 256 };

static size_t aligned_up(size_t offset) {
    return (offset + BOUNDARY - 1) / BOUNDARY * BOUNDARY;
}

static struct region append_region(struct layout *l, size_t size, size_t row_size, size_t skew) {
    if (!size)
        return (struct region){0};
    struct region r = {l->end + GUARD + skew, size, row_size};
    l->end = aligned_up(r.start + r.size + GUARD);
    return r;
}

static struct region append_array(struct layout *l, const struct argument *argument,
                                  struct dimensions dimensions, const struct array_case *t) {
    enum extent extent = argument->parameter.extent;
    size_t bytes = element_bytes(argument->encoding), size = bytes * dimensions_elements(dimensions);
    return append_region(l, size, extent == EXTENT_SHARED_N || extent == EXTENT_OWN ? 0 : size / t->m,
                         array_skew(bytes, t->misalign, argument->parameter.skew));
}

// The first result comes last, where a long overrun finds only the slack.
static struct layout layout_in(const struct array_domain *d, const struct check *check,
                               const struct array_case *t) {
    const struct signature *s = &d->signature;
    struct layout l = {.form = case_form(d, t), .scale = sum_scale(d, t)};
    int scale = signature_scalar(s, "scale");
    l.scale = scale < 0 ? l.scale : (float)l.form.scalars[scale];
    for (uint32_t i = 0; i < s->operand_count; i++)
        l.operands[i] = append_array(&l, &s->operands[i], l.form.operands[i], t);
    l.inputs_end = l.end;
    l.workspace = append_region(&l, check->array.workspace, 0, 0);
    for (uint32_t i = s->result_count; i--;)
        l.results[i] = append_array(&l, &s->results[i], l.form.results[i], t);
    return l;
}

struct layout layout_of(const struct check *check, const struct array_case *array_case, uint64_t seed) {
    struct array_domain d = array_domain_of(check, seed);
    return layout_in(&d, check, array_case);
}

struct region result_region(const struct layout *layout, const struct check *check, bool other) {
    int i = prototype_result(operation_prototype(check->op), other);
    return i < 0 ? (struct region){0} : layout->results[i];
}

static void fill_span(char *bytes, size_t from, size_t to, uint32_t unit, uint64_t value) {
    for (size_t i = from / unit; i < to / unit; i++)
        store_bits(bytes, unit, i, value);
}

// A read beside an input spoils the result.
static void fill_guards(struct arena *a, const struct array_domain *d) {
    size_t from = 0;
    for (uint32_t i = 0; i < d->signature.operand_count; i++) {
        struct region r = a->layout.operands[i];
        uint32_t unit = element_bytes(part_of(d->signature.operands[i].encoding));
        fill_span(a->bytes, from, r.start, unit, hostile_part(d, i));
        from = aligned_up(r.start + r.size + GUARD);
        fill_span(a->bytes, r.start + r.size, from, unit, hostile_part(d, i));
    }
}

static void copy_region(struct arena *a, struct region to, struct region from) {
    memcpy(a->bytes + to.start, a->original->bytes + from.start, to.size);
}

static void make_inputs(struct arena *a, const struct array_domain *d, const struct array_case *array_case) {
    const struct layout *l = &a->layout;
    void *operands[MOST_OPERANDS], *results[MOST_RESULTS];
    for (uint32_t i = 0; i < MOST_OPERANDS; i++) {
        operands[i] = a->bytes + l->operands[i].start;
        if (a->original)
            copy_region(a, l->operands[i], a->original->layout.operands[i]);
    }
    for (uint32_t i = 0; i < MOST_RESULTS; i++) {
        results[i] = a->bytes + l->results[i].start;
        if (a->original)
            copy_region(a, l->results[i], a->original->layout.results[i]);
    }
    if (!a->original)
        case_make_arrays(d, array_case, operands, results);
}

void arena_lay_out(struct arena *a, struct layout layout) {
    a->layout = layout;
    if (layout.end > a->capacity) {
        g_aligned_free(a->bytes);
        a->capacity = 2 * layout.end;
        a->bytes = (char *)g_aligned_alloc(1, a->capacity + ARENA_SLACK, BOUNDARY);
    }
}

// A copy that stays in the cache is several times faster than a hash. Longer inputs are not worth the memory.
enum { LONGEST_COPIED = 1 << 18 };

static void remember_inputs(struct arena *a) {
    size_t copied = MIN(a->layout.inputs_end, LONGEST_COPIED);
    a->first_inputs = a->first_inputs ? a->first_inputs : g_malloc(LONGEST_COPIED);
    memcpy(a->first_inputs, a->bytes, copied);
    a->inputs_hash = XXH3_64bits(a->bytes + copied, a->layout.inputs_end - copied);
}

static bool inputs_have_changed(const struct arena *a) {
    size_t copied = MIN(a->layout.inputs_end, LONGEST_COPIED);
    return memcmp(a->first_inputs, a->bytes, copied) != 0 ||
           XXH3_64bits(a->bytes + copied, a->layout.inputs_end - copied) != a->inputs_hash;
}

void arena_fill(struct arena *a, const struct check *check, const struct array_case *array_case,
                uint64_t seed) {
    struct array_domain d = array_domain_of(check, seed);
    const struct layout *l = &a->layout;
    arena_lay_out(a, layout_in(&d, check, array_case));
    memset(a->bytes + l->inputs_end, POISON_BYTE, l->end - l->inputs_end);
    memset(a->bytes + l->workspace.start, 0, l->workspace.size);
    if (check->array.only_range)
        memset(a->bytes + l->results[0].start, UNFILLED_BYTE, l->results[0].size);
    fill_guards(a, &d);
    if (l->inputs_end)
        make_inputs(a, &d, array_case);
    remember_inputs(a);
}

void arena_clear(struct arena *arena) {
    g_aligned_free(arena->bytes);
    g_free(arena->first_inputs);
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
    uint32_t unit = element_bytes(part_of(result->encoding));
    uint64_t poison = poison_of((struct encoding){KIND_UNSIGNED, 8 * unit});
    if (a->bytes[from] == POISON_BYTE && !memcmp(a->bytes + from, a->bytes + from + 1, to - from - 1))
        return false;
    for (size_t at = from; at < to; at += unit) {
        uint64_t got = load_bits(a->bytes + at, unit, 0);
        if (got != poison) {
            *f = (struct finding){(uint64_t)(((int64_t)at - (int64_t)r.start) / unit), got, poison,
                                  .of_indices = strcmp(result->parameter.name, "out") != 0};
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
    return inputs_have_changed(a);
}

static uint64_t address_of(struct region r, uint64_t base, uint64_t row) {
    return r.size ? base + r.start + row * r.row_size : 0;
}

struct conform_arrays call_arguments(const struct layout *l, const struct check *check,
                                     const struct array_case *array_case, uint64_t base, uint64_t row) {
    struct interval interval = interval_of(&check->array);
    struct conform_arrays call = {.out = address_of(result_region(l, check, false), base, row),
                                  .other = address_of(result_region(l, check, true), base, row),
                                  .workspace = address_of(l->workspace, base, 0),
                                  .m = array_case->m,
                                  .n = array_case->n,
                                  .k = array_case->k,
                                  .key = array_case->key,
                                  .offset = array_case->offset,
                                  .scale = l->scale,
                                  .low = interval.low,
                                  .high = interval.high};
    _Static_assert(G_N_ELEMENTS(call.operands) == MOST_OPERANDS && G_N_ELEMENTS(call.scalars) == MOST_SCALARS,
                   "a call has room for any signature");
    for (uint32_t i = 0; i < MOST_OPERANDS; i++)
        call.operands[i] = address_of(l->operands[i], base, row);
    memcpy(call.scalars, l->form.scalars, sizeof call.scalars);
    return call;
}
