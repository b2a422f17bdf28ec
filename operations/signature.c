#include "operations/signature.h"
#include <string.h>

int signature_operand(const struct signature *s, const char *name) {
    for (uint32_t i = 0; i < s->operand_count; i++)
        if (!strcmp(s->operands[i].parameter.name, name))
            return (int)i;
    return -1;
}

int signature_scalar(const struct signature *s, const char *name) {
    for (uint32_t i = 0; i < s->scalar_count; i++)
        if (!strcmp(s->scalars[i].name, name))
            return (int)i;
    return -1;
}

void signature_drop_scalar(struct signature *s, const char *name) {
    int i = signature_scalar(s, name);
    if (i >= 0)
        memmove(s->scalars + i, s->scalars + i + 1, (--s->scalar_count - (uint32_t)i) * sizeof *s->scalars);
}

bool prototype_is_whole(const struct prototype *prototype) {
    bool whole = false;
    for (uint32_t i = 0; i < prototype->operand_count; i++)
        whole = whole || prototype->operands[i].extent == EXTENT_OWN;
    for (uint32_t i = 0; i < prototype->result_count; i++)
        whole = whole || prototype->results[i].extent == EXTENT_OWN;
    return whole;
}

int prototype_result(const struct prototype *prototype, bool other) {
    for (uint32_t i = 0; i < prototype->result_count; i++)
        if ((strcmp(prototype->results[i].name, "out") != 0) == other)
            return (int)i;
    return -1;
}
