#include "schedule/workers/child.h"
#include "schedule/workers/keeper.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_PIPE = STDERR_FILENO + 1, LARGEST_PACKET = 1 << 16 };

static G_NORETURN void be_child(pid_t parent, bool kept, int pipe, const sigset_t *mask, child_work *work,
                                void *context) {
    dup3(pipe, CHILD_PIPE, O_CLOEXEC);
    closefrom(CHILD_PIPE + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    if (kept) {
        pid_t keeper = getpid();
        keeper_fork(parent);
        parent = keeper;
    }
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (!prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == parent)
        work(context, CHILD_PIPE);
    _exit(0);
}

bool child_start(struct child *child, bool kept, child_work *work, void *context, GError **error) {
    // A packet socket delivers each message whole or not at all, however the child dies.
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
        return fail(error, FAULT_SYSTEM, "cannot start a worker process: %s", g_strerror(errno));
    pid_t parent = getpid();
    sigset_t all, mask;
    sigfillset(&all);
    fflush(NULL);
    sigprocmask(SIG_SETMASK, &all, &mask);
    *child = (struct child){fork(), ends[0], kept};
    if (!child->pid) {
        close(ends[0]);
        be_child(parent, kept, ends[1], &mask, work, context);
    }
    if (child->pid < 0) {
        fail(error, FAULT_SYSTEM, "cannot start a worker process: %s", g_strerror(errno));
        close(ends[0]);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    close(ends[1]);
    return child->pid > 0;
}

void child_send(int pipe, const void *message, size_t size) {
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

void child_send_tail(int pipe, const void *tail, size_t size) {
    for (size_t sent = 0; sent < size; sent += LARGEST_PACKET)
        child_send(pipe, (const char *)tail + sent, MIN(size - sent, LARGEST_PACKET));
}

bool child_receive_tail(const struct child *child, void *tail, size_t size) {
    enum receipt receipt = RECEIVED;
    for (size_t got = 0; got < size && receipt != CHILD_GONE; got += receipt == RECEIVED ? LARGEST_PACKET : 0)
        receipt = child_receive(child, (char *)tail + got, MIN(size - got, LARGEST_PACKET), 100);
    return receipt == RECEIVED;
}

char *child_finish(struct child *child) {
    int status = 0;
    kill(child->pid, child->kept ? SIGTERM : SIGKILL); // one that is already dying keeps its own status
    waitpid(child->pid, &status, 0);
    close(child->pipe);
    return WIFSIGNALED(status) ? g_strdup_printf("crashed (%s)", g_strsignal(WTERMSIG(status)))
                               : g_strdup_printf("exited with status %d", WEXITSTATUS(status));
}
