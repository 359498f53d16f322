// SPDX-License-Identifier: Apache-2.0
#include "drafts.h"

#include <err.h>
#include <stdlib.h>
#include <unistd.h>

static struct draft {
    const char *path;
    char *own_path;
    FILE *file;
} drafts[3];
static size_t count;

static void discard(void)
{
    while (count)
        unlink(drafts[--count].own_path);
}

FILE *draft_open(const char *path)
{
    struct draft draft = {.path = path};

    if (asprintf(&draft.own_path, "%s.draft", path) < 0 ||
        !(draft.file = fopen(draft.own_path, "wbe")))
        err(2, "%s", path);
    if (!count)
        atexit(discard);
    drafts[count++] = draft;
    return draft.file;
}

void drafts_publish(void)
{
    for (const struct draft *each = drafts; each < drafts + count; each++)
        if (ferror(each->file) | fclose(each->file))
            errx(1, "%s could not be written whole.", each->path);
    for (; count; count--)
        if (rename(drafts[count - 1].own_path, drafts[count - 1].path))
            err(1, "%s", drafts[count - 1].path);
}
