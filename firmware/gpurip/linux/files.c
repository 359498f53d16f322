// SPDX-License-Identifier: Apache-2.0
#include <err.h>
#include <fcntl.h>
#include <gpurip/service.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool.h"

static const char *outputs_path;
static FILE *outputs;

FILE *open_to_read(const char *path, uint64_t *size)
{
    // A pipe would block before it could be refused.
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    struct stat status;

    if (!file || fstat(descriptor, &status))
        err(RUN_BAD_INPUT, "%s", path);
    if (!S_ISREG(status.st_mode))
        errx(RUN_BAD_INPUT, "%s: This is no ordinary file.", path);
    *size = status.st_size;
    return file;
}

FILE *open_recording(const char *path, uint64_t *size)
{
    FILE *file = open_to_read(path, size);

    if (*size > GPURIP_RECORDING_MAX_BYTES)
        errx(RUN_BAD_INPUT, "%s: A recording may have up to %u MiB.", path,
             GPURIP_RECORDING_MAX_BYTES >> 20);
    return file;
}

void read_exactly(FILE *file, const char *path, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, file) != size)
        errx(RUN_BAD_INPUT, "%s: It could not be read to its end.", path);
}

void outputs_open(const char *path)
{
    char folder[PATH_MAX];
    struct stat status;
    int descriptor;

    if (!stat(path, &status) && !S_ISREG(status.st_mode))
        errx(RUN_BAD_INPUT, "%s: The outputs must go to an ordinary file.", path);
    snprintf(folder, sizeof(folder), "%s", path);
    descriptor = open(dirname(folder), O_TMPFILE | O_WRONLY, 0666);
    if (descriptor < 0 || !(outputs = fdopen(descriptor, "wb")))
        err(RUN_BAD_INPUT, "%s", path);
    outputs_path = path;
}

void outputs_add(const void *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, outputs) != size)
        err(RUN_FAILED, "%s", outputs_path);
}

void outputs_keep(void)
{
    char nameless[32], draft[PATH_MAX];

    snprintf(nameless, sizeof(nameless), "/proc/self/fd/%d", fileno(outputs));
    snprintf(draft, sizeof(draft), "%s.%d", outputs_path, getpid());
    if (fflush(outputs) || linkat(AT_FDCWD, nameless, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) ||
        rename(draft, outputs_path) || fclose(outputs))
        err(RUN_FAILED, "%s", outputs_path);
}
