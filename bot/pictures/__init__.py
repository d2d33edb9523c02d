"""PNGs drawn with Pillow. They hold nothing to translate, so one picture serves every language."""
