# SPDX-License-Identifier: Apache-2.0


def test_linux_runs_above_tf_a_and_binds_to_op_tee(boot):
    with boot("lab-secure") as booted:
        assert b"BL31: v2.12" in booted.console
        assert "optee: initialized driver" in booted.output("dmesg")
        booted.output("test -c /dev/tee0 && test -L /sys/bus/platform/drivers/optee/firmware:optee")
        assert booted.output("nproc").strip() == str(booted.board.description.virtual.cores)
