// A convolution is a plane for each group of each image: its rows are the filters, and its columns are the
// patches of input that each output pixel sees.
#include "enumerators/matrix/conv2d.h"
#include "checks/matrix/plane.h"

enum {
    FLIPPED = TAIL_FAULTS,
    IGNORES_DILATION,
    REPEATS_EDGE,
    WRAPS_ROWS,
    FIRST_GROUP,
    IGNORES_BIAS,
    SWAPPED_TAPS
};

static bool has_bias(const struct check *check) {
    return check->array.matrix.bias;
}

static const struct array_fault faults[] = {
    DROPPED("input channels"),
    [FLIPPED] = {"flipped", "flipped filters: a true convolution, and not a correlation"},
    {"ignores_dilation", "the dilation left out"},
    {"repeats_edge", "padding that repeats the edge, and is not zero"},
    {"wraps_rows", "padding that reads the neighbouring row"},
    {"first_group", "the first group's channels used for every group"},
    {"ignores_bias", "the bias left out", .applies = has_bias},
    {"swapped_taps", "filters that are read column by column"},
    {0},
};

struct reader {
    const struct matrix_judge *judge;
    struct convolution c;
    uint64_t image, group;
    void *patch; // room for one, as codes
};

static void read_filter(const void *context, uint64_t line, double *values) {
    const struct reader *r = context;
    const struct answered_case *answered = r->judge->answered;
    uint64_t taps = convolution_taps(&r->c), length = r->c.channels * taps,
             taken = steps_taken(r->judge, r->c.channels) * taps;
    decode_apart(r->judge->loops, answered->domain->signature.operands[1].encoding,
                 answered->arrays.operands[1], (r->group * r->c.filters + line) * length, 1, taken, values);
    memset(values + taken, 0, (length - taken) * sizeof *values);
}

// It is outside the input where the tap meets padding.
static int64_t place_on(const struct reader *r, const struct axis *a, uint64_t out, uint64_t tap) {
    uint64_t offset = (imitates(r->judge, FLIPPED) ? a->kernel - 1 - tap : tap) *
                      (imitates(r->judge, IGNORES_DILATION) ? 1 : a->dilation);
    int64_t place = (int64_t)(out * a->stride + offset) - (int64_t)a->padding;
    return imitates(r->judge, REPEATS_EDGE) ? CLAMP(place, 0, (int64_t)a->in - 1) : place;
}

// In a channel of the input, or -1 for padding.
static int64_t pixel_under(const struct reader *r, uint64_t out, uint64_t tap) {
    const struct axis *down = &r->c.down, *across = &r->c.across;
    bool swapped = imitates(r->judge, SWAPPED_TAPS);
    int64_t row = place_on(r, down, out / across->out, swapped ? tap % down->kernel : tap / across->kernel);
    int64_t column =
        place_on(r, across, out % across->out, swapped ? tap / down->kernel : tap % across->kernel);
    int64_t pixel = row * (int64_t)across->in + column;
    if (imitates(r->judge, WRAPS_ROWS))
        return row >= 0 && row < (int64_t)down->in && pixel < (int64_t)(down->in * across->in) ? pixel : -1;
    return row >= 0 && row < (int64_t)down->in && column >= 0 && column < (int64_t)across->in ? pixel : -1;
}

// The code 0 is zero in every format.
static void read_patch(const void *context, uint64_t line, double *values) {
    const struct reader *r = context;
    const struct answered_case *answered = r->judge->answered;
    struct encoding e = answered->domain->signature.operands[0].encoding;
    uint32_t bytes = element_bytes(e);
    uint64_t taps = convolution_taps(&r->c), pixels = r->c.down.in * r->c.across.in,
             taken = steps_taken(r->judge, r->c.channels);
    uint64_t first =
        (r->image * r->c.groups + (imitates(r->judge, FIRST_GROUP) ? 0 : r->group)) * r->c.channels * pixels;
    memset(r->patch, 0, r->c.channels * taps * bytes);
    for (uint64_t tap = 0; tap < taps; tap++) {
        int64_t pixel = pixel_under(r, line, tap);
        for (uint64_t channel = 0; channel < taken && pixel >= 0; channel++)
            store_bits(
                r->patch, bytes, channel * taps + tap,
                load_bits(answered->arrays.operands[0], bytes, first + channel * pixels + (uint64_t)pixel));
    }
    r->judge->loops->decode(e, r->patch, r->c.channels * taps, values);
}

static bool walk(struct matrix_judge *judge, GError **error) {
    const struct argument *operands = judge->answered->domain->signature.operands;
    struct convolution c = convolution_of(judge->answered->array_case);
    uint64_t length = c.channels * convolution_taps(&c);
    g_autofree void *patch = g_malloc(length * element_bytes(operands[0].encoding));
    struct reader r = {judge, c, .patch = patch};
    g_auto(Plane) plane =
        plane_new(judge, (struct lines_of){c.filters, operands[1].encoding, read_filter, &r},
                  (struct lines_of){judge->width, operands[0].encoding, read_patch, &r}, length);
    struct addend *bias = &plane.addends[0];
    bias->codes = imitates(judge, IGNORES_BIAS) ? NULL : judge->answered->arrays.operands[2];
    bias->encoding = operands[2].encoding;
    bias->row_step = 1;
    bias->factor = 1;
    for (r.image = 0; r.image < c.batch; r.image++)
        for (r.group = 0; r.group < c.groups; r.group++) {
            bias->start = r.group * c.filters;
            if (!plane_judge(&plane, (r.image * c.groups + r.group) * c.filters, error))
                return false;
        }
    return true;
}

static bool judge_case(const struct answered_case *answered, struct array_tally *tally, GError **error) {
    return matrix_judge_case(walk, answered, tally, error);
}

static void explain(FILE *out, const struct answered_case *answered, uint64_t place) {
    matrix_explain(walk, out, answered, place);
}

static void sign(const struct check *check, struct signature *s) {
    add_bias_operand(check, s, EXTENT_OWN);
    s->arguments = arguments_of_operands(
        s, "batch, k, m, n, filters, kernel_h, kernel_w, stride_h, stride_w, padding_h, "
           "padding_w, dilation_h, dilation_w, groups");
}

static bool validate(const struct check *check, GError **error) {
    return matrix_validate(check, NULL, CONV2D_SIZES, error);
}

const struct family conv2d_family = {.name = "conv2d",
                                     MATRIX_FAMILY,
                                     .validate = validate,
                                     .cases = &conv2d_cases,
                                     .judge = judge_case,
                                     .sign = sign,
                                     .explain = explain,
                                     .faults = faults};
