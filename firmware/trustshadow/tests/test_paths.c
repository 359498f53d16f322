// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "paths.h"

int main(void)
{
    static const char *const cases[][3] = {
        {"/a/b", "c", "/a/b/c"},     {"/a/b", "../../../c", "/c"},
        {"/a", "//x/./y//", "/x/y"}, {"/", "", "/"},
        {"/a", "..", "/"},           {"/a", ".../..b", "/a/.../..b"},
        {"/a", ".b/../.c", "/a/.c"},
    };
    char resolved[PATH_BYTES], longest[PATH_BYTES] = {0};

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
        assert(path_resolve(resolved, cases[i][0], cases[i][1]) && !strcmp(resolved, cases[i][2]));
    memset(longest, 'x', PATH_BYTES - 2);
    assert(path_resolve(resolved, "/", longest) && strlen(resolved) == PATH_BYTES - 1);
    assert(!path_resolve(resolved, "/a", longest));
    puts("paths: ok");
}
