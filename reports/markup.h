// What the HTML and XML reports share.
#pragma once
#include "reports/words.h"

// Like g_string_append_printf, but every argument stays text.
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A page's styles and script are inside it, and it may load nothing.
GString *page_open(const char *title);
char *page_close(GString *page);

// A status as a sign and a word, so that it reads without colour.
void append_status(GString *page, enum status status);
extern const char *const status_signs[STATUS_COUNT];

// A search box and a choice of status, for the table that follows.
void append_filters(GString *page);
