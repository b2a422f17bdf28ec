#include "checks/screen/isa.h"
#include "sweep/fed.h"
#include "sweep/other_calls.h"

struct external_engine {
    struct engine engine;
    struct engine *fed;
    struct feed feed;
    struct instruction_set isa;
    char *arrays[4]; // the operands, and the output between its guards
    uint64_t capacity;
    size_t poisoned; // so many bytes of the last, from its start
};

void modes_set_aside(struct modes *modes) {
    fegetmode(&modes->floating);
    modes->emin = mpfr_get_emin();
    modes->emax = mpfr_get_emax();
    fesetmode(FE_DFL_MODE);
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
}

void modes_restore(const struct modes *modes) {
    fesetmode(&modes->floating);
    mpfr_set_emin(modes->emin);
    mpfr_set_emax(modes->emax);
}

bool external_call(const struct external *external, struct conform_batch *batch, GError **error) {
    bool had_out = batch->out, had_indices = batch->indices;
    modes_restore(external->modes);
    int status = external->function(external->context, batch);
    modes_set_aside(external->modes);
    if (status)
        return fail(error, FAULT_SYSTEM, "the function returned %d", status);
    return ((batch->out || !had_out) && (batch->indices || !had_indices)) ||
           fail(error, FAULT_SYSTEM, "the function set an output to NULL");
}

// NOLINTBEGIN(performance-no-int-to-ptr): the addresses may be a GPU's
struct conform_batch batch_of(struct conform_arrays c) {
    return (struct conform_batch){(void *)c.x,       (void *)c.y, NULL,   (void *)c.out,
                                  (void *)c.indices, c.n,         c.k,    c.key,
                                  c.offset,          c.low,       c.high, c.scale};
}
// NOLINTEND(performance-no-int-to-ptr)

_Static_assert(BLOCK * sizeof(uint64_t) >= (size_t)2 * OUTPUT_GUARD, "a spare block holds the guards");

static void copy_elements(void *to, uint32_t to_bytes, const void *from, uint32_t from_bytes,
                          uint64_t count) {
    if (to_bytes == from_bytes)
        memcpy(to, from, count * to_bytes);
    else if (to_bytes == 1)
        for (uint64_t i = 0; i < count; i++)
            ((uint8_t *restrict)to)[i] = (uint8_t)((const uint16_t *)from)[i];
    else
        for (uint64_t i = 0; i < count; i++)
            ((uint16_t *restrict)to)[i] = ((const uint8_t *)from)[i];
}

static void make_operands(struct external_engine *x, const struct sweep *sweep) {
    struct domain d = sweep->space->domain;
    struct block block;
    const union lanes *lanes[] = {&block.a, &block.b, &block.c};
    for (int i = 0; i < 4 && sweep->count > x->capacity; i++) {
        g_aligned_free(x->arrays[i]);
        x->arrays[i] = g_aligned_alloc(sweep->count + BLOCK, sizeof(uint64_t), 256);
        x->poisoned = 0;
    }
    x->capacity = MAX(x->capacity, sweep->count);
    for (uint64_t start = 0; start < sweep->count; start += BLOCK) {
        x->isa.fill(sweep->space, sweep->start + start, &block);
        for (uint32_t i = 0; i < MIN(d.arity, 3); i++)
            copy_elements(x->arrays[i] + start * element_bytes(d.operand), element_bytes(d.operand), lanes[i],
                          storage_bytes(d.operand), BLOCK);
    }
}

static const void *call_function(struct feed *feed, const struct sweep *sweep, void *room, GError **error) {
    struct external_engine *x =
        (struct external_engine *)((char *)feed - offsetof(struct external_engine, feed));
    uint32_t arity = sweep->space->domain.arity, bytes = element_bytes(check_result(sweep->check));
    make_operands(x, sweep);
    char *guarded = x->arrays[3], *out = guarded + OUTPUT_GUARD;
    size_t size = sweep->count * bytes, whole = size + (size_t)2 * OUTPUT_GUARD;
    struct other_calls *others = sweep->external->other_calls;
    struct conform_batch batch = {x->arrays[0], arity > 1 ? x->arrays[1] : NULL,
                                  arity > 2 ? x->arrays[2] : NULL, out, .n = sweep->count};
    if (whole > x->poisoned)
        memset(guarded, POISON_BYTE, whole);
    if (!external_call(sweep->external, &batch, error))
        return NULL;
    if (!is_poison(guarded, OUTPUT_GUARD) || !is_poison(out + size, OUTPUT_GUARD))
        other_calls_blame(others, sweep->start + sweep->count - 1, sweep->count);
    if (!other_calls_amend(others, sweep->start, sweep->count, &batch.out, out, error))
        return NULL;
    // A function that answers in memory of its own leaves the poison as it was.
    x->poisoned = batch.out == out ? 0 : whole;
    if (bytes == 1)
        copy_elements(room, 2, batch.out, 1, sweep->count);
    return bytes == 1 ? room : batch.out;
}

static bool collect(struct engine *engine, const struct sweep *sweep, void *results, GError **error) {
    struct engine *fed = ((struct external_engine *)engine)->fed;
    return fed->collect(fed, sweep, results, error);
}

static bool screen(struct engine *engine, const struct sweep *sweep, struct tally *tally, GError **error) {
    struct engine *fed = ((struct external_engine *)engine)->fed;
    return fed->screen(fed, sweep, tally, error);
}

static bool call_array(struct engine *engine, const struct sweep *sweep, const struct array_case *array_case,
                       struct arena *arena, GError **error) {
    (void)engine;
    const struct layout *l = &arena->layout;
    for (uint64_t row = 0; row < array_case->m; row++) {
        struct conform_batch offered = batch_of(
                                 call_arguments(l, sweep->check, array_case, (uint64_t)arena->bytes, row)),
                             batch = offered;
        if (!external_call(sweep->external, &batch, error))
            return false;
        if (offered.out)
            memmove(offered.out, batch.out, l->row_size[REGION_OUT]);
        if (offered.indices)
            memmove(offered.indices, batch.indices, l->row_size[REGION_INDICES]);
    }
    return true;
}

static void close_engine(struct engine *engine) {
    struct external_engine *x = (struct external_engine *)engine;
    for (int i = 0; i < 4; i++)
        g_aligned_free(x->arrays[i]);
    x->fed->close(x->fed);
    g_free(x);
}

struct engine *external_engine_open(int jobs, GError **error) {
    g_autofree struct external_engine *x = g_new0(struct external_engine, 1);
    x->feed.results = call_function;
    x->fed = choose_instruction_set(&x->isa, error) ? fed_engine_open(&x->feed, jobs, error) : NULL;
    if (!x->fed)
        return NULL;
    x->engine = (struct engine){NULL,
                                jobs,
                                x->isa.name,
                                .collect = collect,
                                .screen = screen,
                                .call_array = call_array,
                                .close = close_engine};
    return (struct engine *)g_steal_pointer(&x);
}
