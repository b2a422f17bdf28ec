#include "enumerators/blocks/quantize_inputs.h"
#include "enumerators/blocks/listing.h"
#include <math.h>

// One block, as it is being made.
struct maker {
    const struct array_case *t;
    struct scaling scaling;
    struct encoding e;
    uint32_t length, sign, most; // the last is the largest finite code
    uint32_t largest;            // the case's
    bool keeps_sign;             // the scale has the sign of the largest element
    uint64_t stream;
    uint32_t x[LONGEST_BLOCK + 1];
};

// In codes of binary32, from a threshold or a tie. The last four lie beyond the slack of any quotient.
static const int32_t neighbours[] = {0, -1, 1, -2, 2, -12, 12, -48, 48};

static uint32_t neighbour_count(struct encoding e) {
    return e.width == 32 ? G_N_ELEMENTS(neighbours) : 3;
}

static uint32_t draw(struct maker *m, uint32_t limit) {
    return (uint32_t)((uint64_t)next_word(&m->stream) * limit >> 32);
}

static uint32_t any_sign(struct maker *m) {
    return next_word(&m->stream) >> 31 ? m->sign : 0;
}

static uint32_t binades(const struct maker *m, uint32_t count) {
    return count << m->e.fraction_bits;
}

static uint32_t lowered(uint32_t size, uint32_t by) {
    return size - MIN(size, by);
}

static uint32_t code_near(const struct maker *m, double size, int32_t steps, uint32_t limit) {
    int64_t code =
        (int64_t)real_round_or_saturate(m->e, real_of_double(fabs(size)), ROUND_EVEN, true) + steps;
    return (uint32_t)CLAMP(code, 0, (int64_t)limit);
}

// Elements of either sign, from `top` down through a few binades or through many.
static void fill_below(struct maker *m, uint32_t top) {
    uint32_t reach = binades(m, (const uint32_t[]){2, 5, 18, 34}[draw(m, 4)]), sign = m->sign;
    uint32_t word = next_word(&m->stream), stride = next_word(&m->stream) | 1;
    float part = (float)reach * 0x1p-24f;
    for (uint32_t i = 0, length = m->length / 16 * 16; i < length; i++, word += stride) {
        uint32_t mixed = word ^ word << 13;
        int32_t size = (int32_t)top - (int32_t)((float)(int32_t)(mixed >> 8) * part);
        m->x[i] = (uint32_t)larger(size, 0) | (word ^ word >> 11) >> 12 << 31 >> (sign >> 16 ? 0 : 16);
    }
}

static void fill_with(struct maker *m, uint32_t bits) {
    for (uint32_t i = 0; i < m->length; i++)
        m->x[i] = bits;
}

static void block_under(struct maker *m, uint32_t largest) {
    fill_below(m, MIN(lowered(largest & ~m->sign, 1), m->most));
    m->x[draw(m, m->length)] = largest;
}

// One whose scale is neither zero nor out of range, if the source format has such a number.
static uint32_t useful_largest(struct maker *m) {
    const struct block_format *b = m->scaling.block;
    double scale = block_scale_value(b, 1 + draw(m, (uint32_t)largest_code(b->scale)));
    uint32_t code =
        code_near(m, scale * b->target * m->scaling.tensor_scale, -(int32_t)draw(m, binades(m, 1)), m->most);
    return code > binades(m, 1) && code < m->most - binades(m, 1) ? code : 1 + draw(m, m->most);
}

// Neighbouring blocks have very different scales.
static void mixed(struct maker *m, uint64_t number) {
    (void)number;
    uint32_t largest = draw(m, 4) ? useful_largest(m) : 1 + draw(m, m->most);
    block_under(m, largest | any_sign(m));
}

// Every code of a 16-bit format is a block's largest, in long strides. For binary32 those are the upper bits.
static void maxima(struct maker *m, uint64_t number) {
    uint32_t upper = (uint32_t)(number * 0x9e37 & 0xffff);
    block_under(m, m->e.width == 16 ? upper : upper << 16 | draw(m, 1 << 16));
}

// The maximum in each position and of each sign: far above the rest, with its negative elsewhere, alone, or
// just above the rest.
enum { PLACE_KINDS = 4, PLACE_ROUNDS = 3 };
static void places(struct maker *m, uint64_t number) {
    uint32_t place = (uint32_t)(number % m->length), sign = number / m->length % 2 ? m->sign : 0;
    uint32_t kind = (uint32_t)(number / m->length / 2 % PLACE_KINDS), largest = useful_largest(m);
    fill_below(m, kind == 2 ? 0 : lowered(largest, binades(m, 3)));
    if (kind == 3)
        fill_with(m, lowered(largest, binades(m, 1)) | (sign ^ m->sign));
    if (kind == 1)
        m->x[(place + 1 + draw(m, m->length - 1)) % m->length] = largest | (sign ^ m->sign);
    m->x[place] = largest | sign;
}

