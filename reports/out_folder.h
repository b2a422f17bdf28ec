// The folder of --out. Holding one keeps other runs out, and nothing in it is replaced that conform cannot
// make again.
#pragma once
#include "record/record.h"

struct out_folder;

// Creates and locks the folder, and proves it writable, so that a long run is not lost at its end. It is
// refused if it has a file of someone else's under a name that a run writes. A checkpoint there is this run's
// only if it is `resuming`.
struct out_folder *out_folder_open(const char *path, bool resuming, GError **error);
void out_folder_close(struct out_folder *folder);
typedef struct out_folder OutFolder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutFolder, out_folder_close)

// Whether writing a run to `path` would replace the record at `place`, which is a record's file or a run's
// folder.
bool out_folder_holds(const char *path, const char *place);

// Gives another run's checkpoint a name that no run writes to. `aside` gets that path, or NULL if there was
// none. The two functions below do this first.
bool checkpoint_set_aside(struct out_folder *folder, char **aside, GError **error);

// An unfinished run keeps its record apart, so that it harms no finished one. files_write removes it.
bool checkpoint_write(struct out_folder *folder, const struct record *record, GError **error);

// Each file appears whole or not at all. The reports are all but run.json.
bool files_write(struct out_folder *folder, const struct record *record, GError **error);
bool files_write_reports(struct out_folder *folder, const struct record *record, GError **error);
