#include "sweep/opencl/window.h"
#include "devices/opencl/queue.h"

_Static_assert(sizeof(struct opencl_job) == 8 * sizeof(uint32_t), "a kernel takes it as a uint8");

// Neighbouring inputs are nearly alike, and would hide a lane that reads another's operand. So a work-item
// takes one input from each part of the window, and turns them by a number of lanes of its own, so that every
// lane meets every part.
static void place_inputs(struct window *w, uint32_t width) {
    uint32_t items = (uint32_t)((w->count + width - 1) / width);
    w->places = g_renew(uint32_t, w->places, w->count);
    w->placed = w->count;
    for (uint32_t i = 0; i < w->count; i++) {
        uint32_t part = i / items, item = (i % items + part * 40503) % items;
        w->places[i] = item * width + (part + (item * 0x9e3779b1u >> 16)) % width;
    }
}

// Lanes that have no input of their own repeat the first, which lies in the domain.
static void make_operands(struct window *w, const struct opencl_subject *s, const struct space *space,
                          size_t lanes) {
    const struct domain *d = &space->domain;
    struct block block;
    const union lanes *const made[] = {&block.a, &block.b, &block.c};
    for (uint32_t k = 0; k < d->arity && lanes > w->capacity; k++)
        w->operands[k] = g_realloc_n(w->operands[k], lanes, storage_bytes(d->operands[k]));
    w->capacity = MAX(w->capacity, lanes);
    for (uint64_t at = 0; at < w->count; at += BLOCK) {
        s->isa.fill(space, w->start + at, &block);
        for (uint32_t k = 0; k < MIN(d->arity, MOST_VALUES); k++) {
            uint32_t bytes = storage_bytes(d->operands[k]);
            for (size_t i = 0; !at && lanes > w->count && i < lanes; i++)
                store_bits(w->operands[k], bytes, i, load_bits(made[k], bytes, 0));
            for (uint32_t i = 0; w->places && i < BLOCK; i++)
                store_bits(w->operands[k], bytes, w->places[at + i], load_bits(made[k], bytes, i));
            if (!w->places)
                memcpy(w->operands[k] + at * bytes, made[k], (size_t)BLOCK * bytes);
        }
    }
}

static size_t in_whole_groups(size_t items) {
    return (items + LARGEST_CHOSEN_GROUP - 1) / LARGEST_CHOSEN_GROUP * LARGEST_CHOSEN_GROUP;
}

// Code that takes arrays gets the window whole, and in its later passes cut into some hundred odd lengths.
static bool launch(struct window *w, const struct opencl_subject *s, struct opencl_job job, size_t items,
                   GError **error) {
    struct queue_launch l = {s->kernel, &job, sizeof job, {items}};
    if (s->form.takes_pieces) {
        job.all = (uint32_t)w->count;
        job.piece =
            job.view.shift
                ? (job.all / (job.view.shift == 1 ? 251 : 67) + (uint32_t)(w->start / job.all % 61)) | 1
                : job.all;
        l.items[0] = in_whole_groups(job.piece);
        l.items[1] = (job.all + job.piece - 1) / job.piece;
    }
    return queue_launch(w->queue, l, error);
}

// Results are poisoned, so that a kernel which never ran passes nothing. A call that runs past its end finds
// a tile to spare.
bool window_start(struct window *w, const struct opencl_subject *s, const struct sweep *sweep,
                  GError **error) {
    enum { RESULTS, OPERANDS, SCRATCH = OPERANDS + MOST_VALUES };
    const struct domain *d = &sweep->space->domain;
    struct opencl_job job = {sweep->view,
                             s->form.can_count && sweep->space->segments[0].kind == INPUTS_ALL,
                             (uint32_t)w->start,
                             {(uint32_t)(w->start >> 32)}};
    uint32_t stored = job.counts ? 0 : MIN(d->arity, MOST_VALUES),
             result_bytes = storage_bytes(check_result(sweep->check));
    size_t items = in_whole_groups((w->count + s->form.inputs - 1) / s->form.inputs),
           lanes = items * s->form.inputs;
    size_t sizes[QUEUE_BUFFERS] = {
        [RESULTS] = (lanes + TILE) * result_bytes, [SCRATCH] = items * s->form.scratch_bytes};
    for (uint32_t k = 0; k < stored; k++)
        sizes[OPERANDS + k] = (lanes + TILE) * storage_bytes(d->operands[k]);
    if (s->form.is_vector && w->placed != w->count)
        place_inputs(w, s->form.inputs);
    if (stored)
        make_operands(w, s, sweep->space, lanes);
    w->results = NULL;
    w->queue = w->queue ? w->queue : queue_new(s->device, error);
    bool started = w->queue && queue_begin(w->queue, sizes, error) &&
                   queue_fill(w->queue, RESULTS, 0, lanes * result_bytes, POISON_BYTE, error) &&
                   queue_fill(w->queue, SCRATCH, 0, sizes[SCRATCH], POISON_BYTE, error);
    for (uint32_t k = 0; k < stored && started; k++)
        started = queue_write(w->queue, OPERANDS + (int)k, w->operands[k],
                              lanes * storage_bytes(d->operands[k]), error);
    return started && launch(w, s, job, items, error) && queue_fetch(w->queue, lanes * result_bytes, error);
}

bool window_finish(struct window *w, GError **error) {
    w->results = w->results ? w->results : queue_finish(w->queue, error);
    return w->results;
}

void window_copy(const struct window *w, const struct sweep *sweep, void *room) {
    uint32_t bytes = storage_bytes(check_result(sweep->check));
    uint64_t first = sweep->start - w->start;
    if (!w->places)
        memcpy(room, w->results + first * bytes, sweep->count * bytes);
    for (uint64_t i = 0; w->places && i < sweep->count; i++)
        store_bits(room, bytes, i, load_bits(w->results, bytes, w->places[first + i]));
}

void window_clear(struct window *w) {
    g_clear_pointer(&w->queue, queue_free);
    for (int k = 0; k < MOST_VALUES; k++)
        g_free(w->operands[k]);
    g_free(w->places);
}
