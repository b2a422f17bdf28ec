#include "sweep/opencl/arrays.h"

// As kernels/opencl/arrays.h declares them.
static void convert_scalars(struct conform_arrays *call, const struct check *check) {
    struct signature s = check_signature(check);
    for (uint32_t i = 0; i < s.scalar_count; i++) {
        uint64_t word =
            scalar_is_float(s.scalars[i]) ? f32_bits((float)call->scalars[i]) : (uint64_t)call->scalars[i];
        memcpy(&call->scalars[i], &word, sizeof word);
    }
}

static bool launch_rows(struct opencl_queue *queue, struct array_kernel kernel, const struct check *check,
                        const struct array_case *array_case, const struct layout *l, GError **error) {
    struct array_domain domain = array_domain_of(check, 0);
    struct array_case part = *array_case;
    part.m = kernel.takes_rows ? array_case->m : 1;
    part.blocks = grid_of(&domain) == GRID_ROWS ? part.m : array_case->blocks;
    size_t unit = kernel.any_group ? LARGEST_CHOSEN_GROUP : 1,
           items = (part.blocks * part.threads + unit - 1) / unit * unit;
    bool launched = true;
    for (uint64_t row = 0; row < array_case->m && launched; row += part.m) {
        struct conform_arrays call = call_arguments(l, check, &part, 0, row);
        convert_scalars(&call, check);
        launched = !row || queue_fill(queue, 0, l->workspace.start, l->workspace.size, 0, error);
        for (; call.stage < MAX(check->array.stages, 1) && launched; call.stage++)
            launched = queue_launch(
                queue,
                (struct queue_launch){
                    kernel.kernel, &call, sizeof call, {items}, kernel.any_group ? 0 : part.threads},
                error);
    }
    return launched;
}

bool opencl_call_on_arena(struct opencl_queue *queue, struct array_kernel kernel, const struct check *check,
                          const struct array_case *array_case, struct arena *arena, GError **error) {
    const struct layout *l = &arena->layout;
    const void *after = queue_begin(queue, (size_t[QUEUE_BUFFERS]){l->end + ARENA_SLACK}, error) &&
                                queue_write(queue, 0, arena->bytes, l->end, error) &&
                                launch_rows(queue, kernel, check, array_case, l, error) &&
                                queue_fetch(queue, l->end, error)
                            ? queue_finish(queue, error)
                            : NULL;
    if (after)
        memcpy(arena->bytes, after, l->end);
    return after;
}
