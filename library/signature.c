// Tells a binding what a check will hand its function, so that it needs no list of operations or formats.
#include "record/json/signature.h"
#include "devices/find.h"
#include "include/conform.h"
#include "library/request.h"
#include "sweep/sources/callback.h"
#include <math.h>

static char *describe(const char *op, const char *format, const char *options, GError **error) {
    FORMAT_SCOPE;
    g_auto(Request) request = {0};
    struct device_info device = {0};
    if (!request_read(&request, op, format, options, NULL, error) ||
        !device_find(request.device ? request.device : "cpu", &device, error))
        return NULL;
    json_auto_t *signature = signature_json(&request.check, device.id);
    return json_dumps(signature, 0);
}

EXPORT int conform_signature(const char *op, const char *format, const char *options, char *text,
                             size_t size) {
    g_autoptr(GError) error = NULL;
    struct modes modes;
    modes_set_aside(&modes);
    g_autofree char *signature = op && format && text ? describe(op, format, options, &error) : NULL;
    modes_restore(&modes);
    if (!signature && !error)
        fail(&error, FAULT_INPUT, "conform_signature needs an operation, a format and room for its text");
    else if (signature && strlen(signature) >= size)
        fail(&error, FAULT_INPUT, "the signature needs %zu bytes", strlen(signature) + 1);
    if (text)
        g_strlcpy(text, error ? error->message : signature, size);
    return !error ? 0 : error_fault(error) == FAULT_INPUT ? CONFORM_BAD_INPUT : CONFORM_ERROR;
}

EXPORT double conform_scalar(const struct conform_batch *batch, const char *name) {
    for (size_t i = 0; batch->scalar_names && batch->scalar_names[i]; i++)
        if (!g_strcmp0(name, batch->scalar_names[i]))
            return batch->scalar_values[i];
    return NAN;
}
