#include "runner/child.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool child_start(struct child *child, void (*work)(void *, int), void *context, GError **error) {
    // A packet socket delivers each message whole or not at all, however the child dies.
    int ends[2];
    pid_t parent = getpid();
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) || (child->pid = fork()) < 0)
        return fail(error, FAULT_SYSTEM, "cannot start a worker process: %s", g_strerror(errno));
    close(ends[child->pid ? 1 : 0]);
    child->pipe = ends[0];
    if (child->pid)
        return true;
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    if (!prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == parent) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        work(context, ends[1]);
    }
    _exit(0);
}

void child_send(int pipe, const void *message, size_t size) {
    fflush(stdout); // what a subject printed
    while (send(pipe, message, size, MSG_NOSIGNAL) < 0 && errno == EINTR) {
    }
}

bool child_await(int pipe, void *message, size_t size) {
    return TEMP_FAILURE_RETRY(recv(pipe, message, size, 0)) == (ssize_t)size;
}

static bool has_ended(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

enum receipt child_receive(const struct child *child, void *message, size_t size, int wait_ms) {
    // A process that the child started may hold the socket open after the child has gone.
    bool ended = has_ended(child->pid);
    if (poll(&(struct pollfd){.fd = child->pipe, .events = POLLIN}, 1, ended ? 0 : wait_ms) <= 0)
        return ended ? CHILD_GONE : NOTHING_YET;
    return recv(child->pipe, message, size, 0) == (ssize_t)size ? RECEIVED : CHILD_GONE;
}

char *child_finish(struct child *child) {
    int status = 0;
    kill(child->pid, SIGKILL); // one that is already dying keeps its own status
    waitpid(child->pid, &status, 0);
    close(child->pipe);
    return WIFSIGNALED(status) ? g_strdup_printf("crashed (%s)", g_strsignal(WTERMSIG(status)))
                               : g_strdup_printf("exited with status %d", WEXITSTATUS(status));
}
