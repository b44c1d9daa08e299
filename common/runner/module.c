// A module leaves the CUDA runtime's symbols undefined. They resolve when it is loaded: against the
// simulator, or against NVIDIA's runtime, whichever the loading program was linked with.
#include "runner/module.h"

#include "base/files.h"
#include "course/elements.h"
#include "runner/module_cache.h"

#include <signal.h>
#include <sys/statvfs.h>

#define DEFAULT_TIMEOUT_SECONDS 300
#define MESSAGE_LIMIT ((size_t)64 << 10)
#define MESSAGE_FLOOD_LIMIT ((size_t)16 << 20)
#define LARGEST_DEPENDENCY_FILE ((size_t)1 << 20)
#define LARGEST_MODULE ((size_t)64 << 20)
#define ATTEMPTS 3
#define LAST_IMPLICIT_HEADER "device_launch_parameters.h"

// nvcc splits its options at commas, and hands paths to a shell inside double quotes.
#define CHARACTERS_NVCC_MISREADS ",'\"`$\\\n"

// Most of a compile goes on headers, which nvcc parses three times for every module. So the first
// try leaves out what a scan has no use for. Code that uses it must fail, not change meaning.
static const char shortcut_flags[] =
    "-D_GLIBCXX_BITS_SPECFUN_H " // Bessel functions and their kin
    "-D_BITS_FLOATN_H "          // the C library's functions of _Float32 and such
    "-D_STREAM_ITERATOR_H -D_STREAMBUF_ITERATOR_H "  // and with them <string>, from CCCL's headers
    "-DCCCL_DISABLE_FP16_SUPPORT -D__CUDA_FP16_H__ " // floats of 16 bits and fewer
    "-DCUB_NS_PREFIX " // makes CUB an #error, since without those floats it sums wrongly
    "-D__TEXTURE_INDIRECT_FUNCTIONS_H__ -D__SURFACE_INDIRECT_FUNCTIONS_H__ "
    "-Xcompiler -ftrack-macro-expansion=0";

// Saves a few percent of a compile, where the kernel has such pages to give.
#define HUGE_PAGES "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"

// Whether __CUDA_ARCH__ is defined only tells the device from the host.
#define ASKS_FOR_ARCHITECTURE                                                                      \
    "(?<!def |defined[( ])__CUDA_ARCH__|__CUDA_ARCH_[A-Z]|NV_(PROVIDES|IS_EXACTLY)_SM"
// Its headers ask too, but nvcc lists no system header among a module's inputs.
#define INCLUDES_CCCL "include\\s*[<\"](cub|cuda|nv|thrust)/"

const char *backend_name(backend_kind backend) {
    return backend == BACKEND_SIM ? "sim" : "gpu";
}

