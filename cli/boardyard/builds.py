# SPDX-License-Identifier: Apache-2.0
"""Follows a build to its end."""

import time
from contextlib import suppress

from boardyard.campaigns.progress import CANCEL_WAIT_S, POLL_S
from boardyard.terminal import say
from boardyard_lab.deadline import Deadline
from boardyard_schemas.builds import Build
from boardyard_schemas.client import Client, RefusedError
from boardyard_schemas.runs import LogPage, RunState
from boardyard_workers.patience import patiently


def follow_build(client: Client, build: Build, *, cancel_on_interrupt: bool) -> Build:
    """Shows its log as it grows."""
    log = _LogReader(client, build)
    try:
        log.follow(None)
    except KeyboardInterrupt:
        if not cancel_on_interrupt:
            raise
        say(f"Cancelling build {build.id}.")
        with suppress(KeyboardInterrupt, RefusedError):  # it may be someone else's
            client.tell("POST", f"/builds/{build.id}/cancel")
            log.follow(Deadline(CANCEL_WAIT_S))
    return log.build


class _LogReader:
    def __init__(self, client: Client, build: Build) -> None:
        self.build = build
        self._client = client
        self._offset = 0
        self._waiting: str | None = None

    def follow(self, deadline: Deadline | None) -> None:
        while not patiently(self._catch_up) and not (deadline and deadline.expired):
            time.sleep(POLL_S)

    def _catch_up(self) -> bool:
        """Says whether the build has ended. Its log is whole by then."""
        build = self.build = self._client.get(f"/builds/{self.build.id}", Build)
        if build.state is RunState.QUEUED and build.step and build.step != self._waiting:
            say(build.step)
            self._waiting = build.step
        more = build.log_id is not None
        while more:
            page = self._client.get(f"/logs/{build.log_id}", LogPage, offset=self._offset)
            for line in page.lines:
                say(line.text.expandtabs())
            self._offset, more = page.next_offset, page.more
        return build.state.ended
