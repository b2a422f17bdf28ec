#include "sweep/sources/other_calls.h"
#include "checks/comparison.h"
#include "checks/judge.h"
#include "enumerators/elements.h"
#include "enumerators/sample.h"
#include <math.h>

// Every length up to a vector of 64 and its tail. There are no more, since JAX compiles for each.
enum { SHORT = 3, EVERY_LENGTH = 67, MOST_SKEW = 32 };
static const uint64_t longer_lengths[] = {127, 129, 255, 257, 1023, 1025};

// A result, and the call that gave it.
struct seen {
    uint64_t index, got, length, place;
    double badness; // 0 is exact
    bool overran;
};

struct other_calls {
    const struct callback *callback;
    const struct check *check;
    struct space space;
    struct device *gpu; // NULL on the CPU
    uint32_t result_bytes;
    GArray *worst; // of struct seen, by index: what was not exact
    enum depth depth;
    bool made, few_lengths;
    struct seen noted; // its length is 0 while there is none
    const struct callback *second;
    GHashTable *seconds; // its results on the sample, by index
};

// The sample's operands, and the latest result of each, in their own widths.
struct sample_calls {
    struct other_calls *calls;
    uint64_t count, next;
    struct seen *seen;
    char *operands[3], *latest;
    char *staged, *memory[4]; // on the host; and the device's for a, b, c and the output
};

bool is_poison(const void *memory, size_t bytes) {
    const uint8_t *first = memory;
    return *first == POISON_BYTE && !memcmp(first, first + 1, bytes - 1);
}

static uint32_t operand_bytes(const struct other_calls *c, uint32_t k) {
    return element_bytes(c->space.domain.operands[k]);
}

static bool put(const struct other_calls *c, void *to, const void *from, size_t bytes, GError **error) {
    return c->gpu ? c->gpu->upload(c->gpu, (device_address)to, from, bytes, error)
                  : !!memmove(to, from, bytes);
}

static bool get(const struct other_calls *c, void *to, const void *from, size_t bytes, GError **error) {
    return c->gpu ? c->gpu->download(c->gpu, to, (device_address)from, bytes, error)
                  : !!memmove(to, from, bytes);
}

// Results within the contract rank by their error, below every failing one.
static double badness_of(const struct other_calls *c, uint64_t index, uint64_t got) {
    if (c->second) {
        uint64_t other = GPOINTER_TO_SIZE(g_hash_table_lookup(c->seconds, GSIZE_TO_POINTER(index)));
        return results_differ(check_result(c->check), got, other) ? INFINITY : 0;
    }
    struct judgement j = judge_input(c->check, &c->space, index, got);
    return !j.verdict ? 0 : j.verdict & VERDICT_WITHIN ? MIN(1 + j.error, G_MAXDOUBLE) : INFINITY;
}

// The poison, unless that happens to be right.
static struct seen overrun(const struct other_calls *c, uint64_t index, uint64_t length) {
    uint64_t all = UINT64_MAX >> (64 - 8 * c->result_bytes), got = all / 255 * POISON_BYTE;
    return (struct seen){
        index, isinf(badness_of(c, index, got)) ? got : ~got & all, length, length - 1, INFINITY, true};
}

// Each lap of a long call starts elsewhere in the sample, so that an index that wraps finds other operands.
static uint64_t next_stretch(const struct sample_calls *s, uint64_t place, uint64_t length, uint64_t *item) {
    uint64_t lap = place / s->count, within = place % s->count;
    *item = (s->next + within + (lap ? seeded_word(0, lap) : 0)) % s->count;
    return MIN(length - place, s->count - MAX(*item, within));
}

static void take_results(struct sample_calls *s, uint64_t item, const char *results, struct seen call,
                         uint64_t count) {
    uint32_t bytes = s->calls->result_bytes;
    bool all_seen = call.length > SHORT;
    if (all_seen && !memcmp(results, s->latest + item * bytes, count * bytes))
        return;
    for (uint64_t i = 0; i < count; i++, call.place++) {
        struct seen *seen = &s->seen[item + i];
        call.index = seen->index;
        call.got = load_bits(results, bytes, i);
        if (seen->length && (isinf(seen->badness) || call.got == load_bits(s->latest, bytes, item + i)))
            continue;
        store_bits(s->latest, bytes, item + i, call.got);
        call.badness = badness_of(s->calls, call.index, call.got);
        *seen = !seen->length || call.badness > seen->badness ? call : *seen;
    }
}

