# The three Hystrix timeouts: vhs docs/timeouts.tape
Output docs/timeouts.gif
Source docs/settings.tape

Hide
Type "go run . run three-timeouts" Enter
Wait+Screen@120s /REAL/
Show
Wait+Screen@20s /ENDED/
Sleep 5s
