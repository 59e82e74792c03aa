# Records the README's picture: vhs demo.tape
Output docs/demo.gif
Source docs/settings.tape

Hide
Type "go run ." Enter
Wait+Screen@120s /orphan-pileup/
Show

# The pile-up: the backend turns slow, and orphans take the pool.
Wait+Screen@20s /FULL/
Sleep 1.5s

# The explanation: one worker, and the stack that it is stuck in.
Enter
Sleep 2.5s
Escape

# The fix: a read timeout below the caller's.
Sleep 500ms
Type "!"
Sleep 2s
Enter

# The recovery, and a second slow spell that leaves no orphans.
Wait+Screen@20s /Nothing is wrong/
Sleep 1s
Type "2"
Wait+Screen@20s /No pool is in trouble/
Sleep 3s
