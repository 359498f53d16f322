# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments.gpurip.report import Report


def test_a_report_keeps_messages_whole_and_links_to_events():
    text = (
        "\ngpurip bare-metal\r\n"
        "divergence inference=0 job=3 event=41 source=v3d_irq.c:9 cause=read found=0x10\n"
        "failed reason=diverged event=41 message=It said a=b, twice.\n"
    )
    report = Report.read("a.rec", 1, text)
    assert report.number("divergence", "found") == 16
    assert report.trouble == {"reason": "diverged", "event": "41", "message": "It said a=b, twice."}
    (link,) = report.divergences("Here")
    assert (link.recording, link.event, link.source) == ("a.rec", 41, "v3d_irq.c:9")
    assert link.text == "Here: diverged (read) in job 4."
    assert "status 139" in Report.read("a.rec", 139, "").trouble["message"]
