// Learns which files a process and its descendants open, by any means. Linux's seccomp stops each such call
// until the watcher has seen it; none is refused or changed.
#pragma once
#include <stdint.h>

// In the process to be watched, before it has threads.
void file_watch_submit(int pipe);

// In its parent. With a pipe of -1 nothing is watched, and nothing is taken to be missed.
struct file_watch *file_watch_new(int pipe);
void file_watch_free(struct file_watch *watch);

// When the descriptor is readable, a call is waiting to be attended to.
int file_watch_descriptor(const struct file_watch *watch);
void file_watch_answer(struct file_watch *watch);

// The digest of a linked library. The loader finds that again in every run, so its search is no reading.
uint64_t file_watch_take_library(struct file_watch *watch, const char *path);

// What was opened since the last call: record/readings.h.
const char *file_watch_readings(struct file_watch *watch);
