#include "checks/blocks/screen.h"
#include <glib.h>
#include <math.h>

// A reciprocal and a product are within 2^-52 of the quotient's size, which is 4 codes at the most.
enum { MARGIN = 16 };

// Rounding is monotonic, so the runs that are added for one code adjoin.
static void add_run(struct code_ranges *ranges, uint32_t code, uint64_t first, uint64_t last) {
    uint64_t i = 2 * code + (first >> 63);
    ranges->low[i] = ranges->count[i] ? ranges->low[i] : first;
    ranges->count[i] = last - ranges->low[i] + 1;
}

// The answer can change only at a landmark, so one quotient stands for all those between two of them.
static void fill_ranges(struct code_screen *screen, const struct block_format *b, enum rounding round,
                        enum tie_rule ties) {
    for (uint64_t negative = 0; negative < 2; negative++)
        for (uint32_t i = 0; i < landmark_count(b); i++) {
            uint64_t mark = f64_bits(landmark(b, i)) | negative << 63;
            uint64_t next = f64_bits(i + 1 < landmark_count(b) ? landmark(b, i + 1) : INFINITY) | negative
                                                                                                      << 63;
            add_run(&screen->exact, element_code(b, round, ties, f64_of(mark)), mark, mark);
            add_run(&screen->exact, element_code(b, round, ties, f64_of(mark + (next - mark) / 2)), mark + 1,
                    next - 1);
        }
    for (int i = 0; i < 2 * MOST_CODES; i++) {
        uint64_t below = screen->exact.low[i] << 1 ? MARGIN : 0;
        screen->rounded.low[i] = screen->exact.low[i] + below;
        screen->rounded.count[i] = screen->exact.count[i] - MIN(screen->exact.count[i], below + MARGIN);
    }
}

const struct code_screen *code_screen_for(const struct format *format, enum rounding round,
                                          enum tie_rule ties) {
    static GMutex lock;
    static GHashTable *made;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    gpointer key = GSIZE_TO_POINTER(((gsize)(format - block_formats) * ROUNDING_COUNT + round) * TIE_RULES +
                                    ties); // NOLINT(performance-no-int-to-ptr)
    made = made ? made : g_hash_table_new(NULL, NULL);
    struct code_screen *screen = g_hash_table_lookup(made, key);
    if (!screen) {
        screen = g_new0(struct code_screen, 1);
        fill_ranges(screen, format->block, round, ties);
        g_hash_table_insert(made, key, screen);
    }
    return screen;
}

static uint32_t widen_16(const uint16_t *restrict x, size_t length, uint32_t shift, float *restrict wide) {
    int16_t most = 0;
    for (size_t i = 0; i < length; i++) {
        int16_t size = (int16_t)(x[i] & 0x7fff);
        most = (int16_t)(size > most ? size : most);
        wide[i] = f32_of((uint32_t)(x[i] & 0x8000) << 16 | (uint32_t)size << shift);
    }
    return (uint32_t)most;
}

uint32_t screen_widen(struct encoding source, const void *x, uint32_t length, float *restrict wide) {
    size_t whole = length / SCREEN_GROUP * SCREEN_GROUP; // which spares the compiler a tail
    if (source.width == 16)
        return widen_16(x, whole, 23 - source.fraction_bits, wide);
    int32_t most = 0;
    for (size_t i = 0; i < whole; i++) {
        uint32_t bits = ((const uint32_t *)x)[i];
        most = larger(most, (int32_t)(bits & 0x7fffffff));
        wide[i] = f32_of(bits);
    }
    return (uint32_t)most;
}

struct screen_divisor screen_divisor_of(const struct code_screen *screen, struct encoding source,
                                        double divisor) {
    double bias = f64_of((uint64_t)(1023 + 127 - exponent_bias(source)) << 52);
    return (struct screen_divisor){is_power_of_two(divisor) ? &screen->exact : &screen->rounded,
                                   bias / divisor};
}

uint32_t screen_group(struct screen_divisor d, const float *wide, const uint8_t *codes) {
    uint64_t quotients[SCREEN_GROUP];
    uint32_t places[SCREEN_GROUP], exact = 0, flip = (uint32_t)(f64_bits(d.factor) >> 63);
    for (int i = 0; i < SCREEN_GROUP; i++) {
        quotients[i] = f64_bits((double)wide[i] * d.factor);
        places[i] = 2u * codes[i] + (f32_bits(wide[i]) >> 31 ^ flip);
    }
    for (int i = 0; i < SCREEN_GROUP; i++)
        exact += exact + (quotients[i] - d.ranges->low[places[i]] < d.ranges->count[places[i]]);
    return exact;
}
