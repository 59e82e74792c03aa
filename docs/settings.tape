# What every tape shares. Run them from the top of the checkout.
Set FontFamily "JetBrains Mono"
Set FontSize 14
Set Width 940
Set Height 520
Set Padding 10
# At a higher rate a busy machine drops frames, and the recording plays too fast.
Set Framerate 10
Env COLORTERM "truecolor"
