"""What the product knows as data: room types, presets and templates. The server reads it too."""
