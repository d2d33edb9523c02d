"""PNGs drawn with Pillow. They hold no words, so none needs translating."""