static bool call_on(struct sample_calls *s, uint64_t length, uint64_t skew, GError **error) {
    const struct other_calls *c = s->calls;
    size_t size = length * c->result_bytes;
    uint64_t item = 0, count = 0;
    char *operands[3] = {0}, *guarded = s->memory[3] + skew * c->result_bytes, *out = guarded + OUTPUT_GUARD;
    for (uint32_t k = 0; k < MIN(c->space.domain.arity, 3); k++) {
        size_t in = operand_bytes(c, k);
        for (uint64_t place = 0; place < length; place += count) {
            count = next_stretch(s, place, length, &item);
            memcpy(s->staged + place * in, s->operands[k] + item * in, count * in);
        }
        operands[k] = s->memory[k] + skew * (2 * k + 3) % MOST_SKEW * in;
        if (!put(c, operands[k], s->staged, length * in, error))
            return false;
    }
    struct conform_batch batch = {operands[0], operands[1], operands[2], out, .n = length};
    size_t whole = size + (size_t)2 * OUTPUT_GUARD;
    if (!put(c, guarded, memset(s->staged, POISON_BYTE, whole), whole, error) ||
        !callback_call(c->callback, &batch, error) || (c->gpu && !c->gpu->enter(c->gpu, error)) ||
        !get(c, s->staged, guarded, whole, error) ||
        (batch.out != out && !get(c, s->staged + OUTPUT_GUARD, batch.out, size, error)))
        return false;
    for (uint64_t place = 0; place < length; place += count) {
        count = next_stretch(s, place, length, &item);
        take_results(s, item, s->staged + OUTPUT_GUARD + place * c->result_bytes,
                     (struct seen){.length = length, .place = place}, count);
    }
    struct seen *last = &s->seen[item + count - 1];
    if (!is_poison(s->staged, OUTPUT_GUARD) || !is_poison(s->staged + OUTPUT_GUARD + size, OUTPUT_GUARD))
        *last = overrun(c, last->index, length);
    s->next = (s->next + length) % s->count;
    return true;
}

// The short calls come first, and meet the whole sample.
static bool call_all(struct sample_calls *s, uint64_t longest, GError **error) {
    if (!s->count)
        return true;
    for (uint64_t done = 0, turn = 0; done < s->count; done += 1 + turn++ % SHORT)
        if (!call_on(s, 1 + turn % SHORT, turn % MOST_SKEW, error))
            return false;
    // The first round is aligned.
    for (uint64_t round = 0, done = 0; round < 2 || done < s->count; round++)
        for (uint64_t i = SHORT; i < EVERY_LENGTH + G_N_ELEMENTS(longer_lengths); i++) {
            uint64_t length = i < EVERY_LENGTH ? i + 1 : longer_lengths[i - EVERY_LENGTH];
            if (s->calls->few_lengths && length != EVERY_LENGTH && length != 1025)
                continue;
            if (!call_on(s, length, round ? (round + i) % MOST_SKEW : 0, error))
                return false;
            done += length;
        }
    return call_on(s, longest, 0, error);
}

static void choose_sample(struct sample_calls *s, uint64_t wanted) {
    const struct space *space = &s->calls->space;
    s->count = sample_size(space, wanted);
    s->seen = g_new0(struct seen, s->count);
    s->latest = g_malloc0(s->count * s->calls->result_bytes);
    for (uint32_t k = 0; k < 3; k++)
        s->operands[k] = g_malloc(s->count * operand_bytes(s->calls, k));
    for (uint64_t i = 0; i < s->count; i++) {
        struct operands x = space_operands(space, s->seen[i].index = sample_index(space, wanted, i));
        for (uint32_t k = 0; k < 3; k++)
            store_bits(s->operands[k], operand_bytes(s->calls, k), i, (uint64_t[]){x.a, x.b, x.c}[k]);
    }
}

static bool allocate(struct sample_calls *s, uint64_t longest, GError **error) {
    const struct other_calls *c = s->calls;
    uint32_t widest = c->result_bytes;
    for (uint32_t k = 0; k < 3; k++)
        widest = MAX(widest, operand_bytes(c, k));
    size_t size = (longest + MOST_SKEW) * widest + (size_t)2 * OUTPUT_GUARD;
    s->staged = g_malloc(size);
    for (uint32_t k = 0; k < 4; k++) {
        device_address address = 0;
        if (k < 3 && k >= c->space.domain.arity)
            continue;
        if (c->gpu && !c->gpu->allocate(c->gpu, size, &address, error))
            return false;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a GPU's
        s->memory[k] = c->gpu ? (char *)address : g_aligned_alloc(1, size, 256);
    }
    return true;
}

static void clear_sample(struct sample_calls *s) {
    for (int k = 0; k < 4 && !s->calls->gpu; k++)
        g_aligned_free(s->memory[k]);
    for (int k = 0; k < 3; k++)
        g_free(s->operands[k]);
    g_free(s->latest);
    g_free(s->staged);
    g_free(s->seen);
}

static int by_index(const void *a, const void *b) {
    uint64_t x = ((const struct seen *)a)->index, y = ((const struct seen *)b)->index;
    return (x > y) - (x < y);
}

