"""Pages: one self-contained HTML file for any result.

Python prepares the data (`sheets`) and the page (`page`). The ES modules in `static/` draw it, and
those in `static/editor/` make it editable. Offsets stay code points throughout; only `text.js`
knows that browsers count UTF-16 units.
"""
