// Each kind of device makes the sources whose subjects run on it.
#pragma once
#include "devices/device.h"
#include "sweep/sources/function.h"

struct subject;

// A subject's code, loaded on the device.
struct loaded {
    const struct module *module;
    void *entry;         // NULL if the device lacks what the subject needs
    void *long_call;     // for one call of any length; may be NULL
    void *triples;       // an fma's kernel with the screen in it; may be NULL
    const char *absence; // why there is no entry, if the device itself says
    enum convention convention;
    bool takes_rows; // an array subject is given all rows at once
    const struct subject *subject;
};

struct source_factory {
    struct device *device;
    const char *screens; // what the screens are compiled for

    struct source *(*of_subject)(struct source_factory *, struct loaded);
    struct source *(*of_function)(struct source_factory *, struct function *);
    // Optional: a source that puts the results of a replay where the device's own screens judge them.
    struct source *(*of_upload)(struct source_factory *, struct source *);
    // Optional: compiles ahead what the screens will need. It is safe on any thread.
    void (*prepare)(struct source_factory *, const struct check *, bool stored_operands);
    void (*close)(struct source_factory *);
};

struct source_factory *source_factory_open(struct device *device, GError **error);

// Each gives NULL, with no error, for a device of another kind.
typedef struct source_factory *factory_kind(struct device *device, GError **error);
factory_kind cpu_factory_open, gpu_factory_open, opencl_factory_open;
