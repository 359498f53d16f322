// SPDX-License-Identifier: Apache-2.0
// Another client of the GPU: it fills a buffer object with its argument, and keeps submitting jobs
// that name it. They have no workgroups, so only the caches are cleaned. It prints a dot for each.
#include <drm/v3d_drm.h>
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    int gpu = open("/dev/dri/renderD128", O_RDWR);
    struct drm_v3d_create_bo bo = {.size = 1 << 16};
    if (count != 2 || ioctl(gpu, DRM_IOCTL_V3D_CREATE_BO, &bo))
        err(1, "no buffer object");
    struct drm_v3d_mmap_bo place = {.handle = bo.handle};
    if (ioctl(gpu, DRM_IOCTL_V3D_MMAP_BO, &place))
        err(1, "no offset");
    char *memory = mmap(NULL, bo.size, PROT_WRITE, MAP_SHARED, gpu, (off_t)place.offset);
    if (memory == MAP_FAILED)
        err(1, "no mapping");
    for (size_t at = 0, length = strlen(arguments[1]); at < bo.size; at++)
        memory[at] = arguments[1][at % length];

    struct drm_v3d_submit_csd job = {.bo_handles = (uintptr_t)&bo.handle, .bo_handle_count = 1};
    while (!ioctl(gpu, DRM_IOCTL_V3D_SUBMIT_CSD, &job) && write(STDOUT_FILENO, ".", 1) == 1)
        usleep(5000);
    err(1, "no job");
}
