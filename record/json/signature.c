#include "record/json/signature.h"
#include "checks/family.h"
#include "formats/dtype.h"

static json_t *array_json(const char *member, const struct argument *argument, bool shaped) {
    static const char *const lengths[] = {
        [EXTENT_VALUE] = "n", [EXTENT_N] = "n", [EXTENT_K] = "k", [EXTENT_ONE] = "1"};
    const struct format *format = argument->format;
    g_autofree char *dtype = format ? format_dtype(format) : g_strdup("bool");
    return json_pack("{s:s, s:s, s:s?, s:s, s:s}", "name", argument->parameter.name, "member", member,
                     "format", format ? format->name : NULL, "dtype", dtype, "length",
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

json_t *signature_json(const struct check *check, const char *device) {
    static const char *const operand_members[MOST_OPERANDS] = {"a", "b", "c", "d", "e"};
    const struct prototype *prototype = operation_prototype(check->op);
    struct signature s = check_signature(check);
    json_t *operands = json_array(), *results = json_array();
    for (uint32_t i = 0; i < MIN(s.operand_count, MOST_OPERANDS); i++)
        json_array_append_new(operands, array_json(operand_members[i], &s.operands[i], prototype->shaped));
    for (const struct argument *result = s.results; result < s.results + s.result_count; result++)
        json_array_append_new(results, array_json(result->parameter.name, result, prototype->shaped));
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:o, s:b}", "op", check->op->name, "family",
                     check_family(check)->name, "device", device, "operands", operands, "scalars",
                     scalars_json(prototype), "results", results, "parameters", parameters_json(&s),
                     "reads_out", s.reads_out);
}
