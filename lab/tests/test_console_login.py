# SPDX-License-Identifier: Apache-2.0
"""Logging in, against shell scripts on a terminal that act as systems do."""

import pexpect
import pytest

from boardyard_lab.driving.console import ConsoleAlarmError
from boardyard_lab.driving.login import log_in
from boardyard_lab.inventory import Login

GETTY = """
while :; do
    printf '### banner ### $ \\npi login: '; read -r name
    printf 'Password: '; read -r password
    [ "$name:$password" = root:secret ] && break
    echo Login incorrect
done
echo 'Last login: never'
"""


class Terminal:
    def __init__(self, script, prompt):
        self.process = pexpect.spawn("sh", ["-c", f"{script}\nPS1='{prompt}' exec sh -i"])
        self.sendline = self.process.sendline

    def expect(self, patterns, timeout):
        return (self.process.expect(patterns, timeout=timeout),)


@pytest.mark.parametrize(
    ("script", "prompt"),
    [
        ("", "# "),
        ("echo 'Please press Enter to activate this console.'; read -r line", "[me@pi ~]$ "),
        (GETTY, "root@pi:~# "),
        (f"echo '# not yet'; sleep 0.5; {GETTY}", "# "),
    ],
    ids=["no login", "press Enter", "password", "a probe taken for a name"],
)
def test_a_shell_is_reached(script, prompt):
    terminal = Terminal(script, prompt)
    with terminal.process as shell:
        log_in(terminal, Login(password="secret"))
        shell.sendline("echo $((6 * 7))")
        shell.expect("42\r\n")


def test_a_password_that_nobody_gave_is_reported():
    terminal = Terminal(GETTY, "# ")
    with terminal.process, pytest.raises(ConsoleAlarmError, match="does not let root log in"):
        log_in(terminal, Login())
