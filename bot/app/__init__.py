"""Tables, nights, storage and delivery, joined up."""

from bot.app.wiring import App

__all__ = ["App"]
