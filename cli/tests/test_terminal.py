# SPDX-License-Identifier: Apache-2.0
from boardyard.terminal import print_table


def test_a_table_lines_up_past_wide_letters_and_line_breaks(capsys):
    print_table(["Rail", "W"], [["電源", "1"], ["a\nb", "10"]], left=1)
    assert capsys.readouterr().out.splitlines() == ["Rail   W", "電源   1", "a b   10"]
