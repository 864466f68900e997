# The server is no part of the project. Without it, the test that needs it skips.
if [ -x "$INVENIO" ]; then "$INVENIO" install; fi
