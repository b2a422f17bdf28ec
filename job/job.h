// What every door does around a run: it reads the waivers and the baseline, holds the folder, resumes and
// saves, and draws the verdict. It prints nothing.
#pragma once
#include "record/diff.h"
#include "record/waivers.h"
#include "reports/out_folder.h"

// Also the program's exit statuses, and the library's.
enum job_status { JOB_PASSED, JOB_FAILED, JOB_BAD_INPUT, JOB_BROKEN };

// Any of these may be NULL.
struct job_options {
    const char *out, *baseline, *waivers;
    bool resume;
    char *const *command;          // for the record
    char *const *shards;           // the places of the records that it merges
    void (*say)(const char *line); // hears what its user should know at once
};

struct job {
    struct job_options options;
    struct waivers *waivers;
    struct record baseline;
    struct out_folder *out;
    struct diff diff; // once it is concluded, if it has a baseline
    bool save_failed;
};

// Reads and proves what it can now, so that a long run is not lost at its end. `names` holds every subject
// that a waiver could mean, whether or not this run takes it.
bool job_open(struct job *job, struct job_options options, const GPtrArray *names, GError **error);
void job_clear(struct job *job);
typedef struct job Job;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

// These two fit an observer. The first gives a new record what the run that it resumes has done. A run that
// cannot be saved is still worth finishing, so the second only says so.
bool job_start(void *job, struct record *record, GError **error);
void job_save(void *job, struct record *record);

// Applies the waivers and the baseline, and writes the files. If that fails, the error is set beside the
// verdict.
enum job_status job_conclude(struct job *job, struct record *record, GError **error);
