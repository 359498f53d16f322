// SPDX-License-Identifier: Apache-2.0
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "failure.h"

void *map_whole(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY);
    struct stat status;
    void *bytes = NULL;

    if (file < 0 || fstat(file, &status))
        refuse("%s: %s.", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        refuse("%s is not a plain file.", path);
    if ((*size = status.st_size))
        bytes = mmap(NULL, *size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (bytes == MAP_FAILED)
        fail("%s: %s.", path, strerror(errno));
    close(file);
    return bytes;
}

void read_whole(const char *path, void *to, size_t size, const char *what)
{
    size_t found;
    void *bytes = map_whole(path, &found);

    if (found != size)
        refuse("%s has %zu bytes, but %s has %zu.", path, found, what, size);
    memcpy(to, bytes, size);
    munmap(bytes, size);
}

FILE *create(const char *path)
{
    FILE *file = fopen(path, "wb");

    if (!file)
        refuse("%s: %s.", path, strerror(errno));
    return file;
}

void finish_writing(FILE *file, const char *path)
{
    if (ferror(file) | fclose(file))
        fail("%s could not be written whole.", path);
}
