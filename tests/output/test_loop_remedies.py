"""A scene that cannot loop gets advice that it can take."""

import pytest

import animkit
from animkit import Spec, Sprite, SpritesLayer, TextLayer


@pytest.mark.parametrize(
    ("layer", "remedy"),
    [
        (TextLayer(text="a", velocity=(1, 0)), "looping keyframes"),
        (SpritesLayer(sprite=[Sprite(size=1, edge="remove")]), "a speed that takes them out"),
    ],
)
def test_the_remedy_suits_the_layer(layer, remedy):
    with pytest.raises(animkit.AnimkitError, match=remedy):
        animkit.load(Spec(size=(8, 8), layer=[layer]), seamless=True, seconds=20)
