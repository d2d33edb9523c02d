"""The rehearsal: posts each kind of screen in a channel, to find out what Discord refuses there."""
