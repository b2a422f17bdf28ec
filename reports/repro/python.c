// A subject in Python as a script that needs only its framework.
#include "checks/family.h"
#include "formats/dtype.h"
#include "reports/repro/repro.h"

// Enough for a vector loop and its tail.
enum { COPIES = 67 };

static const struct {
    const char *name, *array, *bits;
} frameworks[] = {
    {"numpy", "np.full(n, bits, word).view(dtype)", "np.ascontiguousarray(x).view(f'u{x.itemsize}')"},
    {"torch", "torch.from_numpy(np.full(n, bits, word).view('u1')).view(getattr(torch, dtype)).to(device)",
     "x.cpu().contiguous().view(torch.uint8).numpy().view(f'u{x.element_size()}')"},
    {"jax", "jax.device_put(np.full(n, bits, word).view(dtype), jax.devices(device.split(':')[0])[0])",
     "np.ascontiguousarray(x).view(f'u{x.itemsize}')"},
    {"dpnp", "dpnp.asarray(np.full(n, bits, word).view(dtype), device='cpu' if device == 'cpu' else 'gpu')",
     "np.ascontiguousarray(dpnp.asnumpy(x)).view(f'u{x.itemsize}')"},
};

// A way is tried if the subject's note blames it.
static const char *const ways[][2] = {
    {"with strided operands", "f(*[x[::2] for x in operands()])"},
    {"with broadcast operands", "f(operands()[0][:, None], *[x[None, :] for x in operands()[1:]])"},
    {"with a scalar a", "f(float(operands()[0][0]), *operands()[1:])"},
    {"with a scalar b", "f(operands()[0], float(operands()[1][0]), *operands()[2:])"},
    {"under torch.compile", "torch.compile(f)(*operands())"},
    {"under jax.jit", "jax.jit(f)(*operands())"},
};

static void append_operands(GString *text, const struct repro *r) {
    struct signature s = check_signature(&r->row->check);
    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE];
    witness_fields(r->row, r->witness, fields);
    g_string_append(text, "def operands():\n    return [");
    for (uint32_t i = 0; i < s.operand_count; i++) {
        g_autofree char *dtype = format_dtype(s.operands[i].format);
        g_string_append_printf(text, "%sarray(%s, 'u%u', '%s')", i ? ", " : "", fields[i],
                               (s.operands[i].encoding.width + 7) / 8, dtype);
    }
    g_string_append_printf(text, "]\n\n\ndef f%s:\n    return (%s\n    )\n\n\n", s.arguments, r->row->code);
}

bool append_python_program(GString *text, struct repro *r, GError **error) {
    const struct row *row = r->row;
    if (check_has_cases(&row->check)) {
        g_auto(WitnessView) view = witness_view(row, r->witness);
        return fail(
            error, FAULT_INPUT,
            "an array subject in Python has no script; to run its failing case alone, add --case '%s' to "
            "the run's command, with its --subject and --format",
            view.array_case);
    }
    size_t k = 0;
    while (k + 1 < G_N_ELEMENTS(frameworks) &&
           strcmp(frameworks[k].name, python_framework(row->preamble)) != 0)
        k++;
    g_autofree char *name = printable(row->subject, 80);
    g_autofree char *witness = witness_text(row, r->witness);
    g_autofree char *condition = allowed_results(row, r->witness);
    g_autoptr(GString) allowed = g_string_new(condition);
    g_string_replace(allowed, "&&", "and", 0);
    g_string_replace(allowed, "||", "or", 0);
    g_string_append_printf(
        text,
        "# %s: %s\n# Exits with 1 while the fault is there.\nimport sys\n\nimport ml_dtypes\n"
        "import numpy as np\nimport %s\n%s\ndevice = '%s'\n\n\n"
        "def array(bits, word, dtype, n=%d):\n    return %s\n\n\n",
        name, witness, frameworks[k].name, row->preamble, r->record->device.gpu ? "cuda" : "cpu", COPIES,
        frameworks[k].array);
    append_operands(text, r);
    g_string_append(text, "for x in [f(*operands())");
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++)
        if (strstr(row->outcome.message, ways[i][0]))
            g_string_append_printf(text, ", %s", ways[i][1]);
    g_string_append_printf(text,
                           "]:\n    for got in map(int, %s.flat):\n        if not (%s):\n"
                           "            sys.exit(f'got {got:#x}, want 0x%jx')\nprint('right')\n",
                           frameworks[k].bits, allowed->str, (uintmax_t)r->witness->want);
    return true;
}
