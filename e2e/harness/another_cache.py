# SPDX-License-Identifier: Apache-2.0
"""A second cache, in which chosen steps of a build have to run again."""

from boardyard_lab.builds import cache_dir

AFTER_THE_KERNEL = ("system-", "root-", "boardyard-runner-", "disk-")
THE_KERNEL = ("kernel-", "linux-objects-")


def copy_cache(folder, without):
    """Links to all of the present cache but the builds whose names start so."""
    (folder / "builds").mkdir(parents=True)
    for kept in cache_dir().glob("builds/[!.]*"):
        if not kept.name.startswith(without):
            (folder / "builds" / kept.name).symlink_to(kept)
    return folder
