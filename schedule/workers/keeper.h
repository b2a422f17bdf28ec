// Sees to it that nothing a worker started or wrote outlives it, however it or conform ends.
#pragma once
#include <signal.h>

// Forks, and returns only in the new process, with TMPDIR naming a folder of its own. The caller stays behind
// until that process ends, or SIGTERM comes, or `parent` dies. Then it ends every descendant, removes the
// folder, and ends as the new process did. Every signal must be blocked.
void keeper_fork(pid_t parent);

// For a subreaper, which inherits the orphans of its descendants.
void end_descendants(void);
