// What the words of a waiver stand for. Each rule errs toward covering less.
#pragma once
#include "record/environment.h"
#include "support/error.h"

// Adds to the set copies of the `names` that `text` means. Fails where it could be a name or a pattern.
bool add_named_subjects(GHashTable *set, const char *text, const GPtrArray *names, GError **error);

// No patterns at all match everything.
bool names_device(char **patterns, const struct device_info *device);
bool names_version(char **patterns, const struct device_info *device);
