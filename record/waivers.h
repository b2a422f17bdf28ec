// Known faults, which a run reports as waived. docs/triage.md describes the file.
#pragma once
#include "record/record.h"

// `names` holds every subject that a waiver could mean.
struct waivers *waivers_read(const char *path, const GPtrArray *names, GError **error);
void waivers_free(struct waivers *waivers);
typedef struct waivers Waivers;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Waivers, waivers_free)

// Changes the status and note of failing rows, and adds a notice for each waiver that is no longer needed.
void waivers_apply(const struct waivers *waivers, struct record *record);
