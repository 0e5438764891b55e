"""From stored marks to a result for each person. Nothing here writes.

A submission has a score, and a person has a result. Every table, page and export draws these.
"""
