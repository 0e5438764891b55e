"""The file formats of learning management systems (LMS). Nothing here knows a course."""
