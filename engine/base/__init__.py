"""What every layer needs: errors, progress, files and the table reader."""
