"""What a house is made of: one module or folder for each element. `assemble.py` lists them."""
