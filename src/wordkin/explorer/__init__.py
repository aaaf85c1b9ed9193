"""The explorer: web pages, and a JSON API that serves the same data.

A view (`views`) turns a request into plain data. `app` serves it at ``/api/NAME`` as JSON, and at
``/NAME`` through the template of that name. `builds` keeps the builds open across rebuilds, and
`guard` decides which requests get in at all.
"""
