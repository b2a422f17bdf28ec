// A record's groups, for scripts. conform never reads them back: it draws them again from the subjects.
#pragma once
#include "record/record.h"
#include <jansson.h>

void add_groups(json_t *root, const struct record *record);
