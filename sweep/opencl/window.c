#include "sweep/opencl/window.h"
#include "devices/opencl/queue.h"

_Static_assert(sizeof(struct opencl_job) == 8 * sizeof(uint32_t), "a kernel takes it as a uint8");

// Neighbouring inputs are nearly alike, and would hide a lane that reads another's operand. So a work-item takes
// one input from each part of the window, and turns them by a number of lanes of its own, so that every lane
// meets every part.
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
static void make_operands(struct window *w, const struct opencl_subject *s, const struct space *space, size_t lanes) {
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

// Results are poisoned, so that a kernel which never ran passes nothing.
bool window_start(struct window *w, const struct opencl_subject *s, const struct sweep *sweep, GError **error) {
    const struct space *space = sweep->space;
    w->results = NULL;
    if (!w->queue && !(w->queue = opencl_queue_new(s->device, error)))
        return false;
    size_t groups = (w->count + (size_t)s->form.inputs * LARGEST_CHOSEN_GROUP - 1) / s->form.inputs / LARGEST_CHOSEN_GROUP,
           items = groups * LARGEST_CHOSEN_GROUP, lanes = items * s->form.inputs;
    struct opencl_job job = {sweep->view, s->form.can_count && space->segments[0].kind == INPUTS_ALL,
                             (uint32_t)w->start, (uint32_t)(w->start >> 32)};
    struct queue_launch launch = {s->kernel, .poison = POISON_BYTE, &job, sizeof job, items};
    launch.buffers[0] = (struct queue_buffer){lanes * storage_bytes(check_result(sweep->check)), .poisoned = true};
    launch.buffers[QUEUE_BUFFERS - 1] = (struct queue_buffer){items * s->form.scratch_bytes, .poisoned = s->form.scratch_bytes};
    if (s->form.is_vector && w->placed != w->count)
        place_inputs(w, s->form.inputs);
    if (!job.counts)
        make_operands(w, s, space, lanes);
    for (uint32_t k = 0; k < MIN(space->domain.arity, MOST_VALUES) && !job.counts; k++)
        launch.buffers[1 + k] = (struct queue_buffer){lanes * storage_bytes(space->domain.operands[k]), w->operands[k]};
    return opencl_queue_start(w->queue, &launch, error);
}

bool window_finish(struct window *w, GError **error) {
    w->results = w->results ? w->results : opencl_queue_finish(w->queue, error);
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
    g_clear_pointer(&w->queue, opencl_queue_free);
    for (int k = 0; k < MOST_VALUES; k++)
        g_free(w->operands[k]);
    g_free(w->places);
}
