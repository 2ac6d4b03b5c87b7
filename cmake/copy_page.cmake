# Copies PAGE to COPY, for the installed manual. That is one folder without the rest of the checkout, so a link to
# another page loses its folder, and a link to anything else becomes plain text.
file(READ ${PAGE} text)
string(REGEX REPLACE "\\]\\(\\.\\./(docs|proto)/" "](" text "${text}")
string(REGEX REPLACE "\\[([^][]*)\\]\\((\\.\\./[^)]*|README\\.md)\\)" "\\1" text "${text}")
file(WRITE ${COPY} "${text}")