struct other_calls *other_calls_new(const struct callback *callback, const struct check *check,
                                    struct space space, struct device *device, enum depth depth) {
    struct other_calls *c = g_new(struct other_calls, 1);
    struct encoding result = check_result(check);
    *c = (struct other_calls){callback,
                              check,
                              space,
                              device->info.gpu ? device : NULL,
                              device->info.gpu ? storage_bytes(result) : element_bytes(result),
                              g_array_new(false, false, sizeof(struct seen)),
                              depth};
    return c;
}

void other_calls_take_few_lengths(struct other_calls *calls) {
    calls->few_lengths = true;
}

void other_calls_hold_against(struct other_calls *calls, const struct callback *second) {
    calls->second = second;
    calls->seconds = g_hash_table_new(NULL, NULL);
}

static bool ask_second(const struct sample_calls *s, GError **error) {
    const struct other_calls *c = s->calls;
    uint32_t arity = c->space.domain.arity;
    struct conform_batch batch = {s->operands[0], arity > 1 ? s->operands[1] : NULL,
                                  arity > 2 ? s->operands[2] : NULL, s->latest, .n = s->count};
    if (!callback_call(c->second, &batch, error))
        return false;
    for (uint64_t i = 0; i < s->count; i++)
        g_hash_table_insert(c->seconds, GSIZE_TO_POINTER(s->seen[i].index),
                            GSIZE_TO_POINTER(load_bits(batch.out, c->result_bytes, i)));
    return true;
}

bool other_calls_make(struct other_calls *c, GError **error) {
    if (c->made)
        return true;
    c->made = true;
    enum depth depth = c->depth;
    struct sample_calls s = {c};
    uint64_t longest = (UINT64_C(1) << (depth == DEPTH_FULL ? 24 : depth == DEPTH_STANDARD ? 22 : 20)) + 63;
    choose_sample(&s, depth >= DEPTH_STANDARD ? 1 << 16 : 1 << 10);
    bool called =
        (!c->second || ask_second(&s, error)) && allocate(&s, longest, error) && call_all(&s, longest, error);
    for (uint64_t i = 0; i < s.count; i++)
        if (s.seen[i].badness > 0)
            g_array_append_val(c->worst, s.seen[i]);
    g_array_sort(c->worst, by_index);
    clear_sample(&s);
    return called;
}

void other_calls_free(struct other_calls *calls) {
    if (!calls)
        return;
    g_array_unref(calls->worst);
    g_clear_pointer(&calls->seconds, g_hash_table_unref);
    g_free(calls);
}

static guint first_from(const GArray *worst, uint64_t index) {
    guint low = 0;
    for (guint high = worst->len; low < high;) {
        guint middle = (low + high) / 2;
        if (g_array_index(worst, struct seen, middle).index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void other_calls_blame(struct other_calls *calls, uint64_t index, uint64_t length) {
    struct seen seen = overrun(calls, index, length);
    g_array_insert_val(calls->worst, first_from(calls->worst, index), seen);
}

// The function's own memory is not conform's to change.
static bool move_to_room(const struct other_calls *c, void **results, void *room, size_t size,
                         GError **error) {
    g_autofree char *copy = *results == room ? NULL : g_malloc(size);
    bool moved = !copy || (get(c, copy, *results, size, error) && put(c, room, copy, size, error));
    *results = room;
    return moved;
}

bool other_calls_amend(struct other_calls *c, uint64_t first, uint64_t count, void **results, void *room,
                       GError **error) {
    for (guint i = first_from(c->worst, first), end = first_from(c->worst, first + count); i < end; i++) {
        const struct seen *seen = &g_array_index(c->worst, struct seen, i);
        size_t offset = (seen->index - first) * c->result_bytes;
        uint64_t element = 0;
        if (!get(c, &element, (char *)*results + offset, c->result_bytes, error))
            return false;
        uint64_t got = load_bits(&element, c->result_bytes, 0);
        if (got == seen->got || badness_of(c, seen->index, got) >= seen->badness)
            continue;
        store_bits(&element, c->result_bytes, 0, seen->got);
        if (!move_to_room(c, results, room, count * c->result_bytes, error) ||
            !put(c, (char *)room + offset, &element, c->result_bytes, error))
            return false;
        if (isinf(seen->badness) && (!c->noted.length || seen->length < c->noted.length))
            c->noted = *seen;
    }
    return true;
}

char *other_calls_note(const struct other_calls *calls) {
    struct seen seen = calls->noted;
    if (!seen.length)
        return g_strdup("");
    if (seen.overran)
        return g_strdup_printf(
            "a call with n = %ju wrote outside its output, so its last result counts as wrong",
            (uintmax_t)seen.length);
    return g_strdup_printf(
        "some inputs were wrong in one call and right in another, such as element %ju with n = %ju",
        (uintmax_t)seen.place, (uintmax_t)seen.length);
}
