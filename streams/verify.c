#include "streams/verify.h"
#include <sys/stat.h>
#include <xxhash.h>

bool stream_is_file(struct stream stream) {
    struct stat status;
    return !fstat(fileno(stream.in), &status) && S_ISREG(status.st_mode) && !ftello(stream.in);
}

uint64_t stream_revision(struct stream stream, bool by_contents) {
    struct stat s;
    if (!stream_is_file(stream) || fstat(fileno(stream.in), &s))
        return 0;
    const int64_t facts[] = {(int64_t)s.st_ino, s.st_size,        s.st_mtim.tv_sec,
                             s.st_mtim.tv_nsec, s.st_ctim.tv_sec, s.st_ctim.tv_nsec};
    if (!by_contents)
        return XXH3_64bits(facts, sizeof facts) | 1;
    enum { PIECE = 1 << 20 };
    g_autofree char *piece = g_malloc(PIECE);
    uint64_t digest = 0;
    for (size_t size; (size = fread(piece, 1, PIECE, stream.in));)
        digest = XXH3_64bits_withSeed(piece, size, digest);
    bool whole = !ferror(stream.in);
    rewind(stream.in);
    return whole ? digest | 1 : 0;
}
