#include "enumerators/elements.h"
#include "streams/verify.h"
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "results are read as they lie");

struct binary_source {
    struct source source;
    struct stream stream;
    uint32_t bytes; // of a result
};

static bool refuse_length(const struct binary_source *f, const struct space *space, const char *holds,
                          uint64_t bytes, GError **error) {
    return fail(
        error, FAULT_INPUT,
        "%s holds %s%ju bytes, and gen's %ju cases need %ju; give verify the --quick, --full and --seed that gen had",
        f->stream.name, holds, (uintmax_t)bytes, (uintmax_t)space->count,
        (uintmax_t)(space->count * f->bytes));
}

static const void *read_results(const struct sweep *sweep, void *room, GError **error) {
    const struct binary_source *f = (const struct binary_source *)sweep->source;
    size_t size = sweep->count * f->bytes;
    uint64_t offset = sweep->start * f->bytes;
    ssize_t got = f->source.any_order ? pread(fileno(f->stream.in), room, size, (off_t)offset)
                                      : (ssize_t)fread(room, 1, size, f->stream.in);
    if (got < 0 || (!f->source.any_order && ferror(f->stream.in)))
        fail(error, FAULT_INPUT, "cannot read %s: %s", f->stream.name, g_strerror(errno));
    else if ((size_t)got < size)
        refuse_length(f, sweep->space, "only ", offset + (uint64_t)got, error);
    else if (f->source.once && sweep->start + sweep->count == sweep->space->count &&
             fgetc(f->stream.in) != EOF)
        refuse_length(f, sweep->space, "more than ", offset + size, error);
    for (uint64_t i = sweep->count; f->bytes == 1 && i--;)
        ((uint16_t *)room)[i] = ((uint8_t *)room)[i];
    return *error ? NULL : room;
}

struct source *binary_source_open(struct stream stream, const struct space *space, GError **error) {
    struct stat status;
    bool regular = stream_is_file(stream) && !fstat(fileno(stream.in), &status);
    struct binary_source f = {{.any_order = regular, .once = !regular, .results = read_results},
                              stream,
                              element_bytes(check_result(stream.check))};
    if (regular && (uint64_t)status.st_size != space->count * f.bytes) {
        refuse_length(&f, space, "", (uint64_t)status.st_size, error);
        return NULL;
    }
    return g_memdup2(&f, sizeof f);
}
