# SPDX-License-Identifier: Apache-2.0
from collections.abc import Callable

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments import CheckFailedError, Preparing
from boardyard_workers.experiments.gpurip.networks import Network, builtin, from_files
from boardyard_workers.experiments.gpurip.params import NetworkParams


def prepare_network(
    context: Preparing, params: NetworkParams, check: Callable[[Network], object] = lambda _: None
) -> Network:
    """A bad model fails the run before it has boards. `check` may raise BadInputError too."""
    with context.step("Make the network"):
        try:
            if params.param and params.weights:
                files = context.fetch(params.param), context.fetch(params.weights)
                network = from_files(*files, params.input_shape)
            else:
                network = builtin(params.network, params.seed, context.scratch)
            check(network)
        except BadInputError as error:
            raise CheckFailedError(str(error)) from error
    return network
