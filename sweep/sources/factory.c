#include "sweep/sources/factory.h"

static factory_kind *const kinds[] = {opencl_factory_open, gpu_factory_open, cpu_factory_open};

struct source_factory *source_factory_open(struct device *device, GError **error) {
    struct source_factory *factory = NULL;
    GError *problem = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !factory && !problem; i++)
        factory = kinds[i](device, &problem);
    if (problem)
        g_propagate_error(error, problem);
    return factory;
}
