# Records the README's picture: vhs demo.tape
Output docs/demo.gif

Set FontFamily "JetBrains Mono"
Set FontSize 14
Set Width 1200
Set Height 720
Set Padding 10
# At a higher rate a busy machine drops frames, and the recording plays too fast.
Set Framerate 10
Env COLORTERM "truecolor"

Hide
Type "go run ." Enter
Wait+Screen@120s /orphan-pileup/
Show

# The backend turns slow, orphans take the pool, and healthy calls are rejected.
Wait+Screen@20s /FULL/
Sleep 2.5s

# More workers let calls in again.
Type@300ms "]]]"
Sleep 6s
