#include "sweep/long_call.h"
#include "enumerators/long_calls.h"

enum { GUARD = 4096, BOUNDARY = 256, THREADS = 256 };

// The call goes the way of an array subject's.
enum { OUT = 3 };

static struct layout layout_for(const struct check *check, uint64_t length) {
    struct layout l = {0};
    for (uint32_t i = 0; i <= OUT; i++) {
        if (i < OUT && i >= check_arity(check))
            continue;
        size_t bytes = element_bytes(i < OUT ? operand_encoding(check, i) : check_result(check));
        struct region *r = i < OUT ? &l.operands[i] : &l.results[0];
        l.inputs_end = l.end;
        r->start = l.end + GUARD + long_call_offset(length, i) * bytes;
        r->size = r->row_size = length * bytes;
        l.end = (r->start + r->size + GUARD + BOUNDARY - 1) / BOUNDARY * BOUNDARY;
    }
    return l;
}

static void fill(struct arena *arena, const struct check *check, const struct long_call *call) {
    const struct layout *l = &arena->layout;
    size_t filled = 0;
    for (uint32_t i = 0; i < MIN(check_arity(check), OUT); i++) {
        size_t start = l->operands[i].start, bytes = element_bytes(operand_encoding(check, i));
        memset(arena->bytes + filled, 0, start - filled);
        for (uint64_t at = 0, from = call->first, run = 0; at < call->length; at += run, from = 0) {
            run = MIN(call->count - from, call->length - at);
            memcpy(arena->bytes + start + at * bytes, call->operands[i] + from * bytes, run * bytes);
        }
        filled = start + l->operands[i].size;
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
    char *out = arena->bytes + arena->layout.results[0].start, *end = out + call->length * bytes;
    if (!is_untouched(out - GUARD))
        memset(out, POISON_BYTE, bytes);
    if (!is_untouched(end))
        memset(end - bytes, POISON_BYTE, bytes);
    return out;
}
