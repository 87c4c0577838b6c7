"""Reading results as an agent would that does what `_mcp` says."""

import json

from tests.support.agent import data_of


def size_of(result):
    return sum(len(block.get("text", "").encode()) for block in result["content"])


def report_of(data):
    report = data.get("_mcp") if isinstance(data, dict) else None
    return report if isinstance(report, dict) else {}


def rows_of(data):
    if isinstance(data, list):
        return data
    return rows_of(next(data[key] for key in ("results", "result", "tasks", "data") if key in data))


def follow(agent, arguments=None, cap=None):
    """Yield the arguments and the data of a call of the tool "it", and of each next one."""
    arguments, asked = arguments or {}, []
    while arguments is not None:
        assert arguments not in asked
        asked.append(arguments)
        result = agent.call("it", arguments)
        data = data_of(result)
        assert cap is None or size_of(result) <= cap, data
        assert result.get("structuredContent", data) == data
        yield arguments, data
        arguments = report_of(data).get("next")


def ids_from(agent, arguments=None, cap=None):
    return [row["id"] for _, data in follow(agent, arguments, cap) for row in rows_of(data)]


def steps_of(pointer):
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def omitted_values(agent, arguments, data, cap):
    """Yield the steps to each value that a result left out, and the value, read in parts."""
    report = report_of(data)
    again = {key: value for key, value in arguments.items() if key != "_offset"}
    for index, pointer in enumerate(report.get("omitted", ())):
        reading = again | {"_fields": [pointer]}
        assert index or report.get("read", reading) == reading
        yield steps_of(pointer), read_whole(agent, reading, cap)


def read_whole(agent, arguments, cap):
    whole = None
    for asked, data in follow(agent, arguments, cap):
        part = data["_part"]
        for steps, value in omitted_values(agent, asked, data, cap):
            if isinstance(part, dict):
                part[steps[-1]] = value
            elif len(steps) == len(steps_of(arguments["_fields"][0])) + 1:
                part.insert(int(steps[-1]) - asked.get("_offset", 0), value)
            else:
                part[int(steps[-2]) - asked.get("_offset", 0)][steps[-1]] = value
        whole = part if whole is None else whole | part if isinstance(part, dict) else whole + part
    return json.loads(whole) if "JSON characters" in report_of(data).get("note", "") else whole


def whole_rows(agent, arguments, cap):
    """Return every row, with whatever was left out of it put back."""
    found = []
    for asked, data in follow(agent, arguments, cap):
        rows = list(rows_of(data))
        for steps, value in omitted_values(agent, asked, data, cap):
            while steps and steps[0] in ("data", "results", "tasks"):
                steps.pop(0)
            if steps and steps[0].isdecimal():
                index = int(steps[0]) - asked.get("_offset", 0)
                if steps[1:]:
                    rows[index][steps[1]] = value
                else:
                    rows.insert(index, value)
        found += rows
    return found
