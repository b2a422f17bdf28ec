// Many runs on one page: their history by night, and the latest of each device side by side.
#pragma once
#include "record/record.h"

struct history *history_new(void);
void history_free(struct history *history);
typedef struct history History;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

// Keeps only what the page needs, so that a year of runs fits in memory.
void history_add(struct history *history, const struct record *record);
char *history_html(struct history *history);
