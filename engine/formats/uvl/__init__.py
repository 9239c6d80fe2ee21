"""The Universal Variability Language."""
