"""Discord's JSON, with just the fields that discord.py reads."""

from harness.loopback.world import EVERYTHING, Room

WHEN = "2026-01-01T00:00:00+00:00"
OPTION_TYPES = {str: 3, int: 4, bool: 5}


def user(user_id, name):
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None, "global_name": name}


def bot(bot_id):
    return user(bot_id, "Pstro") | {"bot": True}


def application(world):
    return {
        "id": str(world.application_id),
        "name": "Pstro",
        "description": "",
        "icon": None,
        "verify_key": "",
        "flags": 0,
        "bot_public": True,
        "bot_require_code_grant": False,
        "interactions_endpoint_url": None,
        "owner": bot(world.application_id),
    } | world.portal


def emoji(found):
    return {"id": str(found.id), "name": found.name, "user": user(found.author, "Someone"), "available": True}


def channel(room):
    """Nothing in it says whether the bot is in a private thread: Discord documents no such field here."""
    fields = {"id": str(room.id), "type": room.type}
    if room.type == 1:
        return fields | {"recipients": []}
    fields |= {"guild_id": str(room.guild_id), "name": room.name, "position": 0, "permission_overwrites": []}
    if room.type == 2:
        fields |= {"bitrate": 64000, "user_limit": 0}
    if room.is_thread:
        archiving = {"archived": room.archived, "locked": room.locked, "auto_archive_duration": 60}
        fields |= {"parent_id": str(room.parent_id), "owner_id": str(room.owner)}
        fields |= {"message_count": len(room.messages), "member_count": 0}
        fields["thread_metadata"] = archiving | {"archive_timestamp": WHEN}
    return fields


def guild(guild_id, rooms):
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": str(EVERYTHING), "position": 0}
    return {
        "id": str(guild_id),
        "name": "Club",
        "owner_id": "1",
        "member_count": 1,
        "unavailable": False,
        "roles": [everyone],
        "channels": [channel(room) for room in rooms if not room.is_thread],
        "threads": [channel(room) for room in rooms if room.is_thread],
    }


def unavailable(guild_id):
    return {"id": str(guild_id), "unavailable": True}


def message(stored):
    return {
        "id": str(stored.id),
        "channel_id": str(stored.channel_id),
        "author": bot(stored.author),
        "type": stored.type,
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
        elif isinstance(value, Room):
            given.append({"name": option, "type": 7, "value": str(value.id)})
            rights = {"permissions": str(EVERYTHING), "app_permissions": str(value.permissions)}
            resolved = {"resolved": {"channels": {str(value.id): channel(value) | rights}}}
        else:
            given.append({"name": option, "type": 6, "value": str(value.id)})
            resolved = {"resolved": {"users": {str(value.id): user(value.id, value.name)}}}
    return {
        "id": "1",
        "name": "pstro",
        "type": 1,
        "options": [{"name": name, "type": 1, "options": given}],
    } | resolved


def interaction(world, made, data):
    person, room = user(made.person.id, made.person.name), made.room
    fields = {
        "id": str(made.id),
        "application_id": str(world.application_id),
        "token": made.token,
        "version": 1,
        "type": 3 if made.original else 2,
        "data": data,
        "locale": made.person.locale,
        "channel_id": str(room.id),
        "channel": channel(room),
        "app_permissions": str(room.permissions),
        "attachment_size_limit": 10 << 20,
        "context": int(room.type == 1),
        "authorizing_integration_owners": _installations(world, made.person, room),
    }
    if made.original:
        fields["message"] = message(made.original)
    if room.type == 1:
        return fields | {"user": person}
    member = {"user": person, "nick": made.person.name, "roles": [], "joined_at": WHEN, "flags": 0}
    member["permissions"] = str(made.person.permissions)
    return fields | {"guild_id": str(room.guild_id), "member": member}


def _installations(world, person, room):
    own = {"1": str(person.id)} if person.installed else {}
    if room.type == 1:
        return {"0": "0"} | own
    return own if own and room.guild_id in world.botless else {"0": str(room.guild_id)} | own
