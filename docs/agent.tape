# The README's second picture, which needs a JDK: vhs docs/agent.tape
Output docs/agent.gif
Source docs/settings.tape

Hide
Type "bin=$(mktemp -d) && go build -o $bin . && PATH=$bin:$PATH && echo built-$?" Enter
Wait+Screen@120s /built-0/
# The agent logs each change on the service's standard error, which would scroll this screen.
Type "java docs/Orders.java 2>/dev/null & pid=$!" Enter
Wait+Screen@30s /Taking orders/
Sleep 12s
Type "clear" Enter
Show

# The orphans, and the evidence against one.
Type "pooltop attach $pid --agent" Enter
Wait+Screen@20s /ORPHANED/
Sleep 4s
Enter
Sleep 3s
Escape

# One more worker, and the queue drains.
Sleep 500ms
Type "2"
Sleep 1.5s
Type "]"
Sleep 2.5s
Type "y"
Wait+Screen@30s /waiting 0/
Sleep 2s
Type "q"
Sleep 3s

Hide
Type "kill $pid; rm -r $bin" Enter
Sleep 500ms
