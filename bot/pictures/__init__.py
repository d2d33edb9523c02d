"""PNGs drawn with Pillow. They hold no words, so one picture serves every language and needs no font."""
