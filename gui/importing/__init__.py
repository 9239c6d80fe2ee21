"""The one preview through which every table is imported."""