// Each kind of odd element goes into each position. Every other block is an ordinary one, which it must not
// spoil.
enum { ODD_ELEMENTS = 10, SURROUNDINGS = 6 };
static void hazards(struct maker *m, uint64_t number) {
    uint32_t infinity = m->most + 1, quiet = infinity | binades(m, 1) / 2, kind = (uint32_t)(number / 2);
    const uint32_t odd[ODD_ELEMENTS] = {0,       m->sign,  1,     binades(m, 1) - 1, binades(m, 1),
                                        m->most, infinity, quiet, infinity + 1,      m->sign - 1};
    uint32_t element = odd[kind % ODD_ELEMENTS], surroundings = kind / ODD_ELEMENTS % SURROUNDINGS;
    mixed(m, number);
    if (number % 2)
        return;
    element |= element ? any_sign(m) : 0;
    if (surroundings == 1 || surroundings == 2)
        fill_below(m, surroundings == 1 ? 0 : binades(m, 1) - 1);
    if (surroundings == 3 || surroundings == 4)
        fill_with(m, surroundings == 3 ? element : 0);
    if (surroundings == 5)
        m->x[draw(m, m->length)] = infinity | any_sign(m);
    m->x[kind / ODD_ELEMENTS / SURROUNDINGS % m->length] = element;
}

// A rule that takes a power of two changes at one of four places in each binade of binary32. One that rounds
// changes midway between two scales, and one that clamps does so at the least maximum.
enum { F32_BINADES = 277, IN_A_BINADE = 4 };
static uint32_t threshold_count(const struct block_format *b) {
    bool takes_powers = b->rules >> SCALE_RCEIL & 1;
    return 1 + (takes_powers ? F32_BINADES * IN_A_BINADE : (uint32_t)largest_code(b->scale) + 1);
}

static double threshold(struct scaling s, uint32_t i) {
    const struct block_format *b = s.block;
    if (!i--)
        return s.least_amax > 0 ? s.least_amax : b->least_amax * s.tensor_scale;
    if (b->rules >> SCALE_RCEIL & 1) {
        uint32_t last = landmark_count(b) - 1;
        double half_step = landmark(b, last) - landmark(b, last - 1), binade = two_to(ilogb(b->target));
        const double sizes[IN_A_BINADE] = {binade, b->target, b->target + half_step, 2 * binade - half_step};
        return ldexp(sizes[i % IN_A_BINADE] / binade, (int)(i / IN_A_BINADE) - 149);
    }
    double below = block_scale_value(b, i);
    double step = i < largest_code(b->scale) ? block_scale_value(b, i + 1) - below
                                             : below - block_scale_value(b, i - 1);
    return (below + step / 2) * b->target * s.tensor_scale;
}

// The prime stride makes the first blocks a fair sample.
static void thresholds(struct maker *m, uint64_t number) {
    uint32_t count = neighbour_count(m->e);
    double size =
        threshold(m->scaling, (uint32_t)(number / count * 40009 % threshold_count(m->scaling.block)));
    uint32_t largest = code_near(m, size, neighbours[number % count], m->most);
    block_under(m, largest | any_sign(m));
}

struct placed {
    uint32_t place, bits;
};

// Where the case's largest goes. It must come first among its equals where its sign counts.
static struct placed place_largest(const struct maker *m, uint32_t word, bool has_equal) {
    return (struct placed){has_equal && m->keeps_sign ? 0 : (word >> 24) & (m->length - 1),
                           m->largest ^ (word & (m->keeps_sign ? 0 : m->sign))};
}

static uint32_t largest_size(const struct maker *m) {
    return m->largest & ~m->sign;
}

// Every number up to the case's largest, in both signs: number k has the size k / 2, and the sign k % 2. Most
// of a walk is of this pattern, so it is written in place, eight at a time.
static void make_elements(struct maker m, uint16_t *restrict x) {
    typedef uint16_t Lanes __attribute__((vector_size(16)));
    const struct array_case *t = m.t;
    uint32_t count = 2 * largest_size(&m) + 2, length = m.length;
    uint32_t first = (uint32_t)((t->offset * (length - 1) + t->largest * 7) % count);
    uint64_t start = stream_of_block(t, t->largest);
    for (uint64_t number = t->offset, end = number + t->n / length; number < end; number++, x += length) {
        bool wraps = first + length + 2 > count;
        Lanes k = (Lanes){0, 1, 2, 3, 4, 5, 6, 7} + (uint16_t)first;
        k = k >> 1 | k << 15;
        for (size_t i = 0; i < length; i += 16, k += 8)
            memcpy(x + i, (Lanes[]){k, k + 4}, 2 * sizeof k);
        for (uint32_t i = 0; i < length && wraps; i++)
            x[i] = (uint16_t)((first + i) % count >> 1 | (first + i) << 15);
        struct placed largest =
            place_largest(&m, (uint32_t)((start + number) * 0x9e3779b97f4a7c15u >> 32), wraps);
        x[length - 1] = x[largest.place];
        x[largest.place] = (uint16_t)largest.bits;
        first = wraps ? (first + length - 1) % count : first + length - 1;
    }
}

