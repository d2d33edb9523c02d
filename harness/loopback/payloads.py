"""Discord's JSON, with just the fields that discord.py reads."""

from harness.loopback.world import BOT_ID, GUILD_ID, NEEDED

WHEN = "2026-01-01T00:00:00+00:00"
OPTION_TYPES = {str: 3, int: 4, bool: 5}


def user(user_id, name):
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None, "global_name": name}


BOT = user(BOT_ID, "Pstro") | {"bot": True}
APPLICATION = {
    "id": str(BOT_ID),
    "name": "Pstro",
    "description": "",
    "icon": None,
    "verify_key": "",
    "flags": 0,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": BOT,
}


def channel(room):
    fields = {"id": str(room.id), "type": room.type}
    if room.type == 1:
        return fields | {"recipients": []}
    fields |= {"guild_id": str(GUILD_ID), "name": "games", "position": 0, "permission_overwrites": []}
    if room.type == 11:
        archiving = {"archived": room.archived, "locked": room.locked, "auto_archive_duration": 60}
        fields |= {"parent_id": "1", "owner_id": "1", "message_count": 0, "member_count": 0}
        fields["thread_metadata"] = archiving | {"archive_timestamp": WHEN}
    return fields


def guild(rooms):
    everyone = {"id": str(GUILD_ID), "name": "@everyone", "permissions": str(NEEDED), "position": 0}
    return {
        "id": str(GUILD_ID),
        "name": "Club",
        "owner_id": "1",
        "member_count": 1,
        "unavailable": False,
        "roles": [everyone],
        "channels": [channel(room) for room in rooms if room.type == 0],
        "threads": [channel(room) for room in rooms if room.type == 11],
    }


def message(stored):
    return {
        "id": str(stored.id),
        "channel_id": str(stored.channel_id),
        "author": BOT,
        "type": 0,
        "content": stored.content,
        "components": stored.components,
        "flags": stored.flags,
        "timestamp": WHEN,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "embeds": [],
    }


def command(name, options):
    given, resolved = [], {}
    for option, value in options.items():
        if type(value) in OPTION_TYPES:
            given.append({"name": option, "type": OPTION_TYPES[type(value)], "value": value})
        else:
            given.append({"name": option, "type": 6, "value": str(value.id)})
            resolved = {"resolved": {"users": {str(value.id): user(value.id, value.name)}}}
    return {
        "id": "1",
        "name": "pstro",
        "type": 1,
        "options": [{"name": name, "type": 1, "options": given}],
    } | resolved


def interaction(made, data):
    person, room = user(made.person.id, made.person.name), made.room
    fields = {
        "id": str(made.id),
        "application_id": str(BOT_ID),
        "token": made.token,
        "version": 1,
        "type": 3 if made.original else 2,
        "data": data,
        "locale": made.person.locale,
        "channel_id": str(room.id),
        "channel": channel(room),
        "app_permissions": str(room.permissions),
        "attachment_size_limit": 10 << 20,
    }
    if made.original:
        fields["message"] = message(made.original)
    if room.type == 1:
        return fields | {"user": person}
    member = {"user": person, "nick": made.person.name, "roles": [], "joined_at": WHEN, "flags": 0}
    return fields | {"guild_id": str(GUILD_ID), "member": member | {"permissions": str(NEEDED)}}
