"""The everyday words of a request, and what they mean to any HTTP API."""

import re
from typing import Literal

Deed = Literal["read", "create", "update", "delete", "act", "other"]

_VERBS: dict[Deed, str] = {
    "read": """browse, count, describe, display, enumerate, fetch, filter, find, get, give me,
        inspect, list, locate, look, lookup, print, read, retrieve, search, see, show, tell,
        view""",
    "create": """add, allocate, append, attach, build, connect, create, define, enroll, enter,
        generate, hook up, insert, install, leave, make, post, provision, record, register,
        reserve, save, set up, setup, sign up, store, submit, write""",
    "update": """adjust, alter, amend, bump, change, configure, correct, deactivate, decrease,
        disable, edit, enable, extend, fix, give, increase, lower, mark, modify, move, overwrite,
        patch, raise, reassign, reduce, rename, replace, reschedule, revise, set, shorten,
        switch off, switch on, toggle, turn off, turn on, tweak, update""",
    "delete": """clean up, clear, delete, destroy, detach, discard, disconnect, drop, erase, forget,
        get rid, kick out, purge, release, remove, revoke, take away, take down, take off, take out,
        tear down, throw, trash, unassign, uninstall, unlink, unregister, unsubscribe, wipe""",
    "act": """abort, accept, activate, apply, approve, archive, assign, cancel, clone, close,
        convert, copy, deny, duplicate, execute, import, invite, kick off, launch, link, load,
        merge, publish, put, refresh, reject, reset, restart, restore, retry, run, schedule, send,
        share, start, stop, sync, trigger, turn, upload""",
}
#: "act" is for verbs that change something, but do not say by which method.
DEEDS: dict[str, Deed] = {
    verb.strip(): deed for deed, verbs in _VERBS.items() for verb in verbs.split(",")
}

_LIKE_WORDS = """
    user account person people member someone colleague staff employee
    me whoami myself profile current
    customer client buyer
    supplier vendor
    product item article
    organization organisation org company
    team group
    history audit change activity log event
    settings configuration config preferences options
    status state health progress
    statistics stats count metrics summary
    comment note remark
    tag label
    favorite favourite star bookmark
    price cost fee
    email mail message
    notification alert
    file document attachment
    image picture photo avatar logo thumbnail
    permission rights access
    type kind category
    available availability free unused
    trace follow track
    assignment association link membership
    run execute start launch trigger kick
    cancel stop abort halt
    complete finish done close
    sync synchronize refresh pull mirror replicate
    publish release
    repair fix
    validate check verify test valid
    approve accept confirm
    deny reject decline refuse
    enable activate
    disable deactivate suspend block
    restore recover undelete undo revert reactivate
    extend prolong renew postpone
    move transfer
    merge combine
    subscribe follow watch
    copy clone duplicate
    export download pdf csv
    import upload load
    backup snapshot export dump
"""
_GROUPS = [set(line.split()) for line in _LIKE_WORDS.splitlines()]
SYNONYMS: dict[str, list[str]] = {
    word: sorted({other for group in _GROUPS if word in group for other in group} - {word})
    for word in _LIKE_WORDS.split()
}
#: Verbs of two words, and the one word that an API would have for each.
PHRASAL_VERBS = {
    ("turn", "down"): "reject",
    ("call", "off"): "cancel",
    ("sign", "off"): "approve",
    ("bring", "back"): "restore",
    ("roll", "back"): "revert",
    ("pay", "back"): "refund",
    ("turn", "on"): "enable",
    ("turn", "off"): "disable",
    ("switch", "on"): "enable",
    ("switch", "off"): "disable",
}
_IRREGULAR_VERB = re.compile(
    r"(.{3,}mi(?=t)|.+scri(?=b)|regist(?=er)|appl(?=y)).{1,2}(ted|ed|ing)?"
)


def root_of(verb: str) -> str | None:
    """Return what a verb shares with its noun where stems differ: "submit" and "submission"."""
    match = _IRREGULAR_VERB.fullmatch(verb)
    return match and match[1]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTIONS = _set(
    "what which who whom whose when where why how is are was were has have does did do"
)
#: The word after one of these is a noun, even if it could be a verb.
DETERMINERS = _set("a an the this that these those my our your their its his her each every any")
ONE = _set("a an one single this specific particular id detail details")
BULK = _set("bulk batch")
MANY = BULK | _set("all several multiple many every once")
#: What follows one of these is the setting of a request, and less often its object.
PREPOSITIONS = _set("at by for from in inside into of on onto to under with within")
FILLERS = (
    (QUESTIONS | DETERMINERS | ONE | MANY | PREPOSITIONS)
    - BULK
    | _set("""
        about again also am and another anything as be been being but called can could d different
        don down everything exist exists far had he here i if it just know let like ll longer m may
        might more much must named need needed needs new no not now off old once only or other
        out over please re s shall she should so some something still t than them then there they
        up us ve via want wants we will would yet you
    """)
)  # fmt: skip
