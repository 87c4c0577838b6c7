"""Count the bytes that an agent reads to change the serial number of a device at one location.

    AUTHORIZATION="Token ..." python benchmarks/search/nautobot_task.py [FIELD ...]

It needs a Nautobot with a device and EXPOSE = "all". The change is rolled back.
"""

import json
import os
import sys

import nautobot


def main(fields):
    from django.db import transaction
    from nautobot.dcim.models import Device

    from django_mcp import Caller, Server

    server = Server()
    caller = Caller.local(headers={"Authorization": os.environ["AUTHORIZATION"]})
    sizes = []

    def call(tool, **arguments):
        result = server.call_tool(tool, arguments, caller)
        assert not result.get("isError"), result
        text = result["content"][0]["text"]
        sizes.append(len(text.encode()))
        print(f"{sizes[-1]:>6,} {tool} {json.dumps(arguments)}")
        return json.loads(text)

    def learn(query):
        name = call("search_tools", query=query)["tools"][0]["name"]
        return call("describe_tool", name=name)["name"]

    with transaction.atomic():
        wanted = {"location": Device.objects.first().location.name, "_fields": fields}
        name = learn("find the devices at a location")
        devices = []
        while wanted:
            page = call("call_read_tool", name=name, arguments=wanted)
            devices += page["results"]
            wanted = page.get("_mcp", {}).get("next")
        change = {"id": devices[0]["id"], "body": {"serial": "SN-0001"}}
        call("call_write_tool", name=learn("change a device's serial number"), arguments=change)
        assert Device.objects.get(pk=change["id"]).serial == "SN-0001"
        transaction.set_rollback(True)
    print(f"{sum(sizes):>6,} bytes in all, with {len(devices)} devices at the location")


if __name__ == "__main__":
    nautobot.setup()
    main(sys.argv[1:] or ["id", "name"])
