// Where subjects run. A device compiles and loads code, and a GPU also has memory and launches kernels.
#pragma once
#include "record/environment.h"
#include "support/error.h"
#include "support/header.h"
#include <fenv.h>
#include <locale.h>
#include <stdint.h>

struct unit {
    const char *source;
    enum language language;
    const char *const *flags;
    const struct header *headers; // for a GPU's compiler to find by name; ends with a null name
    bool offline;                 // hiprtc cannot take C++'s library, so ROCm's clang compiles this one
};

struct module {
    void *handle;

    // On a CPU.
    const char *libraries;            // the paths of those that it runs code from, one to a line
    femode_t mode;                    // the floating-point modes that loading it left
    locale_t (*use_locale)(locale_t); // of its own C library, if it has one
};

typedef uint64_t device_address;
enum { STREAMS = 2 };

struct launch {
    void *kernel;
    uint32_t blocks, threads;
    int stream;
    void *argument; // every kernel takes one struct
    uint32_t shared_bytes;
};

struct device {
    struct device_info info;
    // Finds the compiler for a language, and names it in `info`.
    bool (*find_compiler)(struct device *, enum language, GError **);
    GBytes *(*compile)(struct device *, const struct unit *, GError **); // from any thread
    // A CPU's code lasts as long as the process, and leaves its mark on it.
    bool (*load)(struct device *, GBytes *image, struct module *, GError **);
    void *(*symbol)(struct device *, const struct module *, const char *name); // NULL if absent
    void (*close)(struct device *);

    // GPUs only. Copies and fills wait for every earlier launch, and later launches wait for them.
    const char *const *strict_flags;           // make its compiler keep to IEEE 754, for the screens
    bool (*enter)(struct device *, GError **); // lets the calling thread use it
    void (*unload)(struct device *, struct module *);
    bool (*allocate)(struct device *, size_t bytes, device_address *, GError **); // freed with the device
    bool (*fill)(struct device *, device_address, uint8_t byte, size_t bytes, GError **);
    bool (*upload)(struct device *, device_address, const void *, size_t bytes, GError **);
    bool (*download)(struct device *, void *, device_address, size_t bytes, GError **);
    bool (*launch)(struct device *, const struct launch *, GError **);
};
