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
    bool had_out = batch->out, had_indices = batch->indices;
    modes_restore(callback->modes);
    int status = callback->function(callback->context, batch);
    modes_set_aside(callback->modes);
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
