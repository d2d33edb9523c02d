"""What each message should look like. Pure: values in, ready-made component dicts out."""