double ties_divisor(const struct array_domain *d, const struct array_case *t) {
    struct scaling s = case_scaling(d, t);
    double largest = narrow_value(d->element, t->largest);
    return divisor_of(s, scale_by_rule(s, (enum scale_rule)t->variant, largest).want, largest);
}

// Every element's value and every tie under the scale of the rule `variant`, with their neighbours.
static void ties(struct maker *m, uint64_t number, double divisor) {
    uint32_t each = 2 * neighbour_count(m->e), count = each * landmark_count(m->scaling.block), middle = 0;
    uint32_t k = (uint32_t)(number * (m->length - 1) % count);
    for (uint32_t i = 0; i < m->length; i++, k = k + 1 < count ? k + 1 : 0) {
        if (!i || k % each == 0)
            middle = code_near(m, landmark(m->scaling.block, k / each) * divisor, 0, m->most);
        int64_t code = (int64_t)middle + neighbours[k % each / 2];
        m->x[i] = (uint32_t)CLAMP(code, 0, (int64_t)largest_size(m)) | (k % 2 ? m->sign : 0);
    }
    struct placed largest = place_largest(m, next_word(&m->stream), true);
    m->x[m->length - 1] = m->x[largest.place];
    m->x[largest.place] = largest.bits;
}

static struct maker maker_for(const struct array_domain *d, const struct array_case *t) {
    return (struct maker){t,
                          case_scaling(d, t),
                          d->element,
                          domain_block(d)->length,
                          (uint32_t)sign_bit(d->element),
                          (uint32_t)largest_code(d->element),
                          (uint32_t)t->largest,
                          domain_block(d)->target < 0};
}

uint64_t quantize_pattern_blocks(const struct array_domain *d, const struct array_case *t) {
    const struct block_format *b = domain_block(d);
    uint64_t others = b->length - 1, size = t->largest & ~sign_bit(d->element),
             near = neighbour_count(d->element);
    switch (t->pattern) {
    case PATTERN_maxima: return 1 << 16;
    case PATTERN_places: return (uint64_t)b->length * 2 * PLACE_KINDS * PLACE_ROUNDS;
    case PATTERN_hazards: return (uint64_t)b->length * 2 * ODD_ELEMENTS * SURROUNDINGS;
    case PATTERN_thresholds: return threshold_count(b) * near;
    case PATTERN_elements: return (2 * size + 1 + others) / others;
    case PATTERN_ties: return (2 * near * landmark_count(b) + others - 1) / others;
    default: return 1;
    }
}

static void store_block(const struct maker *m, void *x, uint64_t block) {
    uint16_t *narrow = (uint16_t *)x + block * m->length;
    if (m->e.width == 32)
        memcpy((uint32_t *)x + block * m->length, m->x, m->length * sizeof *m->x);
    for (uint32_t i = 0, length = m->e.width == 16 ? m->length : 0; i < length; i++)
        narrow[i] = (uint16_t)m->x[i];
}

void quantize_make_inputs(const struct array_domain *d, const struct array_case *t, void *const operands[],
                          void *const results[]) {
    (void)results;
    struct maker m = maker_for(d, t);
    if (t->pattern == PATTERN_elements) {
        make_elements(m, operands[0]);
        return;
    }
    double divisor = t->pattern == PATTERN_ties ? ties_divisor(d, t) : 0;
    uint64_t start = stream_of_block(t, t->largest);
    for (uint64_t i = 0, blocks = t->n / m.length; i < blocks; i++) {
        uint64_t number = t->offset + i;
        m.stream = stream_of_block(t, number + start);
        switch (t->pattern) {
        case PATTERN_maxima: maxima(&m, number); break;
        case PATTERN_places: places(&m, number); break;
        case PATTERN_hazards: hazards(&m, number); break;
        case PATTERN_thresholds: thresholds(&m, number); break;
        case PATTERN_ties: ties(&m, number, divisor); break;
        case PATTERN_given: given_values(t, m.x); break;
        default: mixed(&m, number);
        }
        store_block(&m, operands[0], i);
    }
}
