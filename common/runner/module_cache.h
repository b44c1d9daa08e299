// The store behind module.h. Each compiler command has a slot:
//
//     <cache>/modules/<hash of the command>/inputs           the files that nvcc last read
//     <cache>/modules/<hash of the command>/<hash of those>/ the module, and nvcc's messages
#pragma once

#include "runner/module.h"

char *module_cache_slot(const module_options *options, const string_list *command,
                        const char *more_flags);

// The entry for the slot's inputs as they are now, or NULL.
char *module_cache_find(const char *slot);

// The files that the entry's slot last read.
string_list module_cache_inputs(const char *entry);

// Moves `folder` into the slot, and returns the entry. Gives NULL with errno if it can't: EAGAIN
// means that an input has changed since the file `started` was written.
char *module_cache_store(const char *slot, const char *folder, const string_list *inputs,
                         const char *started);

// The prerequisites in nvcc's dependency file, which holds one rule with one path on each line.
string_list dependency_file_parse(const char *text);
