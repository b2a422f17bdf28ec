// The cases of one file or of several, whatever their kinds.
#pragma once
#include "streams/cases.h"
#include "streams/verify.h"

// The space is what gen would write. NULL is an error.
struct batches *batches_open(struct stream stream, struct space space, GError **error);
void batches_free(struct batches *batches);

// Fewer than MOST_CASES means that they have ended. No case at all is an error.
bool batches_next(struct batches *batches, struct cases *cases, GError **error);

// As stream_revision, for the operands' files and the options too.
uint64_t batches_revision(struct stream stream, bool by_contents);
