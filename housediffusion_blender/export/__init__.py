"""Writing houses for game engines. An export is the viewport's house, apart from the cutaway, and changes nothing.

`shown` says which objects that is. `snapshot` bakes them onto a throwaway `stage`, or `live_copy` copies them there for
a .blend. One of the `engines` adds collision, and one of the `formats` writes the stage.
"""
