// The C program in the manual of release 0.1.0.
#include "mine.h"
#include <conform.h>
#include <stdio.h>

static int narrow(void *context, struct conform_batch *batch) {
    (void)context;
    my_narrow_all(batch->a, batch->out, batch->n);
    return 0;
}

int main(void) {
    conform_record *record = conform_check("convert", "bf16", "from f32", "my_narrow_all", narrow, NULL);
    int status = conform_status_of(record);
    fputs(conform_text(record, "summary"), stdout);
    conform_free(record);
    return status;
}
