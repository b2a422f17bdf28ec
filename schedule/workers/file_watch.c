#include "schedule/workers/file_watch.h"
#include "devices/code_digest.h"
#include "record/readings.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Which argument is which, or -1. A call with no path reaches something that has no contents to digest.
static const struct watched_call {
    int number, folder, path, flags;
} calls[] = {
#ifdef SYS_open
    {SYS_open, -1, 0, 1},
#endif
    {SYS_openat, 0, 1, 2},    {SYS_openat2, 0, 1, -1},   {SYS_execve, -1, 0, -1},
    {SYS_execveat, 0, 1, -1}, {SYS_connect, -1, -1, -1},
};
enum { CALLS = G_N_ELEMENTS(calls) };

struct file_watch {
    int listener;
    bool missed;
    GHashTable *seen;  // paths
    GHashTable *fresh; // from a path to its digest
};

// Passes one descriptor, or none.
struct parcel {
    char byte;
    struct iovec data;
    struct msghdr header;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static void parcel_init(struct parcel *p) {
    *p = (struct parcel){.data = {&p->byte, 1},
                         .header = {.msg_iov = &p->data,
                                    .msg_iovlen = 1,
                                    .msg_control = p->control,
                                    .msg_controllen = sizeof p->control}};
}

// TSYNC_ESRCH is asked for because a kernel that has it (5.7) can also let a stopped call go on. SPEC_ALLOW
// keeps the process at full speed.
static int install_filter(void) {
    struct sock_filter program[CALLS + 3] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [CALLS + 1] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)};
    for (int i = 0; i < CALLS; i++)
        program[i + 1] =
            (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i].number, CALLS - i, 0);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW |
                            SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_TSYNC_ESRCH,
                        &(struct sock_fprog){G_N_ELEMENTS(program), program});
}

void file_watch_submit(int pipe) {
    struct parcel parcel;
    parcel_init(&parcel);
    int listener = install_filter();
    struct cmsghdr *rights = CMSG_FIRSTHDR(&parcel.header);
    *rights = (struct cmsghdr){CMSG_LEN(sizeof listener), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &listener, sizeof listener);
    parcel.header.msg_controllen = listener < 0 ? 0 : sizeof parcel.control;
    sendmsg(pipe, &parcel.header, MSG_NOSIGNAL);
    close(listener);
}

struct file_watch *file_watch_new(int pipe) {
    struct file_watch *w = g_new(struct file_watch, 1);
    *w = (struct file_watch){-1, false, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    struct parcel parcel;
    parcel_init(&parcel);
    if (pipe >= 0 && TEMP_FAILURE_RETRY(recvmsg(pipe, &parcel.header, MSG_CMSG_CLOEXEC)) > 0 &&
        CMSG_FIRSTHDR(&parcel.header))
        memcpy(&w->listener, CMSG_DATA(CMSG_FIRSTHDR(&parcel.header)), sizeof w->listener);
    w->missed = pipe >= 0 && w->listener < 0;
    return w;
}

void file_watch_free(struct file_watch *w) {
    close(w->listener);
    g_hash_table_unref(w->seen);
    g_hash_table_unref(w->fresh);
    g_free(w);
}

int file_watch_descriptor(const struct file_watch *w) {
    return w->listener;
}

// A path from conform's own folder stays relative, since a run that is resumed elsewhere opens another file.
static char *path_of(const struct seccomp_notif *request, const struct watched_call *call) {
    g_autofree char *memory = g_strdup_printf("/proc/%u/mem", request->pid);
    char name[PATH_MAX + 1] = "";
    int descriptor = open(memory, O_RDONLY | O_CLOEXEC);
    bool known = pread(descriptor, name, PATH_MAX, (off_t)request->data.args[call->path]) > 0;
    close(descriptor);
    if (!known || g_path_is_absolute(name))
        return known ? g_strdup(name) : NULL;
    int folder = call->folder < 0 ? AT_FDCWD : (int)request->data.args[call->folder];
    g_autofree char *link = folder == AT_FDCWD ? g_strdup_printf("/proc/%u/cwd", request->pid)
                                               : g_strdup_printf("/proc/%u/fd/%d", request->pid, folder);
    g_autofree char *base = g_file_read_link(link, NULL);
    g_autofree char *own = g_file_read_link("/proc/self/cwd", NULL);
    return !base ? NULL : g_strcmp0(base, own) ? g_build_filename(base, name, NULL) : g_strdup(name);
}

static bool describes_the_machine(const char *path) {
    return g_str_has_prefix(path, "/proc/") || g_str_has_prefix(path, "/sys/") ||
           (g_str_has_prefix(path, "/dev/") && !g_str_has_prefix(path, "/dev/shm/")) ||
           !strcmp(path, "/etc/ld.so.cache");
}

static void note(struct file_watch *w, const char *path, int flags) {
    bool is_emptied = flags & (O_TRUNC | O_EXCL) || (flags & O_TMPFILE) == O_TMPFILE;
    if (describes_the_machine(path) || (!is_emptied && (flags & O_ACCMODE) == O_WRONLY))
        return;
    // What a subject reads back from a file that it has made is its own doing.
    if (!g_hash_table_add(w->seen, g_strdup(path)) || is_emptied)
        return;
    struct stat status;
    uint64_t digest = digest_of_file(path);
    w->missed |= !stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    g_hash_table_insert(w->fresh, g_strdup(path), g_memdup2(&digest, sizeof digest));
}

void file_watch_answer(struct file_watch *w) {
    struct seccomp_notif request = {0};
    if (ioctl(w->listener, SECCOMP_IOCTL_NOTIF_RECV, &request))
        return;
    const struct watched_call *call = calls;
    while (call->number != request.data.nr)
        call++;
    g_autofree char *path = call->path < 0 ? NULL : path_of(&request, call);
    if (path)
        note(w, path, call->flags < 0 ? O_RDONLY : (int)request.data.args[call->flags]);
    w->missed |= !path;
    ioctl(w->listener, SECCOMP_IOCTL_NOTIF_SEND,
          &(struct seccomp_notif_resp){request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
}

static gboolean is_failed_search(void *path, void *digest, void *ending) {
    return !*(uint64_t *)digest && g_str_has_suffix(path, ending);
}

uint64_t file_watch_take_library(struct file_watch *w, const char *path) {
    const uint64_t *as_opened = g_hash_table_lookup(w->fresh, path);
    uint64_t digest = as_opened ? *as_opened : digest_of_file(path);
    g_hash_table_remove(w->fresh, path);
    if (strrchr(path, '/'))
        g_hash_table_foreach_remove(w->fresh, is_failed_search, strrchr(path, '/'));
    w->missed |= !digest;
    return digest;
}

const char *file_watch_readings(struct file_watch *w) {
    g_autoptr(GString) lines = g_string_new(w->missed ? reading_of_the_unseen() : "");
    GHashTableIter each;
    g_hash_table_iter_init(&each, w->fresh);
    for (void *path, *digest; g_hash_table_iter_next(&each, &path, &digest); g_hash_table_iter_remove(&each))
        g_string_append(lines, reading_of(path, *(uint64_t *)digest));
    return g_intern_string(lines->str);
}
