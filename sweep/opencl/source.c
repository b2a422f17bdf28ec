// A subject on an OpenCL device. Its results come back a window at a time, and the host's screens judge them.
// While threads judge one window, the device works on the next ones.
#include "sweep/opencl/arrays.h"
#include "sweep/opencl/window.h"
#include "sweep/sources/factory.h"

// A window hides the cost of a launch, and has a fixed place in the space, so that an input's lane and its
// neighbours do not depend on threads or shards.
enum { WINDOW = 1 << 20, MOST_AHEAD = 8, MOST_SLOTS = 2 * MOST_AHEAD + 2 };

struct slot {
    // Under the source's lock.
    struct space space;
    struct conform_view view;
    bool reusable; // the space and the view say all about its inputs
    int users;
    uint64_t last_use;

    GMutex lock; // held while its window is started or awaited
    struct window window;
    GError *error;
};

struct opencl_source {
    struct source source;
    struct opencl_subject subject;
    GMutex lock;
    GCond released;
    uint64_t clock;
    struct slot slots[MOST_SLOTS];

    struct loaded code;
    struct opencl_queue *for_arrays; // NULL until the first such call
};

struct opencl_factory {
    struct source_factory factory;
    struct instruction_set isa;
};

static int windows_ahead(const struct sweep *sweep) {
    return CLAMP(sweep->crew.jobs / 2, 1, MOST_AHEAD);
}

// Equal bytes are equal spaces. Padding that differs costs only a second launch.
static struct slot *find_slot(struct opencl_source *s, const struct sweep *part) {
    for (struct slot *slot = s->slots; slot < s->slots + MOST_SLOTS; slot++)
        if (slot->reusable && slot->window.start == part->start && slot->window.count == part->count &&
            !memcmp(&slot->view, &part->view, sizeof part->view) &&
            !memcmp((const char *)&slot->space, (const char *)part->space, sizeof slot->space))
            return slot;
    return NULL;
}

static struct slot *least_used(struct opencl_source *s, const struct sweep *part) {
    struct slot *least = NULL;
    for (struct slot *slot = s->slots; slot < s->slots + 2 * windows_ahead(part) + 2; slot++)
        if (!slot->users && (!least || slot->last_use < least->last_use))
            least = slot;
    return least;
}

// The source's lock is let go meanwhile, so that other threads make the operands of other windows.
static void start_slot(struct opencl_source *s, struct slot *slot, const struct sweep *part, bool reusable) {
    g_mutex_lock(&slot->lock);
    memcpy(&slot->space, part->space, sizeof slot->space);
    slot->view = part->view;
    slot->reusable = reusable;
    slot->window.start = part->start;
    slot->window.count = part->count;
    g_mutex_unlock(&s->lock);
    // A launch that nobody asked about may still be reading its operands.
    if (slot->window.queue && !slot->error)
        window_finish(&slot->window, &slot->error);
    if (!slot->error)
        window_start(&slot->window, &s->subject, part, &slot->error);
    g_mutex_unlock(&slot->lock);
    g_mutex_lock(&s->lock);
}

// Under the source's lock. NULL if every slot is in use.
static struct slot *take_slot(struct opencl_source *s, const struct sweep *part, bool reusable) {
    struct slot *found = reusable ? find_slot(s, part) : NULL, *slot = found ? found : least_used(s, part);
    if (!slot)
        return NULL;
    slot->users++;
    slot->last_use = ++s->clock;
    if (!found)
        start_slot(s, slot, part, reusable);
    return slot;
}

static void release_slot(struct opencl_source *s, struct slot *slot) {
    if (slot && !--slot->users)
        g_cond_broadcast(&s->released);
}

static struct sweep window_at(const struct sweep *sweep, uint64_t index, uint64_t size) {
    uint64_t start = index / size * size, end = (sweep->space->count + TILE - 1) / TILE * TILE;
    return sweep_part(sweep, start, MIN(size, end - start));
}

