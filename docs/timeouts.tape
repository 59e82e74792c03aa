# The three Hystrix timeouts: vhs docs/timeouts.tape
Output docs/timeouts.gif
Source docs/settings.tape

Hide
Type "go run . run hystrix-no-timeout" Enter
Wait+Screen@120s /REAL/
Show
Wait+Screen@20s /ENDED/
Sleep 1.5s

Hide
Type "phystrix-read" Enter
Wait+Screen /REAL 0/
Show
Wait+Screen@20s /ENDED/
Sleep 1.5s

Hide
Type "phystrix-timeout" Enter
Wait+Screen /REAL 0/
Show
Wait+Screen@20s /ENDED/
Sleep 2.5s
