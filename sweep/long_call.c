#include "sweep/long_call.h"
#include "enumerators/long_calls.h"

enum { GUARD = 4096, BOUNDARY = 256, THREADS = 256 };

// The call goes the way of an array subject's, with c in the place of `indices`.
static const enum region regions[] = {REGION_X, REGION_Y, REGION_INDICES, REGION_OUT};
enum { OUT = 3 };

static struct layout layout_for(const struct check *check, uint64_t length) {
    struct layout l = {0};
    for (uint32_t i = 0; i <= OUT; i++) {
        if (i < OUT && i >= operation_arity(check->op))
            continue;
        size_t bytes = element_bytes(i < OUT ? check_operand(check)->encoding : check_result(check));
        enum region r = regions[i];
        l.inputs_end = l.end;
        l.start[r] = l.end + GUARD + long_call_offset(length, i) * bytes;
        l.size[r] = l.row_size[r] = length * bytes;
        l.end = (l.start[r] + l.size[r] + GUARD + BOUNDARY - 1) / BOUNDARY * BOUNDARY;
    }
    return l;
}

static void fill(struct arena *arena, const struct check *check, const struct long_call *call) {
    const struct layout *l = &arena->layout;
    size_t bytes = element_bytes(check_operand(check)->encoding), filled = 0;
    for (uint32_t i = 0; i < MIN(operation_arity(check->op), OUT); i++) {
        size_t start = l->start[regions[i]];
        memset(arena->bytes + filled, 0, start - filled);
        for (uint64_t at = 0, from = call->first, run = 0; at < call->length; at += run, from = 0) {
            run = MIN(call->count - from, call->length - at);
            memcpy(arena->bytes + start + at * bytes, call->operands[i] + from * bytes, run * bytes);
        }
        filled = start + l->size[regions[i]];
    }
    memset(arena->bytes + filled, 0, l->inputs_end - filled);
    memset(arena->bytes + l->inputs_end, POISON_BYTE, l->end - l->inputs_end);
}

static bool is_untouched(const char *guard) {
    return *guard == POISON_BYTE && !memcmp(guard, guard + 1, GUARD - 1);
}

const char *long_call_make(const struct sweep *sweep, const struct long_call *call, struct arena *arena,
                           GError **error) {
    struct array_case launch = {
        .m = 1, .n = call->length, .threads = THREADS, .blocks = (call->length + THREADS - 1) / THREADS};
    arena_lay_out(arena, layout_for(sweep->check, call->length));
    fill(arena, sweep->check, call);
    if (!sweep->source->call_long(sweep, &launch, arena, error))
        return NULL;
    size_t bytes = element_bytes(check_result(sweep->check));
    char *out = arena->bytes + arena->layout.start[REGION_OUT], *end = out + call->length * bytes;
    if (!is_untouched(out - GUARD))
        memset(out, POISON_BYTE, bytes);
    if (!is_untouched(end))
        memset(end - bytes, POISON_BYTE, bytes);
    return out;
}
