/* How the Python package runs the program's commands in its own process, and lends them an interpreter for
   subjects in Python. It ships in the wheel alone, and may change with any release. */
#ifndef CONFORM_HOST_H
#define CONFORM_HOST_H
#include "conform.h"

enum conform_host_status { CONFORM_HOST_DONE, CONFORM_HOST_LACKS, CONFORM_HOST_FAILED };

/* Each function returns one of those statuses, and leaves its answer or its reason in `text`. */
struct conform_host {
    /* Takes JSON with "framework" and "device", and answers with the framework's name and version. */
    int (*open)(const char *request);
    /* Takes a subject as JSON. The answer's first line identifies its code, and each other names a way to
     * call it. */
    int (*load)(const char *subject);
    /* Calls the subject that was loaded last. The context is the number of a way, or 0 for the plain call. */
    conform_function *call;

    /* If this is set, nothing is printed and no subject in Python leaves the process. It hears "error", or
       "subjects" from list, or "summary" and "run.json" from a run. */
    void (*hear)(const char *what, const char *text);
    int only; /* if not 0, the run has one subject: the one at this place in the list, counting from 1 */

    char text[4096];
};

/* The program's main(). `host` may be NULL. */
int conform_main(int argc, char **argv, struct conform_host *host);

#endif
