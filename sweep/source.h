// A source gives results: those of a compiled subject, a caller's function, a file or memory. How it calls
// its subject is its own business. Only `results` or `call` is required.
#pragma once
#include "enumerators/block.h"
#include "record/convention.h"
#include "sweep/sweep.h"

struct arena;
struct array_case;
struct screen;

enum { MOST_COLLECTED = 1 << 18, MOST_ASKED_AHEAD = 1 << 20 };

// Runs a subject on a filled arena, and leaves its outputs there. From any thread, one at a time.
typedef bool array_call(const struct sweep *, const struct array_case *, struct arena *, GError **);

struct source {
    enum convention convention;
    bool any_order;    // it may be asked for any range, from several threads at once
    bool any_input;    // it can be asked about inputs that its own space lacks
    bool once;         // what it has given is soon gone
    bool starts_alone; // its first results must come before other threads ask for any

    // The results of at most MOST_COLLECTED inputs, in their storage width: in `room`, which holds whole
    // tiles, or elsewhere until the next call. NULL is an error.
    const void *(*results)(const struct sweep *, void *room, GError **);

    // A faster way, for a subject that can work on a screen's block while that is in the cache.
    void (*fill_block)(const struct sweep *, struct block *);

    // For a source in another process: starts on at most MOST_ASKED_AHEAD inputs. `results` then gives parts
    // of that range alone.
    void (*ask_ahead)(const struct sweep *);

    array_call *call;
    array_call *call_long; // a subject on single values that takes a call of any length

    // For results that lie on a device: a screen that judges them there, as `on_host` would, or NULL if there
    // is none.
    struct screen *(*screen_in_place)(struct source *, const struct check *, struct screen *on_host);
    // Likewise: runs a fill, and says if it is sure that all of it is exact.
    bool (*screen_fill)(const struct sweep *, const struct array_case *, bool *exact, GError **);

    void (*close)(struct source *); // frees what it holds, but not itself
};

void source_free(struct source *source);
typedef struct source Source;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

// The results of the sweep's range, as far as its space goes, in `room`.
bool source_collect(const struct sweep *sweep, void *room, GError **error);

// The same for a range of any length, on as many threads as the source allows.
bool source_collect_all(const struct sweep *sweep, void *room, GError **error);
