// SPDX-License-Identifier: Apache-2.0
#include "registers.h"

#include "v3d.h"

#define SETTING (MAY_WRITE | IS_SETTING)

const struct legal_register legal_registers[] = {
    {"HUB_UIFCFG", PORT_HUB, MAY_READ, 0, 0x4},
    {"HUB_IDENT1", PORT_HUB, MAY_READ, 0, 0xc},
    {"HUB_IDENT2", PORT_HUB, MAY_READ, 0, 0x10},
    {"HUB_IDENT3", PORT_HUB, MAY_READ, 0, 0x14},
    {"HUB_INT_STS", PORT_HUB, MAY_READ, 0, INT_STS},
    {"HUB_INT_CLR", PORT_HUB, MAY_WRITE, 0, INT_CLR},
    {"TFU_ICFG", PORT_HUB, MAY_WRITE, HUB_INT_TFUC, 0x408},
    {"TFU_IIA", PORT_HUB, SETTING, 0, 0x40c},
    {"TFU_ICA", PORT_HUB, SETTING, 0, 0x410},
    {"TFU_IIS", PORT_HUB, SETTING, 0, 0x414},
    {"TFU_IUA", PORT_HUB, SETTING, 0, 0x418},
    {"TFU_IOA", PORT_HUB, SETTING, 0, 0x41c},
    {"TFU_IOS", PORT_HUB, SETTING, 0, 0x420},
    {"TFU_COEF0", PORT_HUB, SETTING, 0, 0x424},
    {"TFU_COEF1", PORT_HUB, SETTING, 0, 0x428},
    {"TFU_COEF2", PORT_HUB, SETTING, 0, 0x42c},
    {"TFU_COEF3", PORT_HUB, SETTING, 0, 0x430},
    {"CTL_IDENT0", PORT_CORE, MAY_READ, 0, 0x0},
    {"CTL_IDENT1", PORT_CORE, MAY_READ, 0, 0x4},
    {"CTL_IDENT2", PORT_CORE, MAY_READ, 0, 0x8},
    {"CTL_SLCACTL", PORT_CORE, MAY_WRITE, 0, 0x24},
    {"CTL_L2TCACTL", PORT_CORE, MAY_READ | MAY_WRITE, 0, CTL_L2TCACTL},
    {"CTL_INT_STS", PORT_CORE, MAY_READ, 0, INT_STS},
    {"CTL_INT_CLR", PORT_CORE, MAY_WRITE, 0, INT_CLR},
    {"CLE_CT0CA", PORT_CORE, MAY_READ, 0, CLE_CT0CA},
    {"CLE_CT1CA", PORT_CORE, MAY_READ, 0, CLE_CT1CA},
    {"CLE_CT0RA", PORT_CORE, MAY_READ, 0, CLE_CT0RA},
    {"CLE_CT1RA", PORT_CORE, MAY_READ, 0, CLE_CT1RA},
    {"CLE_CT0QTS", PORT_CORE, SETTING, 0, 0x15c},
    {"CLE_CT0QBA", PORT_CORE, SETTING, 0, 0x160},
    {"CLE_CT1QBA", PORT_CORE, SETTING, 0, 0x164},
    {"CLE_CT0QEA", PORT_CORE, MAY_WRITE, CTL_INT_FLDONE, 0x168},
    {"CLE_CT1QEA", PORT_CORE, MAY_WRITE, CTL_INT_FRDONE, 0x16c},
    {"CLE_CT0QMA", PORT_CORE, SETTING, 0, 0x170},
    {"CLE_CT0QMS", PORT_CORE, SETTING, 0, 0x174},
    {"CLE_CT1QCFG", PORT_CORE, SETTING, 0, 0x178},
    {"PTB_BPOA", PORT_CORE, SETTING, 0, 0x308},
    {"PTB_BPOS", PORT_CORE, SETTING, 0, 0x30c},
    {"CSD_STATUS", PORT_CORE, MAY_READ, 0, 0x900},
    {"CSD_QUEUED_CFG0", PORT_CORE, MAY_WRITE, CTL_INT_CSDDONE, 0x904},
    {"CSD_QUEUED_CFG1", PORT_CORE, SETTING, 0, 0x908},
    {"CSD_QUEUED_CFG2", PORT_CORE, SETTING, 0, 0x90c},
    {"CSD_QUEUED_CFG3", PORT_CORE, SETTING, 0, 0x910},
    {"CSD_QUEUED_CFG4", PORT_CORE, SETTING, 0, 0x914},
    {"CSD_QUEUED_CFG5", PORT_CORE, SETTING, 0, 0x918},
    {"CSD_QUEUED_CFG6", PORT_CORE, SETTING, 0, 0x91c},
    {"CSD_CURRENT_CFG4", PORT_CORE, MAY_READ, 0, CSD_CURRENT_CFG4},
    {"ERR_STAT", PORT_CORE, MAY_READ, 0, 0xf20},
};

_Static_assert(sizeof(legal_registers) == LEGAL_REGISTERS * sizeof(*legal_registers),
               "Count again");

const struct legal_register *registers_find(unsigned bank, uint64_t offset)
{
    for (size_t i = 0; i < LEGAL_REGISTERS; i++)
        if (legal_registers[i].offset == offset && legal_registers[i].bank == bank)
            return &legal_registers[i];
    return NULL;
}
