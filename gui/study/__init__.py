"""The Context study tab."""