// A tile by itself is a witness that is run again, or a sample, and nothing follows it. Nothing is started
// past the range that is being judged, since a crash there would be blamed on the next subject.
static struct slot *take_window(struct opencl_source *s, const struct sweep *sweep, uint64_t index) {
    bool alone = sweep->count <= TILE,
         own_launch = alone && !s->subject.form.is_vector && !s->subject.form.takes_pieces;
    bool reusable = !own_launch && !sweep->space->domain.listed;
    struct sweep part = window_at(sweep, index, own_launch ? TILE : WINDOW);
    struct slot *slot = NULL;
    g_mutex_lock(&s->lock);
    while (!(slot = take_slot(s, &part, reusable)))
        g_cond_wait(&s->released, &s->lock);
    for (int i = 0; reusable && !alone && i < windows_ahead(sweep) &&
                    part.start + WINDOW < MIN(sweep->whole_end, sweep->space->count);
         i++) {
        part = window_at(sweep, part.start + WINDOW, WINDOW);
        release_slot(s, take_slot(s, &part, true));
    }
    g_mutex_unlock(&s->lock);
    return slot;
}

static const void *results(const struct sweep *sweep, void *room, GError **error) {
    struct opencl_source *s = (struct opencl_source *)sweep->source;
    size_t bytes = storage_bytes(check_result(sweep->check));
    bool finished = true;
    for (uint64_t at = sweep->start, end = at + sweep->count; finished && at < end;) {
        struct slot *slot = take_window(s, sweep, at);
        g_mutex_lock(&slot->lock);
        finished = !slot->error && window_finish(&slot->window, &slot->error);
        if (!finished)
            g_propagate_error(error, g_error_copy(slot->error));
        g_mutex_unlock(&slot->lock);
        struct sweep part = sweep_part(sweep, at, MIN(end, slot->window.start + slot->window.count) - at);
        if (finished)
            window_copy(&slot->window, &part, (char *)room + (at - sweep->start) * bytes);
        at += part.count;
        g_mutex_lock(&s->lock);
        release_slot(s, slot);
        g_mutex_unlock(&s->lock);
    }
    return finished ? room : NULL;
}

static bool call_kernel(struct array_kernel kernel, const struct sweep *sweep,
                        const struct array_case *array_case, struct arena *arena, GError **error) {
    struct opencl_source *s = (struct opencl_source *)sweep->source;
    s->for_arrays = s->for_arrays ? s->for_arrays : queue_new(s->subject.device, error);
    return s->for_arrays &&
           opencl_call_on_arena(s->for_arrays, kernel, sweep->check, array_case, arena, error);
}

static bool call(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                 GError **error) {
    const struct loaded *code = &((struct opencl_source *)sweep->source)->code;
    return call_kernel((struct array_kernel){code->entry, code->takes_rows}, sweep, array_case, arena, error);
}

static bool call_long(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                      GError **error) {
    const struct loaded *code = &((struct opencl_source *)sweep->source)->code;
    return call_kernel((struct array_kernel){code->long_call, .any_group = true}, sweep, array_case, arena,
                       error);
}

static void close_source(struct source *source) {
    struct opencl_source *s = (struct opencl_source *)source;
    g_clear_pointer(&s->for_arrays, queue_free);
    for (struct slot *slot = s->slots; slot < s->slots + MOST_SLOTS; slot++) {
        window_clear(&slot->window);
        g_clear_error(&slot->error);
        g_mutex_clear(&slot->lock);
    }
    g_mutex_clear(&s->lock);
    g_cond_clear(&s->released);
}

static struct source *of_subject(struct source_factory *factory, struct loaded code) {
    struct opencl_source *s = g_new0(struct opencl_source, 1);
    s->source = (struct source){code.convention,      .any_order = true,
                                .any_input = true,    .results = results,
                                .call = call,         .call_long = code.long_call ? call_long : NULL,
                                .close = close_source};
    s->code = code;
    s->subject = (struct opencl_subject){factory->device, code.entry, opencl_form_of(code.subject),
                                         ((struct opencl_factory *)factory)->isa};
    g_mutex_init(&s->lock);
    g_cond_init(&s->released);
    for (int i = 0; i < MOST_SLOTS; i++)
        g_mutex_init(&s->slots[i].lock);
    return &s->source;
}

static void close_factory(struct source_factory *factory) {
    g_free(factory);
}

// A caller's function has no way to reach the device's memory, so schedule/plan.c refuses one.
struct source_factory *opencl_factory_open(struct device *device, GError **error) {
    struct opencl_factory f = {{device, NULL, of_subject, .close = close_factory}};
    if (!device_is_opencl(&device->info) || !choose_instruction_set(&f.isa, error))
        return NULL;
    f.factory.screens = f.isa.name;
    return g_memdup2(&f, sizeof f);
}
