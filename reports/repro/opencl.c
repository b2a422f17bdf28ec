// The reproducer of a subject on an OpenCL device.
#include "devices/opencl/includes.h"
#include "kernels/embedded.h"
#include "kernels/opencl/vectors.h"
#include "reports/repro/repro.h"

static bool has_includes(const struct repro *r) {
    return g_regex_match_simple("#\\s*include", r->row->preamble, G_REGEX_RAW, 0);
}

// The driver reads the user's headers itself here, so that mending one mends the reproducer.
char *opencl_command(const struct repro *r) {
    g_autofree char *headers = g_strjoinv(" ", (char **)opencl_empty_headers);
    GString *command = g_string_new(NULL);
    if (has_includes(r))
        g_string_printf(command, "mkdir -p empty && (cd empty && touch %s) && ", headers);
    g_string_append_printf(command, "cc %1$s -lOpenCL -o %2$s && ./%2$s", r->source_name, r->stem);
    return g_string_free(command, false);
}

// Two question marks may start a trigraph.
static void append_literal(GString *text, const char *line, const char *ending) {
    g_autofree char *escaped = g_strescape(line, NULL);
    g_autoptr(GString) safe = g_string_new(escaped);
    g_string_replace(safe, "??", "?\\?", 0);
    g_string_append_printf(text, "\"%s%s\"", safe->str, ending);
}

static void append_source(GString *text, const struct repro *r, const char *kernel) {
    g_autoptr(GString) own = g_string_new(NULL);
    append_preamble(own, r);
    g_string_append(own, kernel);
    bool uses_libc = has_includes(r) ||
                     g_regex_match_simple("f\\s*\\(|\\bint\\d+_t|INT\\d+_C|CL_FP_", own->str, G_REGEX_RAW, 0);
    g_autofree char *source = g_strconcat(embedded_text(embedded_gpu_text, "kernels/gpu/opencl/base.cl"),
                                          uses_libc && !r->record->built_in
                                              ? embedded_text(embedded_gpu_text, "kernels/gpu/opencl/libc.cl")
                                              : "",
                                          own->str, NULL);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_string_append(text, "static const char *source =");
    for (char **line = lines; *line; line++)
        if (**line || (line > lines && g_str_has_suffix(line[-1], "\\"))) {
            g_string_append(text, "\n    ");
            append_literal(text, *line, "\\n");
        }
    g_string_append(text, ";\n");
}

static const char finding[] =
    "\nstatic void need(cl_int status, const char *what) {\n"
    "    if (status)\n"
    "        printf(\"cannot %s (%d)\\n\", what, status), exit(2);\n"
    "}\n\n"
    "// The device of that name, or else the first.\n"
    "static cl_device_id find_device(void) {\n"
    "    cl_platform_id platforms[16];\n"
    "    cl_device_id devices[64], first = NULL;\n"
    "    cl_uint platform_count = 0, count;\n"
    "    need(clGetPlatformIDs(16, platforms, &platform_count), \"list the platforms\");\n"
    "    for (cl_uint p = 0; p < platform_count && p < 16; p++) {\n"
    "        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count))\n"
    "            continue;\n"
    "        for (cl_uint d = 0; d < count && d < 64; d++) {\n"
    "            char name[1024] = \"\";\n"
    "            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);\n"
    "            if (!strncmp(name + strspn(name, \" \"), device_name, strlen(device_name)))\n"
    "                return devices[d];\n"
    "            first = first ? first : devices[d];\n"
    "        }\n"
    "    }\n"
    "    need(!first, \"find a device\");\n"
    "    printf(\"there is no %s, so this runs on the first device\\n\", device_name);\n"
    "    return first;\n"
    "}\n";

static const char building[] =
    "\nstatic cl_kernel build(cl_context context, cl_device_id device) {\n"
    "    static char all_options[sizeof options + 128], log[1 << 16];\n"
    "    cl_device_fp_config half = 0, single = 0;\n"
    "    clGetDeviceInfo(device, CL_DEVICE_HALF_FP_CONFIG, sizeof half, &half, NULL);\n"
    "    clGetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof single, &single, NULL);\n"
    "    sprintf(all_options, \"%s -DCONFORM_HALF_FP_CONFIG=%u -DCONFORM_SINGLE_FP_CONFIG=%u\", options,\n"
    "            (unsigned)half, (unsigned)single);\n"
    "    cl_int status;\n"
    "    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);\n"
    "    if (!status && (status = clBuildProgram(program, 1, &device, all_options, NULL, NULL)))\n"
    "        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL), puts(log);\n"
    "    need(status, \"build the kernel\");\n"
    "    return clCreateKernel(program, \"run\", NULL);\n"
    "}\n";

