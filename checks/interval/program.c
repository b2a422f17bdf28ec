#include "checks/interval/program.h"
#include "checks/interval/compile.h"
#include "checks/screen/isa.h"
#include <fenv.h>

// Lanes that go through the whole program together: few enough for its registers to stay in the first cache.
enum { STRIP = 256 };

struct interval_program {
    struct compiled compiled;
    const struct interval_kernels *kernels;
    uint32_t register_count;
    uint32_t registers[]; // for each instruction
};

// What an instruction has made. A scratch is one of these for each, and then the registers.
struct slot {
    _Alignas(64) double low[INTERVAL_LANES], high[INTERVAL_LANES]; // of a uniform value
    struct strip strip;
};

static const struct instruction *instruction_at(const struct interval_program *p, uint32_t i) {
    return &g_array_index(p->compiled.instructions, struct instruction, i);
}

static uint32_t length_of(const struct interval_program *p) {
    return p->compiled.instructions->len;
}

// A register is free again once the last reader of its value has run.
static void assign_registers(struct interval_program *p) {
    g_autofree uint32_t *last_read = g_new0(uint32_t, length_of(p)),
                        *held_until = g_new0(uint32_t, length_of(p));
    for (uint32_t i = 0; i < length_of(p); i++)
        for (uint32_t k = 0; k < instruction_at(p, i)->operand_count; k++)
            last_read[instruction_at(p, i)->operands[k]] = i;
    for (uint32_t i = 0; i < length_of(p); i++) {
        if (!instruction_at(p, i)->operand_count)
            continue;
        uint32_t chosen = 0;
        while (held_until[chosen] > i)
            chosen++;
        held_until[chosen] = last_read[i];
        p->registers[i] = chosen;
        p->register_count = MAX(p->register_count, chosen + 1);
    }
}

struct interval_program *interval_program_new(const struct formula *formula, uint32_t signing,
                                              const uint32_t *given, uint32_t given_count) {
    static const struct interval_kernels *const kernels[] = EACH_ISA(&interval_kernels);
    struct instruction_set isa;
    if (!choose_instruction_set(&isa, NULL))
        return NULL;
    struct compiled compiled = interval_compile(formula, signing, given, given_count);
    struct interval_program *p = g_malloc0(sizeof *p + compiled.instructions->len * sizeof *p->registers);
    p->compiled = compiled;
    p->kernels = kernels[isa.index];
    assign_registers(p);
    return p;
}

void interval_program_free(struct interval_program *program) {
    g_array_unref(program->compiled.instructions);
    g_free(program);
}

bool interval_program_reads(const struct interval_program *program, uint32_t input) {
    for (uint32_t i = 0; i < length_of(program); i++)
        if (instruction_at(program, i)->kind == STEP_VARIABLE && instruction_at(program, i)->detail == input)
            return true;
    return false;
}

void *interval_scratch_new(const struct interval_program *program) {
    size_t bytes =
        length_of(program) * sizeof(struct slot) + program->register_count * sizeof(double[2][STRIP]);
    return g_aligned_alloc(1, bytes, _Alignof(struct slot));
}

static void execute(const struct interval_program *p, struct slot *slots, uint32_t i, struct strip_ends to,
                    size_t count) {
    const struct instruction *instruction = instruction_at(p, i);
    struct strip operands[3];
    for (uint32_t k = 0; k < 3; k++)
        operands[k] = slots[instruction->operands[k < instruction->operand_count ? k : 0]].strip;
    p->kernels->of_kind[instruction->kind](instruction, operands, to, count);
    slots[i].strip.low = to.low;
    slots[i].strip.high = to.high;
}

static bool writes_result(const struct interval_program *p, uint32_t i) {
    return i == p->compiled.first_result || i == length_of(p) - 1;
}

// What depends on uniform values alone is uniform too, and is worked out once.
static void run_uniform(const struct interval_program *p, struct slot *slots, const struct strip *inputs) {
    for (uint32_t i = 0; i < length_of(p); i++) {
        const struct instruction *instruction = instruction_at(p, i);
        struct slot *slot = &slots[i];
        if (instruction->kind == STEP_VARIABLE) {
            slot->strip = inputs[instruction->detail];
            continue;
        }
        slot->strip = (struct strip){slot->low, slot->high, !writes_result(p, i)};
        for (uint32_t k = 0; k < instruction->operand_count; k++)
            slot->strip.uniform &= slots[instruction->operands[k]].strip.uniform;
        for (int lane = 0; lane < INTERVAL_LANES && instruction->kind == STEP_NUMBER; lane++) {
            slot->low[lane] = instruction->low;
            slot->high[lane] = instruction->high;
        }
        if (slot->strip.uniform && instruction->operand_count)
            execute(p, slots, i, (struct strip_ends){slot->low, slot->high}, INTERVAL_LANES);
    }
}

static void run_strip(const struct interval_program *p, struct slot *slots, const struct strip *inputs,
                      size_t first, struct strip_ends result, size_t count) {
    double(*registers)[2][STRIP] = (void *)(slots + length_of(p));
    for (uint32_t i = 0; i < length_of(p); i++) {
        const struct instruction *instruction = instruction_at(p, i);
        double(*own)[STRIP] = registers[p->registers[i]];
        if (i == p->compiled.first_result + 1 && !p->kernels->any_wide(slots[i - 1].strip, count))
            return;
        if (slots[i].strip.uniform)
            continue;
        if (instruction->kind == STEP_VARIABLE)
            slots[i].strip = (struct strip){inputs[instruction->detail].low + first,
                                            inputs[instruction->detail].high + first};
        else
            execute(p, slots, i, writes_result(p, i) ? result : (struct strip_ends){own[0], own[1]}, count);
    }
}

// The default environment also turns off any flushing of subnormals. No arithmetic is done in this file, so
// none can be moved across the changes of mode.
void interval_run(const struct interval_program *program, void *scratch, const struct strip *inputs,
                  struct strip_ends result, size_t count) {
    femode_t before;
    fegetmode(&before);
    fesetmode(FE_DFL_MODE);
    fesetround(FE_UPWARD);
    run_uniform(program, scratch, inputs);
    for (size_t first = 0; first < count; first += STRIP)
        run_strip(program, scratch, inputs, first,
                  (struct strip_ends){result.low + first, result.high + first}, MIN(STRIP, count - first));
    fesetmode(&before);
}
