#include "sweep/sources/function.h"
#include "sweep/array/arena.h"

struct function_source {
    struct source source;
    struct function *function;
    struct instruction_set isa;
    char *arrays[4]; // the operands, and the output between its guards
    uint64_t capacity;
    size_t poisoned; // so many bytes of the last, from its start
};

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

static void make_operands(struct function_source *x, const struct sweep *sweep) {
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
            copy_elements(x->arrays[i] + start * element_bytes(d.operands[i]), element_bytes(d.operands[i]),
                          lanes[i], storage_bytes(d.operands[i]), BLOCK);
    }
}

static const void *call_function(const struct sweep *sweep, void *room, GError **error) {
    struct function_source *x = (struct function_source *)sweep->source;
    uint32_t arity = sweep->space->domain.arity, bytes = element_bytes(check_result(sweep->check));
    struct other_calls *others = x->function->other_calls;
    if (others && !other_calls_make(others, error))
        return NULL;
    make_operands(x, sweep);
    char *guarded = x->arrays[3], *out = guarded + OUTPUT_GUARD;
    size_t size = sweep->count * bytes, whole = size + (size_t)2 * OUTPUT_GUARD;
    struct conform_batch batch = {x->arrays[0], arity > 1 ? x->arrays[1] : NULL,
                                  arity > 2 ? x->arrays[2] : NULL, out, .n = sweep->count};
    if (whole > x->poisoned)
        memset(guarded, POISON_BYTE, whole);
    if (!callback_call(&x->function->callback, &batch, error))
        return NULL;
    bool overran = !is_poison(guarded, OUTPUT_GUARD) || !is_poison(out + size, OUTPUT_GUARD);
    if (overran && !others) {
        fail(error, FAULT_SYSTEM, "the function wrote outside its output");
        return NULL;
    }
    if (overran)
        other_calls_blame(others, sweep->start + sweep->count - 1, sweep->count);
    if (others && !other_calls_amend(others, sweep->start, sweep->count, &batch.out, out, error))
        return NULL;
    // A function that answers in memory of its own leaves the poison as it was.
    x->poisoned = batch.out == out ? 0 : whole;
    if (bytes == 1)
        copy_elements(room, 2, batch.out, 1, sweep->count);
    return bytes == 1 ? room : batch.out;
}

static bool call_on_batch(const struct sweep *sweep, struct conform_batch *batch, GError **error) {
    return callback_call(&((struct function_source *)sweep->source)->function->callback, batch, error);
}

static bool copy_result(const struct sweep *sweep, void *to, const void *from, size_t size, GError **error) {
    (void)sweep, (void)error;
    memmove(to, from, size);
    return true;
}

static bool call_array(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                       GError **error) {
    return callback_answer_case(sweep, array_case, arena, (uint64_t)arena->bytes, call_on_batch, copy_result,
                                error);
}

static void close_source(struct source *source) {
    for (int i = 0; i < 4; i++)
        g_aligned_free(((struct function_source *)source)->arrays[i]);
}

struct source *function_source_new(struct function *function, struct instruction_set isa) {
    struct function_source x = {
        {.any_input = true, .results = call_function, .call = call_array, .close = close_source},
        function,
        isa};
    return g_memdup2(&x, sizeof x);
}
