# SPDX-License-Identifier: Apache-2.0
"""Gets from a booting system to a shell that is known to answer.

labgrid's shell driver can log in by itself, but only when it is told the exact prompt. Users'
images have any prompt, and their banners and boot logs hold things that look like one.
"""

from labgrid.util import gen_marker
from pexpect import TIMEOUT

from boardyard_lab.driving.console import ConsoleAlarmError, GuardedConsole
from boardyard_lab.inventory import Login

LOGIN_PROMPT = r"(?<!Last )login: "
SHELL_PROMPT = r"[#$] "
_PASSWORD_PROMPT = "Password: "
_REFUSED = "Login incorrect"
INVITATION = "press Enter"

_NUDGE_AFTER_S = 2
# Only a prompt that no other follows is answered: the rest were banners, or are answered already.
_SETTLE_S = 0.15
# A command meant for a shell can be taken for a user's name, so one refusal proves nothing.
_MAX_REFUSALS = 3


def log_in(console: GuardedConsole, login: Login) -> None:
    """Return with a shell's prompt as the next thing to read. The console's guard ends the wait."""
    marker = gen_marker()
    questions = {LOGIN_PROMPT: login.username, _PASSWORD_PROMPT: login.password, INVITATION: ""}
    replies = {**questions, SHELL_PROMPT: f"echo {marker[:4]}''{marker[4:]}"}
    reply: str | None = None
    refusals = 0
    while refusals < _MAX_REFUSALS:
        prompts, wait_s = (replies, _NUDGE_AFTER_S) if reply is None else (questions, _SETTLE_S)
        signs = [marker, _REFUSED, TIMEOUT, *prompts]
        seen = signs[console.expect(signs, timeout=wait_s)[0]]
        if seen == marker:
            return
        if seen is TIMEOUT:
            console.sendline(reply or "")
        elif seen == _REFUSED:
            refusals += 1
        reply = replies.get(seen)
    raise ConsoleAlarmError(
        f"it does not let {login.username} log in. "
        "Remove the password from the image, or set 'login' in the inventory"
    )
