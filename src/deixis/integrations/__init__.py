"""Deixis inside other libraries."""
