#include "schedule/workers/keeper.h"
#include <ftw.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// The line is "pid (name) state parent ..", and a name can hold anything.
static bool is_child(const char *pid) {
    g_autofree char *path = g_build_filename("/proc", pid, "stat", NULL);
    g_autofree char *line = NULL;
    const char *rest = g_file_get_contents(path, &line, NULL, NULL) ? strrchr(line, ')') : NULL;
    return rest && strlen(rest) > 4 && strtol(rest + 4, NULL, 10) == getpid();
}

static bool kill_children(void) {
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    bool killed = false;
    for (const char *pid; processes && (pid = g_dir_read_name(processes));)
        if (g_ascii_isdigit(*pid) && is_child(pid))
            killed |= !kill((pid_t)strtol(pid, NULL, 10), SIGKILL);
    return killed;
}

void end_descendants(void) {
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) > 0 || (!ended && kill_children());)
        if (!ended)
            waitpid(-1, NULL, 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static int await_worker(pid_t worker) {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    for (;;) {
        int status = 0;
        if (sigwaitinfo(&awaited, NULL) == SIGTERM)
            kill(worker, SIGKILL);
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == worker)
                return status;
    }
}

static G_NORETURN void end_with(int status) {
    sigset_t none;
    sigemptyset(&none);
    if (WIFSIGNALED(status)) {
        prctl(PR_SET_DUMPABLE, 0); // the worker's core is the one that matters
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
        sigprocmask(SIG_SETMASK, &none, NULL);
    }
    _exit(WEXITSTATUS(status));
}

void keeper_fork(pid_t parent) {
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) || getppid() != parent)
        _exit(EXIT_FAILURE);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    // Whoever needs the folder will report that there is none.
    g_autofree char *folder = g_dir_make_tmp("conform-XXXXXX", NULL);
    pid_t worker = fork();
    if (!worker) {
        if (folder)
            g_setenv("TMPDIR", folder, true);
        return;
    }
    // What is sent to conform's process group or name must leave this process to clear up.
    setpgid(0, 0);
    prctl(PR_SET_NAME, "keeper");
    closefrom(STDERR_FILENO + 1);
    int status = worker < 0 ? W_EXITCODE(EXIT_FAILURE, 0) : await_worker(worker);
    end_descendants();
    if (folder)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    end_with(status);
}
