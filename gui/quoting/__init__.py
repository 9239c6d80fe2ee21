"""The offer in the window: its total, its file, its quotes and its way into the history."""
