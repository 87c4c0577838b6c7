"""The everyday words of a request, and what they mean to any HTTP API."""

from typing import Literal

Deed = Literal["read", "create", "update", "delete", "act"]

_VERBS: dict[Deed, str] = {
    "read": """browse, check, count, describe, display, download, enumerate, export, fetch, filter,
        find, get, give me, inspect, list, locate, look, lookup, open, print, read, retrieve,
        search, see, show, tell, view""",
    "create": """add, allocate, append, attach, build, connect, create, define, enroll, enter,
        generate, grant, hook up, insert, install, invite, leave, link, log, make, offer, open,
        place, plan, post, provision, put, record, register, report, reserve, save, schedule,
        set up, setup, sign up, spin up, start, store, submit, upload, write""",
    "update": """activate, adjust, alter, amend, archive, assign, bump, change, close, complete,
        configure, correct, deactivate, decrease, disable, edit, enable, extend, fix, give, hide,
        increase, lower, make, mark, modify, move, overwrite, patch, pause, raise, reassign, reduce,
        rename, reopen, replace, reschedule, revise, reword, rewrite, set, shorten, suspend, switch,
        toggle, transfer, tweak, update, upgrade""",
    "delete": """cancel, clean up, clear, delete, destroy, detach, discard, disconnect, dismiss,
        drop, end, erase, forget, get rid, kick out, purge, reject, release, remove, retire, revoke,
        stop, take away, take down, take off, take out, tear down, throw, trash, unassign,
        uninstall, unlink, unregister, unsubscribe, wipe, withdraw""",
    "act": """abort, accept, activate, apply, approve, archive, assign, cancel, check, clone, close,
        complete, confirm, convert, copy, decline, deny, duplicate, end, execute, export, import,
        invite, kick off, launch, link, load, merge, pause, publish, pull, push, put, refresh,
        reject, reopen, report, reset, restart, restore, retry, run, schedule, send, share, start,
        stop, submit, subscribe, suspend, sync, transfer, trigger, turn, upload, validate, verify,
        withdraw""",
}
_LISTS = {deed: {verb.strip() for verb in verbs.split(",")} for deed, verbs in _VERBS.items()}
#: What each verb may mean. "act" changes something, and does not say by which method.
DEEDS: dict[str, frozenset[Deed]] = {
    verb: frozenset(deed for deed in _LISTS if verb in _LISTS[deed])
    for verbs in _LISTS.values()
    for verb in verbs
}
#: A verb that means just one of these, such as "show" or "remove", tells nothing but the method.
PLAIN_DEEDS = [{"read"}, {"create"}, {"update"}, {"delete"}]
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


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTIONS = _set(
    "what which who whom whose when where why how am is are was were has have does did do"
)
#: The word after one of these is a noun, even if it could be a verb.
DETERMINERS = _set("a an the this that these those my our your their its his her each every any")
ONE = _set("a an one single this specific particular id detail details")
BULK = _set("bulk batch")
MANY = BULK | _set("all several multiple many every once")
#: What follows one of these is the setting of a request, and less often its object.
PREPOSITIONS = _set("at by for from in inside into of on onto to under with within so when while")
#: In "void an invoice" and "top up a card", the first word is a verb even if it is not a known one.
AFTER_A_VERB = (DETERMINERS - {"that"}) | _set("all another back many new off out several some up")
FILLERS = (
    (QUESTIONS | DETERMINERS | ONE | MANY | PREPOSITIONS)
    - BULK
    | _set("""
        about also and another anything as be been being but called can could d different
        don down everything exist exists far had he here i if it just know let like ll longer m may
        might more much must named need needed needs new no not now off old once only or other
        out over please re s shall she should so some something still t than them then there they
        up us ve via want wants we will would yet you
    """)
)  # fmt: skip
