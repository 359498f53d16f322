# SPDX-License-Identifier: Apache-2.0
from hypothesis import given
from hypothesis import strategies as st

from boardyard_schemas.recordings.inspecting.phrases import Phrases


@given(
    st.lists(st.text("abAé0 \n", max_size=12), max_size=6), st.text("abé0", min_size=1, max_size=5)
)
def test_a_word_is_found_in_just_the_texts_that_have_it(texts, word):
    assert Phrases(texts).holding(word).tolist() == [word in text.casefold() for text in texts]
