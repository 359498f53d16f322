# SPDX-License-Identifier: Apache-2.0
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from boardyard_schemas.campaigns.cell_validator import cell_validator

SMALL = {"properties": {"a": {"type": "integer", "maximum": 1}}, "required": ["a"]}
SCHEMA = {
    "properties": {
        "a": {"type": ["integer", "string"]},
        "b": {"anyOf": [{"$ref": "#/$defs/small"}, {"type": "boolean"}]},
        "c": {"patternProperties": {"^[ab]$": {"not": SMALL}, "^a": {"type": "object"}}},
    },
    "additionalProperties": False,
    "$defs": {"small": SMALL},
}
KEYS = st.sampled_from("abcd")
VALUES = st.recursive(
    st.sampled_from([0, 1, 2, 1.5, True, "x", None]), lambda inner: st.dictionaries(KEYS, inner)
)


def errors(validator, cell):
    return sorted((error.json_path, error.message) for error in validator.iter_errors(cell))


@given(st.lists(VALUES, min_size=1, max_size=4), st.data())
def test_cells_that_share_values_get_the_stock_validators_errors(shared, data):
    cells = data.draw(st.lists(st.dictionaries(KEYS, st.sampled_from(shared)), max_size=12))
    ours, stock = cell_validator(SCHEMA), Draft202012Validator(SCHEMA)
    assert [errors(ours, cell) for cell in cells] == [errors(stock, cell) for cell in cells]