static const char running[] =
    "\nstatic void run(size_t items, size_t group, struct data *data, cl_ulong row, cl_ulong stage) {\n"
    "    static cl_command_queue queue;\n"
    "    static cl_kernel kernel;\n"
    "    static cl_mem buffer;\n"
    "    if (!kernel) {\n"
    "        cl_int status;\n"
    "        cl_device_id device = find_device();\n"
    "        cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);\n"
    "        need(status, \"open the device\");\n"
    "        queue = clCreateCommandQueue(context, device, 0, NULL);\n"
    "        buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof *data, NULL, NULL);\n"
    "        kernel = build(context, device);\n"
    "    }\n"
    "    need(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof *data, data, 0, NULL, NULL), \"copy\");\n"
    "    need(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) | clSetKernelArg(kernel, 1, sizeof row, &row) |\n"
    "         clSetKernelArg(kernel, 2, sizeof stage, &stage), \"set the arguments\");\n"
    "    need(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, group ? &group : NULL, 0, NULL, NULL), \"launch\");\n"
    "    need(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof *data, data, 0, NULL, NULL), \"finish\");\n"
    "}\n";

const char opencl_includes[] =
    "#include <stdlib.h>\n#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl_ext.h>\n";
static const char opening[] = "__kernel void run(__global struct data *data, ulong row, ulong stage) {\n";

void append_opencl_opening(GString *text) {
    g_string_append(text, opening);
}

// The heading's comments are single lines, so neither mark can be found in them.
void enclose_opencl_kernel(GString *text, const struct repro *r) {
    const char *shared = strstr(text->str, opencl_includes) + strlen(opencl_includes);
    g_autofree char *kernel = g_strdup(shared);
    g_string_truncate(text, (size_t)(strstr(shared, opening) - text->str));
    g_autofree char *flags = g_strjoinv(" ", (char **)r->record->flags);
    g_autofree char *options = g_strconcat(has_includes(r) ? "-I empty " : "", flags, NULL);
    append_source(text, r, kernel);
    g_string_append(text, "static const char options[] = ");
    append_literal(text, options, "");
    g_string_append(text, ";\nstatic const char device_name[] = ");
    append_literal(text, r->record->device.name, "");
    g_string_append_printf(text, ";\n%s%s%s", finding, building, running);
}

void append_vector_members(GString *text, const struct repro *r, uint32_t width, int items) {
    g_string_append_printf(text, " __attribute__((aligned(128))) uint64_t scratch[%d];", 16 * items);
    for (const struct variable *v = r->variables.list; v < r->variables.list + r->variables.used_count; v++)
        g_string_append_printf(text, " uint%u_t %s_lanes[%u];", 8 * storage_bytes(v->argument.encoding),
                               v->is_operand ? variable_name(v) : "results", (uint32_t)items * width);
}

// The input is in every lane, and then in each lane among other values, unless those would leave a domain.
void append_vector_call(GString *kernel, const struct repro *r, uint32_t width) {
    const struct variables *all = &r->variables;
    g_string_append_printf(kernel,
                           "    size_t conform_i = get_global_id(0), conform_lane = conform_i %% %u;\n"
                           "    bool conform_alike = %s;\n",
                           width, r->row->check.domain ? "true" : "conform_i < get_global_size(0) / 2");
    for (const struct variable *v = all->list; v < all->list + all->operand_count; v++)
        g_string_append_printf(
            kernel,
            "    __global %1$s *conform_%2$s = data->%2$s_lanes;\n"
            "    for (size_t j = conform_i * %3$u; j < (conform_i + 1) * %3$u; j++)\n"
            "        conform_%2$s[j] = conform_alike || j %% %3$u == conform_lane ? data->%2$s[conform_i]\n"
            "            : (j + %4$d) * 0xc8e4fd154ce32f6dul >> %5$u;\n",
            vector_storage(v->argument.encoding), variable_name(v), width, (int)(v - all->list) * 7919 + 1,
            64 - v->argument.encoding.width);
    g_string_append_printf(kernel, "    __global %s *conform_results = data->results_lanes;\n",
                           vector_storage(all->list[all->operand_count].argument.encoding));
    append_vector_operands(kernel, all, width, "data->scratch + conform_i * 16");
    append_vector_opening(kernel, all, width);
    g_string_append_printf(kernel, "%s%s", r->row->code, strstr(r->row->code, "//") ? "\n" : "");
    append_vector_closing(kernel, all, width);
    g_string_append_printf(
        kernel, "    data->results[conform_i] = conform_results[conform_i * %u + conform_lane];\n", width);
}
