// A compiled subject that runs on this process's threads.
#include "checks/screen/isa.h"
#include "kernels/source.h"
#include "sweep/array/arena.h"
#include "sweep/sources/factory.h"
#include "sweep/sources/subject_state.h"

struct cpu_factory {
    struct source_factory factory;
    struct instruction_set isa;
};

struct cpu_source {
    struct source source;
    struct loaded code;
    struct instruction_set isa;
};

static const struct loaded *code_of(const struct sweep *sweep) {
    return &((const struct cpu_source *)sweep->source)->code;
}

static void fill_block(const struct sweep *sweep, struct block *block) {
    const struct loaded *code = code_of(sweep);
    memset(&block->result, POISON_BYTE, (size_t)BLOCK * storage_bytes(check_result(sweep->check)));
    subject_enter(code->module);
    ((block_subject *)code->entry)(&block->a, &block->b, &block->c, &block->result, sweep->view);
    subject_leave();
}

static const void *run_blocks(const struct sweep *sweep, void *room, GError **error) {
    (void)error;
    size_t bytes = storage_bytes(check_result(sweep->check));
    struct block block;
    for (uint64_t start = 0; start < sweep->count; start += BLOCK) {
        ((struct cpu_source *)sweep->source)->isa.fill(sweep->space, sweep->start + start, &block);
        fill_block(sweep, &block);
        memcpy((char *)room + start * bytes, &block.result, BLOCK * bytes);
    }
    return room;
}

static bool call_entry(void *entry, const struct sweep *sweep, const struct array_case *array_case,
                       struct arena *arena) {
    const struct loaded *code = code_of(sweep);
    struct array_case part = *array_case;
    part.m = code->takes_rows ? array_case->m : 1;
    for (uint64_t row = 0; row < array_case->m; row += part.m) {
        struct conform_arrays call =
            call_arguments(&arena->layout, sweep->check, &part, (uint64_t)arena->bytes, row);
        memset(arena->bytes + arena->layout.workspace.start, 0, arena->layout.workspace.size);
        subject_enter(code->module);
        for (; call.stage < MAX(sweep->check->array.stages, 1); call.stage++)
            ((array_subject *)entry)(call);
        subject_leave();
    }
    return true;
}

static bool call(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                 GError **error) {
    (void)error;
    return call_entry(code_of(sweep)->entry, sweep, array_case, arena);
}

static bool call_long(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                      GError **error) {
    (void)error;
    return call_entry(code_of(sweep)->long_call, sweep, array_case, arena);
}

// A mode that the first call sets must not be in a race with the other threads' first blocks.
static struct source *of_subject(struct source_factory *factory, struct loaded code) {
    struct cpu_source cpu = {{code.convention, .any_order = true, .any_input = true, .starts_alone = true,
                              .results = run_blocks, .fill_block = fill_block, .call = call,
                              .call_long = code.long_call ? call_long : NULL},
                             code,
                             ((struct cpu_factory *)factory)->isa};
    return g_memdup2(&cpu, sizeof cpu);
}

static struct source *of_function(struct source_factory *factory, struct function *function) {
    return function_source_new(function, ((struct cpu_factory *)factory)->isa);
}

static void close_factory(struct source_factory *factory) {
    g_free(factory);
}

struct source_factory *cpu_factory_open(struct device *device, GError **error) {
    struct cpu_factory cpu = {{device, NULL, of_subject, of_function, .close = close_factory}};
    if (device->info.gpu || !choose_instruction_set(&cpu.isa, error))
        return NULL;
    cpu.factory.screens = cpu.isa.name;
    return g_memdup2(&cpu, sizeof cpu);
}
