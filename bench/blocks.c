// conform's own share of the whole walk from bf16 to MXFP4: the processor time of a check on one core, less
// that of the subject. It is the best of several runs.
#include "kernels/suites/shared/blocks.h"
#include "include/conform.h"
#include <stdio.h>
#include <time.h>

struct spent {
    double seconds, elements;
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int quantize(void *context, struct conform_batch *batch) {
    struct spent *subject = context;
    subject->seconds -= now();
    quantize_mx(batch->a, batch->n, batch->out, batch->scales, ELEMENT_e2m1);
    subject->seconds += now();
    subject->elements += (double)batch->n;
    return 0;
}

int main(void) {
    struct spent subject;
    double least = INFINITY;
    for (int run = 0; run < 7; run++) {
        subject = (struct spent){0};
        double began = now();
        conform_record *record =
            conform_check("quantize", "mxfp4", "from bf16; jobs 1", NULL, quantize, &subject);
        least = fmin(least, now() - began - subject.seconds);
        if (conform_status_of(record) != CONFORM_PASS)
            return puts(conform_text(record, "summary")), 1;
        conform_free(record);
    }
    printf("conform's own share: %.2f ns for each of %.0f elements\n", 1e9 * least / subject.elements,
           subject.elements);
    return 0;
}
