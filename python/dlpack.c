#include "python/dlpack.h"
#include <dlpack/dlpack.h>
#include <stdlib.h>
#include <string.h>

struct named {
    const char *name;
    int code;
};

static const struct named device_types[] = {{"cpu", kDLCPU}, {"cuda", kDLCUDA}, {"hip", kDLROCM}, {NULL, -1}};
static const struct named type_codes[] = {{"int", kDLInt},       {"uint", kDLUInt},       {"float", kDLFloat},
                                          {"bfloat", kDLBfloat}, {"complex", kDLComplex}, {NULL, -1}};

static int code_of(const struct named *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->code;
}

int dlpack_device_type(const char *kind) {
    return code_of(device_types, kind);
}

struct loan {
    DLManagedTensor tensor;
    int64_t length;
};

static void end_loan(DLManagedTensor *tensor) {
    free(tensor->manager_ctx);
}

void *dlpack_lend(void *data, int64_t length, const char *kind, uint8_t bits, int device_type,
                  int device_id) {
    int code = code_of(type_codes, kind);
    struct loan *loan = code < 0 ? NULL : malloc(sizeof *loan);
    if (!loan)
        return NULL;
    loan->length = length;
    loan->tensor = (DLManagedTensor){.dl_tensor = {.data = data,
                                                   .device = {device_type, device_id},
                                                   .ndim = 1,
                                                   .dtype = {(uint8_t)code, bits, 1},
                                                   .shape = &loan->length},
                                     .manager_ctx = loan,
                                     .deleter = end_loan};
    return &loan->tensor;
}
