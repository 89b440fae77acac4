/* A stand-in for NI's C library, with one USB-6211 named Dev1.
 *
 * It knows these traps: the default terminal subtracts ai8-15 from ai0-7; port0 cannot be driven; outputs
 * hold their level when the process dies; the buffer overruns; one task at a time may sample.
 *
 * Files in the folder $FAKE_NI control and show it:
 *   fault     "unplugged", "silent", "simulated", or an error code that the next read returns
 *   speed     how many times faster than life the clock runs
 *   switches  a line for each write: the sample being taken, then the four lines' levels
 *   settings  the convert rate and buffer size of the last task
 * Input k reads 1 + 0.1 k volts, 0.5 more while line1 is high, plus 1e-8 for each sample since the start.
 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum { MOST = 64, RSE = 10083, NRSE = 10078, CONTINUOUS = 10123, PER_LINE = 0, AI = 10100, DO = 10153 };
typedef struct {
    int kind, count, numbers[MOST], terminals[MOST], lock, continuous;
    char names[MOST * 24];
    double rate, convert_rate, started, speed;
    uint64_t buffer, taken;
} Task;
static Task *sampling;
static int levels[4], inputs = 16;

static const char *path(const char *name) {
    static char text[4096];
    snprintf(text, sizeof text, "%s/%s", getenv("FAKE_NI"), name);
    return text;
}
static const char *control(const char *name) {
    static char text[32];
    FILE *file = fopen(path(name), "r");
    text[0] = 0;
    if (file && fscanf(file, "%31s", text) != 1) text[0] = 0;
    if (file) fclose(file);
    return text;
}
static int fault_is(const char *word) { return !strcmp(control("fault"), word); }
static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}
static uint64_t acquired(Task *t) {
    return !t || !t->started ? 0 : fault_is("silent") ? t->taken : (uint64_t)((now() - t->started) * t->rate * t->speed);
}
static int text_out(const char *text, char *out, uint32_t size) {
    if (!size) return strlen(text) + 1;
    snprintf(out, size, "%s", text);
    return 0;
}
static int add(Task *t, int kind, const char *name, int number) {
    t->kind = kind;
    if (t->count) strcat(t->names, ", ");
    strcat(t->names, name);
    t->numbers[t->count++] = number;
    return 0;
}

int DAQmxGetExtendedErrorInfo(char *out, uint32_t size) { return text_out("Injected by the stand-in.", out, size); }
int DAQmxCreateTask(const char *name, Task **out) { *out = calloc(1, sizeof(Task)); return 0; }
int DAQmxStopTask(Task *t) {
    if (t->lock) close(t->lock);
    if (t == sampling) sampling = NULL;
    t->started = t->lock = 0;
    return 0;
}
int DAQmxClearTask(Task *t) { DAQmxStopTask(t); free(t); return 0; }

int DAQmxGetSystemInfoAttribute(int attribute, void *out, uint32_t size) {
    if (atoi(control("inputs"))) inputs = atoi(control("inputs"));
    if (attribute == 0x193b) return text_out(fault_is("unplugged") ? "" : "Dev1", out, size);
    *(uint32_t *)out = attribute == 0x1272 ? 24 : 0;
    return 0;
}
int DAQmxGetDeviceAttribute(const char *device, int attribute, void *out, uint32_t size) {
    static const double ranges[] = {-0.2, 0.2, -1, 1, -5, 5, -10, 10};
    char names[32];
    if (strcmp(device, "Dev1")) return -200220;
    switch (attribute) {
    case 0x631: return text_out("USB-6211", out, size);
    case 0x632: *(uint32_t *)out = 1234; return 0;
    case 0x22ca: *(uint32_t *)out = fault_is("simulated"); return 0;
    case 0x231e: sprintf(names, "Dev1/ai0:%d", inputs - 1); return text_out(names, out, size);
    case 0x2322: return text_out("Dev1/port1/line0:3", out, size);
    case 0x298d: *(double *)out = 250000; return 0;
    case 0x2990: if (!size) return 8; memcpy(out, ranges, sizeof ranges); return 0;
    }
    return -200197;
}
int DAQmxGetTaskAttribute(Task *t, int attribute, void *out, uint32_t size) {
    if (attribute == 0x2181) { *(uint32_t *)out = t->count; return 0; }
    return text_out(attribute == 0x1273 ? t->names : "task", out, size);
}
int DAQmxGetChanAttribute(Task *t, const char *channel, int attribute, int32_t *out) { *out = t->kind; return 0; }
int DAQmxGetWriteAttribute(Task *t, int attribute, uint32_t *out) { *out = attribute == 0x217f ? 1 : t->count; return 0; }
int DAQmxGetTimingAttribute(Task *t, int attribute, double *out) { *out = t->rate; return 0; }
int DAQmxGetReadAttribute(Task *t, int attribute, void *out) {
    if (fault_is("unplugged")) return -88709;
    if (attribute == 0x192a) *(uint64_t *)out = acquired(t);
    else *(uint32_t *)out = attribute == 0x1223 ? acquired(t) - t->taken : (uint64_t)t->count;
    return 0;
}

int DAQmxCreateAIVoltageChan(Task *t, const char *name, const char *alias, int terminal, double low, double high, int unit,
                             const char *scale) {
    int number;
    if (sscanf(name, "Dev1/ai%d", &number) != 1 || number >= inputs) return -200170;
    if (high > 10) return -200077;
    t->terminals[t->count] = terminal;
    return add(t, AI, name, number);
}
int DAQmxCreateDOChan(Task *t, const char *name, const char *alias, int grouping) {
    int number;
    if (strstr(name, "port0")) return -200012;
    if (sscanf(name, "Dev1/port1/line%d", &number) != 1 || number > 3 || grouping != PER_LINE) return -200170;
    return add(t, DO, name, number);
}
int DAQmxCfgSampClkTiming(Task *t, const char *source, double rate, int edge, int mode, uint64_t samples) {
    if (t->kind != AI) return -200077;
    t->rate = rate;
    t->continuous = mode == CONTINUOUS;
    t->buffer = samples < 1000 ? 1000 : samples;
    return 0;
}
int DAQmxSetTimingAttribute(Task *t, int attribute, ...) {
    va_list values;
    va_start(values, attribute);
    t->convert_rate = va_arg(values, double);
    va_end(values);
    return attribute == 0x1848 ? 0 : -200077;
}
int DAQmxStartTask(Task *t) {
    if (t->kind != AI) return 0;
    if (t->convert_rate && t->convert_rate < t->count * t->rate) return -200081;
    t->lock = open(path("reserved"), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (flock(t->lock, LOCK_EX | LOCK_NB)) return DAQmxStopTask(t), -50103;
    FILE *file = fopen(path("settings"), "w");
    fprintf(file, "%g %lu\n", t->convert_rate, t->buffer);
    fclose(file);
    t->speed = atof(control("speed")) ? atof(control("speed")) : 1;
    t->started = now();
    t->taken = 0;
    sampling = t;
    return 0;
}

int DAQmxReadAnalogF64(Task *t, int rows, double timeout, int by_scan, double *out, uint32_t size, int *read, void *_) {
    int code = atoi(control("fault"));
    *read = 0;
    if (code) return unlink(path("fault")), code;
    if (size < (uint32_t)(rows * t->count)) return -200229;
    if (!t->continuous && t->taken + rows > t->buffer) return -200278;
    for (double deadline = now() + timeout; acquired(t) < t->taken + rows; usleep(1000))
        if (fault_is("unplugged")) return -88709;
        else if (now() > deadline) return -200284;
    if (acquired(t) - t->taken > t->buffer) return -200279;
    for (int c = 0; c < t->count; c++)
        for (int r = 0; r < rows; r++) {
            double volts = 1 + 0.1 * t->numbers[c] + 0.5 * levels[1] + 1e-8 * (t->taken + r);
            int single_ended = t->terminals[c] == RSE || t->terminals[c] == NRSE || t->numbers[c] >= 8;
            out[by_scan ? r * t->count + c : c * rows + r] = single_ended ? volts : -0.8;
        }
    t->taken += rows;
    *read = rows;
    return 0;
}
int DAQmxWriteDigitalLines(Task *t, int rows, uint32_t start, double timeout, int layout, uint8_t *in, int *done, void *_) {
    if (fault_is("unplugged")) return -88709;
    for (int c = 0; c < t->count; c++) levels[t->numbers[c]] = in[c];
    FILE *file = fopen(path("switches"), "a");
    fprintf(file, "%lu %d%d%d%d\n", acquired(sampling), levels[0], levels[1], levels[2], levels[3]);
    fclose(file);
    *done = rows;
    return 0;
}
