"""The files in which an LMS lists its people and takes their grades."""
