# Core fills, then the queue, then max: vhs docs/queue-exhaustion.tape
Output docs/queue-exhaustion.gif
Source docs/settings.tape

Hide
Type "go run . run queue-exhaustion" Enter
Wait+Screen@120s /REAL/
Show
Wait+Screen@20s /FULL/
Sleep 3s
Type "3"
Sleep 4s
