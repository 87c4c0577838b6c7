"""The search catalog: four tools that find, describe and call all the others."""
