/* libconform: checks a function of yours on every input. It never exits and never prints. */
#ifndef CONFORM_H
#define CONFORM_H
#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#endif

/* An array's sizes. The last index runs fastest. */
struct conform_shape {
    size_t rank, sizes[4];
};

/* One call's work. Elements are packed, each in its format's own width, and a compare's answer is a byte,
   or two on a GPU. `n` may be any length from 1, and the arrays are aligned only as their elements are.
   Later versions may add members at the end. */
struct conform_batch {
    const void *a, *b, *c; /* the operands, as many as the operation has; a reduction's row is `a` */
    void *out, *indices;   /* fill them, or point them at memory of yours that lasts until the next call */
    size_t n, k;           /* elements in each operand; how many topk wants */
    uint64_t key, offset;  /* fill_random's */
    float low, high, scale;

    /* Row, block and matrix operations get a whole case in one call. */
    const void *d, *e;                  /* a fourth and a fifth operand */
    void *scales;                       /* quantize's second result; treat it like `out` */
    size_t m;                           /* rows */
    const struct conform_shape *shapes; /* of the operands, and then of the results */
    const char *const *scalar_names;    /* ends with NULL; see conform_scalar */
    const double *scalar_values;
};

/* A parameter of the call, such as "eps" or "heads". NaN if the operation has none of that name. */
double conform_scalar(const struct conform_batch *batch, const char *name);

/* Always called on the thread that called conform_check. Anything but 0 ends the check with CONFORM_ERROR. */
typedef int conform_function(void *context, struct conform_batch *batch);

/* The same numbers as the program's exit statuses. */
enum conform_status { CONFORM_PASS, CONFORM_FAIL, CONFORM_BAD_INPUT, CONFORM_ERROR };

typedef struct conform_record conform_record;

/* `options` is NULL, or text such as "from f32; round rz; ulp 1; quick". For a formula, `op` is "formula",
   and the options have its text: "formula k * exp(a); params k=2". Never returns NULL. */
conform_record *conform_check(const char *op, const char *format, const char *options, const char *name,
                              conform_function *function, void *context);

/* The same, with a second function as the reference: a result fails where the two differ. `op` may be
   "any_unary", "any_binary" or "any_ternary"; with any other, the record also says which side is right. */
conform_record *conform_compare(const char *op, const char *format, const char *options, const char *name,
                                conform_function *function, void *context, conform_function *second,
                                void *second_context);

/* Says what conform_check would hand a function and want back, without running anything. Returns 0, with JSON
   in `text`, which has room for `size` bytes; or else a status, with the reason there. The keys are "op",
   "family", "device", "operands", "results" and "scalars", the other members of a batch that the function
   needs. An array has a "name", a "member" of the batch, a "format", NumPy's "dtype" and a "length": "n",
   "k", "1", or "shape" where the batch's `shapes` give it. Then come "parameters", each with a "name" for
   conform_scalar, a "type" and a "keyword", and "reads_out", which says that `out` holds an input. */
int conform_signature(const char *op, const char *format, const char *options, char *text, size_t size);

enum conform_status conform_status_of(const conform_record *record);

/* "inputs", "exact", "within_ulp", "failing", "undecided" (which are among those within-ulp), or a cause's
   name for its failing results. 0 for any other. */
uint64_t conform_count(const conform_record *record, const char *what);

/* "summary", or one of the files of --out by name, such as "run.json". The text lasts as long as the record.
   NULL for any other name, and for the files of a check that could not start; its summary says why. */
const char *conform_text(conform_record *record, const char *what);

/* Writes all the files of --out from a run.json file, with --out's care for what the folder holds. Returns 0,
   or else a status, and the reason in `problem`, which has room for `size` bytes. */
int conform_write_run(const char *run_json, const char *folder, char *problem, size_t size);

void conform_free(conform_record *record);

#ifdef __cplusplus
}
#endif
#endif
