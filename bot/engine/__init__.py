"""Runs whatever is stored, has messages, and acts at set times: tables, nights and morning posts.

To have one of those do something at a set time, give it a `Deadline` in its `_next_deadline`. Anything else
that must post at a set time and outlast a restart is a new `Running`, listed in `App.registries`. A chore
that stores and posts nothing needs only an `Alarm`, as `App.keep_tidy` has.
"""
