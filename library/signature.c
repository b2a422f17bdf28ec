// Tells a binding what a check will hand its function, so that it needs no list of operations or formats.
#include "checks/family.h"
#include "devices/find.h"
#include "include/conform.h"
#include "library/request.h"
#include "sweep/sources/callback.h"
#include <jansson.h>
#include <math.h>

// NumPy's name for an element, which is among a format's aliases unless a wider format stores it. One that
// NumPy lacks is given as its bits.
static json_t *dtype_of(const struct format *format) {
    for (size_t i = 0; i < G_N_ELEMENTS(format->aliases) && format->aliases[i]; i++)
        if (g_regex_match_simple("^(b?float|u?int|b?complex)[0-9]", format->aliases[i], 0, 0))
            return json_string(format->aliases[i]);
    return json_sprintf("%s%u", format->encoding.padding ? "float" : "uint",
                        (format->encoding.width + 7) / 8 * 8);
}

static json_t *array_json(const char *member, const struct argument *argument, bool shaped) {
    static const char *const lengths[] = {
        [EXTENT_VALUE] = "n", [EXTENT_N] = "n", [EXTENT_K] = "k", [EXTENT_ONE] = "1"};
    const struct format *format = argument->format;
    return json_pack("{s:s, s:s?, s:o, s:s}", "member", member, "format", format ? format->name : NULL,
                     "dtype", format ? dtype_of(format) : json_string("bool"), "length",
                     shaped ? "shape" : lengths[argument->parameter.extent]);
}

// The members of a batch that the operands do not imply.
static json_t *scalars_json(const struct prototype *prototype) {
    json_t *scalars = prototype->operand_count ? json_array()
                      : prototype->keyed       ? json_pack("[sssss]", "n", "key", "offset", "low", "high")
                                               : json_pack("[s]", "n");
    if (prototype->results[0].extent == EXTENT_K)
        json_array_append_new(scalars, json_string("k"));
    return scalars;
}

static json_t *parameters_json(const struct signature *s) {
    json_t *parameters = json_array();
    for (const struct scalar *scalar = s->scalars; scalar < s->scalars + s->scalar_count; scalar++)
        if (scalar->kind == SCALAR_COUNT || scalar->kind == SCALAR_REAL)
            json_array_append_new(parameters, json_pack("{s:s, s:s, s:s?}", "name", scalar->name, "type",
                                                        scalar_is_float(*scalar) ? "float" : "int", "keyword",
                                                        scalar->keyword));
    return parameters;
}

static char *signature_text(const struct check *check, const char *device) {
    static const char *const operand_members[MOST_OPERANDS] = {"a", "b", "c", "d", "e"};
    const struct prototype *prototype = operation_prototype(check->op);
    struct signature s = check_signature(check);
    json_t *operands = json_array(), *results = json_array();
    for (uint32_t i = 0; i < MIN(s.operand_count, MOST_OPERANDS); i++)
        json_array_append_new(operands, array_json(operand_members[i], &s.operands[i], prototype->shaped));
    for (const struct argument *result = s.results; result < s.results + s.result_count; result++)
        json_array_append_new(results, array_json(result->parameter.name, result, prototype->shaped));
    json_auto_t *all = json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:o, s:b}", "op", check->op->name, "family",
                                 check_family(check)->name, "device", device, "operands", operands, "scalars",
                                 scalars_json(prototype), "results", results, "parameters",
                                 parameters_json(&s), "reads_out", s.reads_out);
    return json_dumps(all, 0);
}

static char *describe(const char *op, const char *format, const char *options, GError **error) {
    FORMAT_SCOPE;
    g_auto(Request) request = {0};
    struct device_info device = {0};
    return request_read(&request, op, format, options, NULL, error) &&
                   device_find(request.device ? request.device : "cpu", &device, error)
               ? signature_text(&request.check, device.id)
               : NULL;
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
