"""Learns nothing itself: reads order histories, runs trained models and turns them into advice."""
