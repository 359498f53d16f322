# SPDX-License-Identifier: Apache-2.0
"""All that an experiment needs to import. docs/writing-an-experiment.md shows how to write one."""

from boardyard_lab.bare_metal import BareMetalProgram
from boardyard_lab.gpu_faults import Gpu, GpuFault
from boardyard_lab.hetero_faults import PeripheralCore
from boardyard_lab.media import Medium
from boardyard_lab.probe import Probe
from boardyard_lab.rig import Tampering
from boardyard_schemas.analysis.exhibits import Baseline, Exhibit, Reference
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.campaigns.status import CampaignResults
from boardyard_schemas.experiments import BoardNeeds, InputFile, MetricInfo
from boardyard_schemas.results import (
    PlotPoint,
    PlotSeries,
    PlotView,
    Quantity,
    Summary,
    TableView,
)
from boardyard_workers.experiments.interface import (
    BootedBoard,
    CheckFailedError,
    Completed,
    Experiment,
    Interval,
    InvalidMeasurementError,
    Preparing,
    RunContext,
    Show,
    Tally,
    keep_view,
)
from boardyard_workers.experiments.power import Power

__all__ = [
    "BareMetalProgram",
    "Baseline",
    "BoardNeeds",
    "BootedBoard",
    "CampaignResults",
    "CheckFailedError",
    "Completed",
    "Exhibit",
    "Experiment",
    "Gpu",
    "GpuFault",
    "InputFile",
    "Interval",
    "InvalidMeasurementError",
    "Medium",
    "MetricInfo",
    "Model",
    "Origin",
    "PeripheralCore",
    "PlotPoint",
    "PlotSeries",
    "PlotView",
    "Power",
    "Preparing",
    "Probe",
    "Quantity",
    "Reference",
    "RunContext",
    "Show",
    "Summary",
    "TableView",
    "Tally",
    "Tampering",
    "keep_view",
]
