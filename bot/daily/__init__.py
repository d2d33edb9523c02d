"""The daily habit: its days, its streaks and lists (H16, H18), and the morning post."""
