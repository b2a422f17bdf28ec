// Compiles a plan's subjects and loads them one unit at a time.
#pragma once
#include "schedule/plan.h"
#include "sweep/sources/factory.h"

// Neighbours with the same headers share a unit, unless `singly`.
struct builder *builder_new(const struct plan *plan, struct source_factory *factory, int jobs, bool singly);
void builder_free(struct builder *builder);

// Compiles every unit and screen now, in parallel. `compiled` counts them off.
void builder_compile_all(struct builder *builder, atomic_uint_fast64_t *compiled);

// Fails if the flags or headers that the user gave do not compile even with no subject, or if the
// toolchain has turned out to lack a part.
bool builder_check_settings(struct builder *builder, GError **error);

// Compiles a subject's unit if that is still to do, and gives its digest. None of its code is run.
bool builder_compile(struct builder *builder, size_t index, uint64_t *digest, GError **error);

// Sets the module and entry points of a subject's code, once it is compiled.
bool builder_load(struct builder *builder, size_t index, struct loaded *code, GError **error);
