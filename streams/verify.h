// Results that were made elsewhere, as a source and a walk for the scheduler. They are read in constant
// memory.
#pragma once
#include "streams/reading.h"
#include "sweep/source.h"
#include "sweep/walk.h"
#include <stdio.h>

struct stream {
    FILE *in;
    const char *name; // for messages
    const struct check *check;
    struct given *given; // gets the inputs of text, once it has been read to its end
    const struct reading *reading;
    char **flags_note; // gets what there is to say of the exception flags, if the file has any
};

struct batches;

bool stream_is_file(struct stream stream);

// Changes whenever a file may have, and is 0 for a pipe. Shards on other machines need it to come from the
// contents.
uint64_t stream_revision(struct stream stream, bool by_contents);

// Little-endian results for the whole of a space, in its order.
struct source *binary_source_open(struct stream stream, const struct space *space, GError **error);

// The results of all of an array operation's cases, in their order.
struct source *array_source_open(struct stream stream, const struct array_cases *cases, bool binary,
                                 GError **error);

// Text brings its own inputs, and is its own source. Recorded dot products also identify the unit that made
// them.
struct walk *text_walk_new(struct stream stream, struct batches *batches); // takes the batches
struct walk *dots_walk_new(struct stream stream);
