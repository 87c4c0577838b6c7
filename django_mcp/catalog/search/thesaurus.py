"""Words that people use for one another, a group to a line. Any form of a word finds its line."""

from django_mcp.catalog.search.fulltext import FullText

_PEOPLE = """
    user account person people member someone colleague staff employee teammate coworker
    me whoami myself profile current mine
    customer client buyer shopper
    customer user account
    supplier vendor provider partner manufacturer
    organization organisation org company business tenant workspace
    team group department
    owner author creator
    admin administrator manager moderator
    attendee participant guest visitor
    student pupil learner
    teacher instructor tutor
    lead prospect
    member membership join
    permission rights access privilege allowed acl role grant
    invite invitation onboard
    register signup enroll
"""
_TRADE = """
    product item article goods sku
    order purchase buy bought sale
    cart basket bag
    price cost fee rate charge amount
    pay paid payment money transaction
    invoice bill receipt
    refund reimburse repay
    quote quotation estimate
    deal opportunity
    discount coupon voucher promo promotion
    tax vat
    stock inventory warehouse
    ship shipment delivery dispatch carrier
    revenue income earnings sales turnover
    expense spending cost
    subscription plan
    quota limit capacity allowance
    booking reservation appointment reserve
    contract agreement
    goal target objective
    part component piece
    asset equipment hardware
"""
_WORK = """
    task job todo chore
    ticket issue case bug problem incident
    error failure exception fault crash
    incident outage downtime
    event meeting appointment session
    calendar schedule agenda timetable
    holiday vacation absence
    history audit change activity log event timeline happened recent
    version revision release
    status state health healthy progress alive
    stage step phase
    workflow pipeline process
    statistics stats count metrics summary analytics report graph chart total
    dashboard overview summary
    rule policy
    review rating feedback score opinion
    vote upvote poll
    submission proposal application
    question survey questionnaire quiz
    answer reply response
    result outcome output
    suggestion recommendation hint
    course class lesson training
    priority severity urgency
"""
_CONTENT = """
    comment note remark
    tag label keyword
    favorite favourite star bookmark pin
    email mail message inbox
    notification notify alert alarm reminder
    announcement news notice broadcast
    spam junk
    unread unseen
    file document attachment
    folder directory collection
    image picture photo avatar logo thumbnail icon
    video movie clip media
    article post page story
    text content body
    template layout blueprint
    type kind category class
    field attribute property column
    option choice variant variation
    entry record row line item
    link url
    name title alias
    language locale translation
    theme appearance color colour style
    trash bin deleted archived
    location site place venue address
    country region
"""
_SYSTEMS = """
    settings configuration config preferences options parameters
    server host machine node instance
    subnet network prefix
    port interface
    plugin addon extension module app
    integration connector connection
    webhook callback hook
    repository git vcs
    storage bucket volume disk
    backup snapshot export dump
    shortcut hotkey
    certificate cert ssl tls
    mfa tfa 2fa otp totp factor
    available availability free unused left remaining
    exists taken
    assignment association link membership relation
"""
_ACTIONS = """
    run execute start launch trigger kick begin
    cancel stop abort halt terminate kill withdraw
    pause suspend hold toggle
    resume continue
    complete finish done close resolve
    retry redo rerun resend again
    restart reboot reload
    sync synchronize refresh pull mirror replicate
    publish release live
    repair fix rebuild
    validate check verify test valid try
    preview simulate dry
    approve accept confirm
    deny reject decline refuse dismiss
    enable activate toggle
    disable deactivate suspend block ban toggle
    lock freeze block
    restore recover undelete undo revert reactivate rollback
    extend prolong renew postpone
    move transfer relocate
    reorder sort rearrange
    merge combine join
    split divide
    convert transform turn
    assign allocate delegate
    subscribe follow watch
    subscriber follower watcher
    trace follow track
    share grant
    send transmit deliver email
    copy clone duplicate
    export download pdf csv spreadsheet print
    import upload load ingest
    search find lookup query
    compare diff difference
    calculate compute
    generate render build
    empty purge clear flush reset
    flag mark
"""

_GROUPS = f"{_PEOPLE}{_TRADE}{_WORK}{_CONTENT}{_SYSTEMS}{_ACTIONS}".splitlines()
_TEXT = FullText({"words": _GROUPS})


def synonyms_of(word: str) -> set[str]:
    return {other for line in _TEXT.scores("words", [word]) for other in _GROUPS[line].split()}
