// What a caller asks of the library, from the words that it gives.
#pragma once
#include "job/job.h"
#include "schedule/plan.h"

#define EXPORT __attribute__((visibility("default")))

// Its texts belong to `terms`.
struct request {
    struct check check;
    struct settings settings;
    struct job_options job;
    const char *device;   // may be NULL
    const char *revision; // the caller's name for the function's present code; may be NULL
    GStrv terms;
};

// It touches no file.
bool request_read(struct request *request, const char *op, const char *format, const char *options,
                  const char *against, GError **error);
void request_clear(struct request *request);
typedef struct request Request;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)
