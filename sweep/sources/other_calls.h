// A sweep calls the caller's function on whole tiles, where a loop's tail never runs. So a sample of the
// inputs first meets short, odd, misaligned and very long calls. The sweep then judges the worst result that
// each input has had, and still counts each once.
#pragma once
#include "checks/check.h"
#include "devices/device.h"
#include "sweep/sources/callback.h"

// Bytes of poison on each side of an output.
enum { OUTPUT_GUARD = 1024 };

struct other_calls *other_calls_new(const struct callback *callback, const struct check *check,
                                    struct space space, struct device *device, enum depth depth);

// For a comparison: the worst result is then one that differs from this function's.
void other_calls_hold_against(struct other_calls *calls, const struct callback *second);

// For a quick check of a function that is compiled anew for each length.
void other_calls_take_few_lengths(struct other_calls *calls);

// Makes the calls, unless that has been done. It comes before any call of the sweep's.
bool other_calls_make(struct other_calls *calls, GError **error);
void other_calls_free(struct other_calls *calls);

// `*results` are those of `count` inputs from `first`, in their own width, on the device. Where another call
// did worse, they are copied to `room` with that result.
bool other_calls_amend(struct other_calls *calls, uint64_t first, uint64_t count, void **results, void *room,
                       GError **error);

// For a call that wrote outside its output: its last input gets a wrong result.
void other_calls_blame(struct other_calls *calls, uint64_t index, uint64_t length);

// Says in which call a failing result was seen, if the sweep's own did not show it. The caller frees it.
char *other_calls_note(const struct other_calls *calls);

bool is_poison(const void *memory, size_t bytes);
