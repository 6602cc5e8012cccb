"""Visitors without a browser: Streamlit's own socket, and Ravine's live one."""

import json

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


def socket_url(server, path):
    return server.url.replace("http", "ws") + path


def unpack(data):
    """Reads the format that ravine/stage/pack.py describes."""
    length = int.from_bytes(data[:4], "little")

    def revive(item):
        if "$array" not in item:
            return item
        dtype, offset, count = item["$array"]
        return np.frombuffer(data, dtype, count, 8 + length + offset)

    return json.loads(data[8 : 8 + length], object_hook=revive)


def request(scenario, number=1, channel="frame", **fields):
    fields = {"parts": {"runs": {}}} | fields
    return json.dumps({"id": number, "channel": channel, "scenario": scenario, **fields})


def rerun(query=""):
    message = BackMsg()
    message.rerun_script.query_string = query
    return message.SerializeToString()


async def first_picture(stream, query=""):
    """Asks for the page as a browser does, and returns the stage's data."""
    await stream.send(rerun(query))
    while True:
        message = ForwardMsg.FromString(await stream.recv())
        element = message.delta.new_element
        assert not element.HasField("exception")
        if element.bidi_component.component_name == "ravine_stage":
            return unpack(element.bidi_component.bytes)
