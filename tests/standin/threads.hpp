// A thread block as fibres on one host thread, with barriers for the block and for each wave.
#pragma once
#include <cstdlib>
#include <ucontext.h>

static struct { unsigned x, y, z; } threadIdx, blockIdx, blockDim = {1, 1, 1}, gridDim = {1, 1, 1};
static const int warpSize = STANDIN_WAVE;

namespace standin {
enum { MOST_THREADS = 1024, STACK_BYTES = 1 << 16 };

struct barrier {
    unsigned arrived, round;
};

static struct fibre {
    void *resume[5];
    bool made, running;
} fibres[MOST_THREADS];
static void *scheduler[5];
static void (*body)(const void *);
static const void *body_argument;
static barrier block_barrier, wave_barriers[MOST_THREADS];
static bool trapped, progressed;

// swapcontext makes a system call each time, so it only starts a fibre.
__attribute__((noinline)) static void jump(void **to) {
    __builtin_longjmp(to, 1);
}

__attribute__((noipa)) static void switch_to(void **from, void **to) {
    if (!__builtin_setjmp(from))
        jump(to);
}

static void yield() {
    switch_to(fibres[threadIdx.x].resume, scheduler);
}

static void fibre_main() {
    for (;; yield()) {
        body(body_argument);
        fibres[threadIdx.x].running = false;
        progressed = true;
    }
}

__attribute__((noipa)) static void start_fibre() {
    static char stacks[MOST_THREADS][STACK_BYTES];
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stacks[threadIdx.x], 0, STACK_BYTES};
    makecontext(&context, fibre_main, 0);
    fibres[threadIdx.x].made = true;
    if (!__builtin_setjmp(scheduler))
        setcontext(&context);
}

static void wait_at(barrier &b, unsigned size) {
    unsigned round = b.round;
    progressed = true;
    if (++b.arrived == size)
        b = {0, round + 1};
    while (b.round == round)
        yield();
}

// Last thread first: a GPU promises no order. Threads that wait for one that has ended are a fault.
static void run_block() {
    unsigned live = blockDim.x;
    for (unsigned i = 0; i < live; i++)
        fibres[i].running = true;
    while (live && !trapped) {
        progressed = false;
        for (threadIdx.x = blockDim.x; threadIdx.x--;) {
            fibre &f = fibres[threadIdx.x];
            if (!f.running)
                continue;
            f.made ? switch_to(scheduler, f.resume) : start_fibre();
            live -= !f.running;
        }
        trapped = trapped || !progressed;
    }
}

// Every lane of the wave must call this. One that names a lane outside it keeps its own value.
template <class T> static T from_lane(T value, unsigned lane) {
    static T slots[MOST_THREADS];
    unsigned first = threadIdx.x / warpSize * warpSize, left = blockDim.x - first;
    unsigned size = left < warpSize ? left : warpSize;
    slots[threadIdx.x] = value;
    wait_at(wave_barriers[first], size);
    value = lane < size ? slots[first + lane] : value;
    wait_at(wave_barriers[first], size);
    return value;
}
} // namespace standin
