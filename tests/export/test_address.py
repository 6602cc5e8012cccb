import pytest

from ravine.ui.share_link import shared_address

LAN = "http://192.168.1.20:8501/"


@pytest.mark.parametrize(
    ("visited", "lan", "is_direct", "expected"),
    [
        ("http://localhost:8501", None, True, ("http://localhost:8501/", "local")),
        ("http://localhost:8501", LAN, True, (LAN, "lan")),
        ("http://[::1]:8501/maps", LAN, True, (LAN + "maps", "lan")),
        ("http://0.0.0.0:8501/class", LAN + "class/", True, (LAN + "class/", "lan")),
        ("http://10.0.0.5:8501/escape", LAN, False, ("http://10.0.0.5:8501/escape", "visited")),
        ("https://uni.example/ml", LAN, True, ("https://uni.example/ml/", "visited")),
        ("https://uni.example/ml/maps", None, True, ("https://uni.example/ml/maps", "visited")),
        # In a container, and through a tunnel, the server's own address is of no use to phones.
        ("http://localhost:8501", LAN, False, ("http://localhost:8501/", "local")),
        ("http://localhost:9000", LAN, True, ("http://localhost:9000/", "local")),
    ],
)
def test_the_address_that_others_can_reach(visited, lan, is_direct, expected):
    assert shared_address(visited, lan, is_direct) == expected
