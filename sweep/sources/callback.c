#include "sweep/sources/callback.h"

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

bool callback_call(const struct callback *callback, struct conform_batch *batch, GError **error) {
    bool had_out = batch->out, had_indices = batch->indices, had_scales = batch->scales;
    modes_restore(callback->modes);
    int status = callback->function(callback->context, batch);
    modes_set_aside(callback->modes);
    if (status)
        return fail(error, FAULT_SYSTEM, "the function returned %d", status);
    return ((batch->out || !had_out) && (batch->indices || !had_indices) && (batch->scales || !had_scales)) ||
           fail(error, FAULT_SYSTEM, "the function set an output to NULL");
}

// NOLINTBEGIN(performance-no-int-to-ptr): the addresses may be a GPU's
struct conform_batch batch_of(struct conform_arrays c) {
    return (struct conform_batch){(void *)c.operands[0],
                                  (void *)c.operands[1],
                                  (void *)c.operands[2],
                                  (void *)c.out,
                                  (void *)c.other,
                                  c.n,
                                  c.k,
                                  c.key,
                                  c.offset,
                                  c.low,
                                  c.high,
                                  c.scale,
                                  (void *)c.operands[3],
                                  (void *)c.operands[4],
                                  .m = c.m};
}
// NOLINTEND(performance-no-int-to-ptr)

static struct conform_shape shape_of(struct dimensions d) {
    return (struct conform_shape){d.rank, {d.sizes[0], d.sizes[1], d.sizes[2], d.sizes[3]}};
}

static void **result_member(struct conform_batch *batch, struct parameter result) {
    return result.holds_indices ? &batch->indices : strcmp(result.name, "out") ? &batch->scales : &batch->out;
}

bool callback_answer_case(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                          uint64_t base, batch_caller *call, result_copier *copy, GError **error) {
    const struct layout *l = &arena->layout;
    struct signature s = check_signature(sweep->check);
    bool whole = operation_prototype(sweep->check->op)->shaped;
    struct conform_shape shapes[MOST_OPERANDS + MOST_RESULTS];
    const char *names[MOST_SCALARS + 1] = {NULL};
    for (uint32_t i = 0; i < s.operand_count + s.result_count; i++)
        shapes[i] =
            shape_of(i < s.operand_count ? l->form.operands[i] : l->form.results[i - s.operand_count]);
    for (uint32_t i = 0; i < s.scalar_count; i++)
        names[i] = s.scalars[i].name;
    struct array_case part = *array_case;
    part.m = whole ? array_case->m : 1;
    for (uint64_t row = 0; row < array_case->m; row += part.m) {
        struct conform_batch batch = batch_of(call_arguments(l, sweep->check, &part, base, row));
        void *other = g_steal_pointer(&batch.indices);
        if (other)
            *result_member(&batch, s.results[s.result_count - 1].parameter) = other;
        batch.shapes = whole ? shapes : NULL;
        batch.scalar_names = names;
        batch.scalar_values = l->form.scalars;
        if (!call(sweep, &batch, error))
            return false;
        for (uint32_t i = 0; i < s.result_count; i++) {
            struct region r = l->results[i];
            if (!copy(sweep, arena->bytes + r.start + row * r.row_size,
                      *result_member(&batch, s.results[i].parameter), whole ? r.size : r.row_size, error))
                return false;
        }
    }
    return true;
}
