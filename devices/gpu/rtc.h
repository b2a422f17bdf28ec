// A GPU vendor's run-time compiler. It needs no GPU and no driver.
#pragma once
#include "devices/device.h"
#include "support/library.h"

// NVRTC and hiprtc have these calls in common, under names that differ by a prefix and a word.
#define RTC_FUNCTIONS(X, prefix, image_word)                                                                 \
    X(version, prefix "Version", (int *major, int *minor))                                                   \
    X(create, prefix "CreateProgram",                                                                        \
      (void **, const char *source, const char *name, int, const char *const *texts,                         \
       const char *const *names))                                                                            \
    X(destroy, prefix "DestroyProgram", (void **))                                                           \
    X(compile, prefix "CompileProgram", (void *, int, const char *const *options))                           \
    X(log_size, prefix "GetProgramLogSize", (void *, size_t *))                                              \
    X(log, prefix "GetProgramLog", (void *, char *))                                                         \
    X(image_size, prefix "Get" image_word "Size", (void *, size_t *))                                        \
    X(image, prefix "Get" image_word, (void *, char *))
#define RTC_BINDING(field, symbol, parameters) {symbol, offsetof(struct rtc, field)},

struct rtc {
    RTC_FUNCTIONS(LIBRARY_FIELD, "", "")
    void *library;
    const char *name;
    GBytes *(*compile_offline)(const struct rtc *, const struct unit *, GError **); // may be NULL
    char *headers;      // the option that finds the toolkit's
    GPtrArray *options; // come before a unit's flags
    GString *identity;  // of its libraries, for the cache; NULL if that is unknown
    bool lists_inputs;  // it takes -MD
};

// Each is set up for `info`'s target, and names itself and its toolkit there.
struct rtc *nvrtc_open(struct device_info *info, GError **error);
struct rtc *hiprtc_open(struct device_info *info, GError **error);

// From sm_90 on, "a" opens the instructions that only that very chip has.
const char *nvrtc_suffix(const char *target);

// The part of opening that they share. The library comes from the toolkit whose headers it will read.
struct rtc *rtc_open(enum language language, const char *name, const char *library,
                     const struct binding *bindings, struct device_info *info, GError **error);
// Loads the library that the compiler will open by its bare name, from the toolkit if that has it.
void rtc_load_companion(struct rtc *rtc, enum language language, const char *name);
void rtc_close(struct rtc *rtc);
typedef struct rtc Rtc;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rtc, rtc_close)

// From any thread.
GBytes *rtc_compile(const struct rtc *rtc, const struct unit *unit, GError **error);