module_options module_options_for(const lesson_info *lesson, const char *from, const char *with,
                                  backend_kind backend, const char *arch) {
    module_options options = {.lesson = lesson,
                              .backend = backend,
                              .arch = arch ? arch : SIM_DEFAULT_ARCH,
                              .nvcc = variable_or("NVCC", "nvcc"),
                              .cache_dir = DEFAULT_CACHE_DIR,
                              .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    list_add_format(&options.include_dirs, "%s/%s", from, lesson->folder);
    for (size_t i = 0; i < lessons_before(lesson); i++)
        list_add_format(&options.include_dirs, "%s/%s", with ? with : from, syllabus[i].folder);
    list_add(&options.include_dirs, "common");
    return options;
}

void module_options_free(module_options *options) {
    list_free(&options->include_dirs);
    list_free(&options->flags);
}

void module_free(built_module *module) {
    free(module->dir);
    free(module->path);
    free(module->messages);
    *module = (built_module){0};
}

static bool may_match(const char *path, const char *pattern) {
    g_autofree char *text = file_read(path, LARGEST_MODULE, NULL);
    return !text || g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

// The source comes first, then the headers that nvcc adds to every file, then the rest.
bool module_is_portable(const built_module *module) {
    const char *signs = ASKS_FOR_ARCHITECTURE "|" INCLUDES_CCCL;
    AUTO_LIST string_list inputs = module_cache_inputs(module->dir);
    for (size_t i = inputs.count; i-- > 1 && !may_match(inputs.items[i], signs);)
        if (text_equal(path_base_name(inputs.items[i - 1]), LAST_IMPLICIT_HEADER))
            return !may_match(inputs.items[0], signs);
    return false;
}

// ---- The command ----

static char *module_source(const module_options *options, const char *name) {
    if (g_str_has_suffix(name, ".cu"))
        return g_strdup(name);
    if (text_equal(name, "scan"))
        return g_strdup_printf("%s/scan.cu", options->include_dirs.items[0]);
    return g_strdup_printf("common/course/%s/%s.cu", options->lesson->folder, name);
}

static void add_tiny_shapes(string_list *command, const lesson_info *lesson) {
    for (size_t place = 0; place <= lessons_before(lesson); place++) {
        const lesson_info *each = place < lessons_before(lesson) ? &syllabus[place] : lesson;
        AUTO_LIST string_list macros = text_split(each->tiny_shapes ? each->tiny_shapes : "", " ");
        for (size_t i = 0; i < macros.count; i++)
            list_add_format(command, "-D%s", macros.items[i]);
    }
}

static bool chooses_by_arch(const char *folder) {
    AUTO_LIST string_list names = dir_names(folder);
    for (size_t i = 0; i < names.count; i++) {
        g_autofree char *path = g_strdup_printf("%s/%s", folder, names.items[i]);
        const bool is_code = g_regex_match_simple("\\.(cuh?|h|hpp|inc)$", path, G_REGEX_RAW, 0);
        if (is_code && may_match(path, ASKS_FOR_ARCHITECTURE))
            return true;
    }
    return false;
}

// Code with no path of its own for a newer GPU keeps its usual target, and so costs no compile.
static const char *arch_of(const module_options *options, const char *variant) {
    if (variant_is_newer(variant) && text_equal(options->arch, SIM_DEFAULT_ARCH))
        for (size_t i = 0; i < options->include_dirs.count; i++)
            if (!text_equal(options->include_dirs.items[i], "common") &&
                chooses_by_arch(options->include_dirs.items[i]))
                return NEWER_ARCH;
    return options->arch;
}

// All but the output paths, which differ from run to run.
static string_list compile_command(const module_options *options, const char *source,
                                   const char *variant) {
    string_list command = {0};
    list_add(&command, options->nvcc);
    g_autofree char *host_flags = g_strdelimit(g_strdup("-fPIC " SIM_HOST_FLAGS), " ", ',');
    list_add_all(&command, &LIST_OF("-shared", "-Xcompiler", host_flags));
    // The simulator gets readable PTX, and a GPU machine code, which even an old driver can load.
    list_add_words(&command,
                   options->backend == BACKEND_SIM ? SIM_NVCC_FLAGS : "-lineinfo -cudart none");
    const char *arch = arch_of(options, variant);
    list_add_format(&command, "-gencode=arch=compute_%s,code=%s",
                    arch + strcspn(arch, "0123456789"), arch);
    list_add_format(&command, "-D%s", element_of_variant(variant)->macro);
    if (variant_is_tiny(variant))
        add_tiny_shapes(&command, options->lesson);
    for (size_t i = 0; i < options->include_dirs.count; i++)
        list_add_format(&command, "-I%s", options->include_dirs.items[i]);
    list_add_all(&command, &options->flags);
    list_add_format(&command, "%s%s", source[0] == '-' ? "./" : "", source);
    return command;
}

static const char *misread_path(const module_options *options) {
    for (size_t i = 0; i < options->include_dirs.count; i++)
        if (strpbrk(options->include_dirs.items[i], CHARACTERS_NVCC_MISREADS))
            return options->include_dirs.items[i];
    return strpbrk(options->cache_dir, CHARACTERS_NVCC_MISREADS) ? options->cache_dir : NULL;
}

// ---- Compiling ----

typedef struct {
    const module_options *options;
    const atomic_bool *cancel;
    string_list command;
    char *file_name; // <name>.<variant>.so
    char *slot;
} build_plan;

static built_module failure(module_status status, char *message) {
    return (built_module){.status = status, .messages = message};
}

static built_module cache_failure(const build_plan *plan) {
    return failure(MODULE_KIT_FAULT, g_strdup_printf("Can't write in %s: %s.\n",
                                                     plan->options->cache_dir, strerror(errno)));
}

static built_module module_in(const build_plan *plan, const char *entry) {
    g_autofree char *messages_path = g_strdup_printf("%s/messages", entry);
    g_autofree char *messages = file_read(messages_path, SIZE_MAX, NULL);
    char *dir = messages ? realpath(entry, NULL) : NULL;
    if (!dir)
        return cache_failure(plan);
    return (built_module){MODULE_BUILT, dir, g_strdup_printf("%s/%s", dir, plan->file_name),
                          g_steal_pointer(&messages)};
}

static process_result run_compiler(const build_plan *plan, const char *scratch, const char *work,
                                   const char *more_flags) {
    g_autofree char *rule = g_strdup_printf("%s/inputs.d", work);
    g_autofree char *compiled = g_strdup_printf("%s/%s", work, plan->file_name);
    g_autofree char *temporary = g_strdup_printf("TMPDIR=%s", work);
    AUTO_LIST string_list command = {0};
    list_add_all(&command, &plan->command);
    list_add_words(&command, more_flags);
    list_add_all(&command, &LIST_OF("-MMD", "-MT", "module", "-MF", rule, "-o", compiled));
    const process_spec spec = {.arguments = command,
                               .environment = LIST_OF(temporary, "LC_ALL=C", HUGE_PAGES),
                               .scratch = scratch,
                               .timeout_seconds = plan->options->timeout_seconds,
                               .output_limit = MESSAGE_LIMIT,
                               .flood_limit = MESSAGE_FLOOD_LIMIT,
                               .cancel = plan->cancel};
    return process_run_with(plan->options->runner, &spec);
}

// Most failures are an error with its place in the code, and need no trial of the tools. One in a
// system's header is how a C library that is too new for nvcc shows.
static bool sounds_like_the_tools(const char *output) {
    const GRegexCompileFlags by_line = G_REGEX_MULTILINE | G_REGEX_RAW;
    return !g_regex_match_simple("^[^/ ].*(\\(\\d+\\)|:\\d+): (fatal )?error", output, by_line,
                                 0) ||
           g_regex_match_simple("^/.*/include/.*: error|No space left|quota exceeded", output,
                                by_line, 0);
}

// Whether an empty file compiles, with none of the student's folders, and leaves room for more.
static bool tools_are_sound(const build_plan *plan, const char *scratch, const char *work) {
    g_autofree char *source = g_strdup_printf("%s/empty.cu", work);
    struct statvfs disk;
    if (!file_write_text(source, "") || statvfs(work, &disk) != 0 ||
        disk.f_bavail * disk.f_frsize < LARGEST_MODULE)
        return false;
    AUTO_LIST string_list command = {0};
    for (size_t i = 0; i + 1 < plan->command.count; i++)
        if (!g_str_has_prefix(plan->command.items[i], "-I"))
            list_add(&command, plan->command.items[i]);
    list_add(&command, source);
    build_plan trial = *plan;
    trial.command = command;
    const process_result result = run_compiler(&trial, scratch, work, "");
    free(result.output);
    return process_succeeded(&result);
}

// The words of nvcc's stages and of GCC, and of a stage that the kernel has killed for its memory.
// Quoted source is indented, and a line about the source starts with its place.
static bool sounds_like_no_memory(const char *output) {
    return g_regex_match_simple(
        "^(?! |.*(\\(\\d+\\)|:\\d+): (fatal )?(error|warning)).*(out of memory|memory exhausted|"
        "memory allocation fail|cannot allocate memory|std::bad_alloc|failed to map segment|"
        "died due to signal 9|killed signal terminated|^killed$)",
        output, G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
}

// Code can make the compiler say anything, as by an #error, so its words alone convict no tool.
static built_module compiler_failure(const build_plan *plan, const char *scratch, const char *work,
                                     const process_result *result) {
    if (result->end == PROCESS_CANCELLED)
        return failure(MODULE_CANCELLED, g_strdup(""));
    const bool spoke = result->end == PROCESS_EXITED && *result->output;
    const bool no_memory = spoke ? sounds_like_no_memory(result->output)
                                 : result->end == PROCESS_SIGNALLED && result->code == SIGKILL;
    const bool suspect = no_memory || result->end == PROCESS_SIGNALLED ||
                         (spoke && sounds_like_the_tools(result->output));
    const bool is_ours =
        result->end == PROCESS_NOT_STARTED || (suspect && !tools_are_sound(plan, scratch, work));
    g_autofree char *end = process_describe_end(result);
    char *messages = g_strdup(no_memory ? MODULE_NO_MEMORY : "");
    if (spoke)
        text_append(&messages, "%s", result->output);
    else
        text_append(&messages, "The compiler (%s) %s.\n", plan->options->nvcc, end);
    return failure(is_ours ? MODULE_KIT_FAULT : MODULE_REJECTED, messages);
}

// Returns the new cache entry, or NULL with errno.
static char *store(const build_plan *plan, const char *work, const char *messages) {
    g_autofree char *rule_path = g_strdup_printf("%s/inputs.d", work);
    g_autofree char *started = g_strdup_printf("%s/started", work);
    g_autofree char *compiled = g_strdup_printf("%s/%s", work, plan->file_name);
    g_autofree char *folder = g_strdup_printf("%s/entry", work);
    g_autofree char *module_path = g_strdup_printf("%s/%s", folder, plan->file_name);
    g_autofree char *messages_path = g_strdup_printf("%s/messages", folder);

    size_t size = 0;
    g_autofree char *rule = file_read(rule_path, LARGEST_DEPENDENCY_FILE, NULL);
    g_autofree char *module = rule ? file_read(compiled, LARGEST_MODULE, &size) : NULL;
    if (!module || !file_write(module_path, module, size) ||
        !file_write_text(messages_path, messages))
        return NULL;
    AUTO_LIST string_list inputs = dependency_file_parse(rule);
    return module_cache_store(plan->slot, folder, &inputs, started);
}

// Whether the first error is in the kit's own calls of the starter's functions, which sound code
// may have replaced. Those calls need nothing that the shortcut leaves out.
static bool lacks_a_part(const char *output) {
    return g_regex_match_simple("\\A((?!.*error).*\n)*+common/course/.*/" PARTS_MODULE
                                "\\.cu\\(\\d+\\): error",
                                output, G_REGEX_RAW, 0);
}

// Sets `*stale` if a file was saved meanwhile, since the module may then hold either version.
static built_module compile_in(const build_plan *plan, const char *scratch, bool *stale) {
    // The same folder as `scratch`, but free of whatever characters lie above the checkout.
    g_autofree char *work =
        g_strdup_printf("%s/scratch/%s", plan->options->cache_dir, path_base_name(scratch));
    g_autofree char *started = g_strdup_printf("%s/started", work);
    if (!file_write_text(started, ""))
        return cache_failure(plan);

    // Code may lean on a header that the shortcut leaves out, so only plain nvcc can reject it.
    process_result result = run_compiler(plan, scratch, work, shortcut_flags);
    if (result.end == PROCESS_EXITED && result.code != 0 && !lacks_a_part(result.output)) {
        free(result.output);
        result = run_compiler(plan, scratch, work, "");
    }
    g_autofree char *output = result.output;
    if (!process_succeeded(&result))
        return compiler_failure(plan, scratch, work, &result);

    g_autofree char *entry = store(plan, work, output);
    if (entry)
        return module_in(plan, entry);
    *stale = errno == EAGAIN;
    if (*stale)
        return failure(MODULE_KIT_FAULT, g_strdup("The files kept changing during the build.\n"));
    if (errno == EFBIG)
        return failure(MODULE_REJECTED,
                       g_strdup_printf("The compiled code is over the limit of %zu MiB.\n",
                                       LARGEST_MODULE >> 20));
    return cache_failure(plan);
}

static built_module find_or_compile(const build_plan *plan) {
    g_autofree char *entry = module_cache_find(plan->slot);
    if (entry)
        return module_in(plan, entry);

    built_module module = {0};
    bool stale = true;
    for (int attempt = 0; attempt < ATTEMPTS && stale; attempt++) {
        module_free(&module);
        g_autofree char *scratch = module_make_scratch(plan->options);
        if (!scratch)
            return cache_failure(plan);
        stale = false;
        module = compile_in(plan, scratch, &stale);
        dir_remove(scratch);
    }
    return module;
}

char *module_make_scratch(const module_options *options) {
    g_autofree char *parent = g_strdup_printf("%s/scratch", options->cache_dir);
    return dir_make_scratch(parent);
}

built_module module_build(const module_options *options, const char *name, const char *variant,
                          const atomic_bool *cancel) {
    if (misread_path(options))
        return failure(
            MODULE_KIT_FAULT,
            g_strdup_printf("nvcc can't take a path that holds a comma, a quote, `, $ or "
                            "\\. Rename or link to %s.\n",
                            misread_path(options)));
    if (!element_of_variant(variant))
        return failure(MODULE_KIT_FAULT, g_strdup_printf("There is no variant %s.\n", variant));
    g_autofree char *source = module_source(options, name);
    if (!file_exists(source))
        return failure(text_equal(name, "scan") ? MODULE_REJECTED : MODULE_KIT_FAULT,
                       g_strdup_printf("The file %s is missing.\n", source));

    const char *base_name = path_base_name(name);
    AUTO_LIST string_list command = compile_command(options, source, variant);
    g_autofree char *file_name = g_strdup_printf("%.*s.%.*s.so", (int)strcspn(base_name, "."),
                                                 base_name, variant_stem_length(variant), variant);
    g_autofree char *slot = module_cache_slot(options, &command, shortcut_flags);
    return find_or_compile(&(build_plan){options, cancel, command, file_name, slot});
}
