package host

import (
	"bufio"
	"os"
	"strings"
)

// flushMark is what flush writes behind the child's lines. The child's log escapes every control character.
const flushMark = "\x00"

// A logRelay passes each line that a child writes to input on to a function.
type logRelay struct {
	// input is the child's stderr. This process keeps input open as well, to write flushMark there.
	input   *os.File
	flushed chan struct{}
	ended   chan struct{}
}

func startLogRelay(onLine func(string)) (*logRelay, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	r := &logRelay{input: input, flushed: make(chan struct{}), ended: make(chan struct{})}
	go r.relay(output, onLine)
	return r, nil
}

func (r *logRelay) relay(output *os.File, onLine func(string)) {
	defer close(r.ended)
	defer output.Close()
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		text, isFlush := strings.CutSuffix(strings.TrimSpace(line), flushMark)
		if text != "" {
			onLine(text)
		}
		if isFlush {
			r.flushed <- struct{}{}
		}
	}
}

// flush returns once every line that the child has written so far has been passed on. It needs nothing of
// the child, which may be stopped or dead.
func (r *logRelay) flush() {
	if _, err := r.input.WriteString(flushMark + "\n"); err != nil {
		return // the relay has ended
	}
	select {
	case <-r.flushed:
	case <-r.ended:
	}
}

// close passes on the remaining lines, and ends the relay. The child must have exited.
func (r *logRelay) close() {
	_ = r.input.Close() // only a second close fails
	<-r.ended
}
