#include "streams/verify.h"
#include "sweep/fed.h"
#include "sweep/subject.h"
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "results are read as they lie");

struct file_feed {
    struct feed feed;
    struct stream stream;
    uint32_t bytes; // of a result
};

static bool refuse_length(const struct file_feed *f, const struct space *space, const char *holds,
                          uint64_t bytes, GError **error) {
    return fail(
        error, FAULT_INPUT,
        "%s holds %s%ju bytes, and gen's %ju cases need %ju; give verify the --quick, --full and --seed that gen had",
        f->stream.name, holds, (uintmax_t)bytes, (uintmax_t)space->count,
        (uintmax_t)(space->count * f->bytes));
}

static const void *read_results(struct feed *feed, const struct sweep *sweep, void *room, GError **error) {
    const struct file_feed *f = (const struct file_feed *)feed;
    size_t size = sweep->count * f->bytes;
    uint64_t offset = sweep->start * f->bytes;
    ssize_t got = feed->any_order ? pread(fileno(f->stream.in), room, size, (off_t)offset)
                                  : (ssize_t)fread(room, 1, size, f->stream.in);
    if (got < 0 || (!feed->any_order && ferror(f->stream.in)))
        fail(error, FAULT_INPUT, "cannot read %s: %s", f->stream.name, g_strerror(errno));
    else if ((size_t)got < size)
        refuse_length(f, sweep->space, "only ", offset + (uint64_t)got, error);
    for (uint64_t i = sweep->count; f->bytes == 1 && i--;)
        ((uint16_t *)room)[i] = ((uint8_t *)room)[i];
    return *error ? NULL : room;
}

bool verify_binary(struct stream stream, const struct space *space, struct record *record, GError **error) {
    struct row *row = record->rows;
    struct stat status;
    bool regular = !fstat(fileno(stream.in), &status) && S_ISREG(status.st_mode) && !ftello(stream.in);
    struct file_feed feed = {{read_results, regular}, stream, element_bytes(check_result(&row->check))};
    if (regular && (uint64_t)status.st_size != space->count * feed.bytes)
        return refuse_length(&feed, space, "", (uint64_t)status.st_size, error);
    struct engine *engine = fed_engine_open(&feed.feed, stream.jobs, error);
    if (!engine)
        return false;
    g_strlcpy(record->screens, engine->screens, sizeof record->screens);
    g_autofree struct failure_sink *failures = failure_sink_new();
    struct sweep sweep = {
        .check = &row->check, .failures = failures, .space = space, .detailed = true, .once = !regular};
    bool judged = subject_judge(engine, sweep, &row->outcome, error) == SWEEP_JUDGED;
    engine->close(engine);
    failures_append(&row->failures, failures->entries, failures->count);
    row->exhaustive = space_is_exhaustive(space);
    return judged && (regular || fgetc(stream.in) == EOF ||
                      refuse_length(&feed, space, "more than ", space->count * feed.bytes, error));
}
