"""A small Discord on 127.0.0.1, for the real bot to reach through PSTRO_API_BASE.

`world` holds the channels and messages and Discord's rules for them, `limits` the rate limits, and
`server` the HTTP and gateway side, with faults and delay.
"""
