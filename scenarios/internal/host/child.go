package host

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pooltop/pooltop/internal/base/limits"
)

const (
	startTimeout = 30 * time.Second
	stopTimeout  = 2 * time.Second
)

// A child is a pooltop host on loopback, with a token of its own. It ends when its
// stdin does, so it cannot outlive this process even if that is killed.
type child struct {
	cmd        *exec.Cmd
	end        context.CancelFunc
	url, token string
	relaying   sync.WaitGroup
}

// startChild starts program as a host, and waits until it listens. warn is told of each task
// that fails or is dropped on the host, since no process reports those.
func startChild(program string, warn func(string)) (*child, error) {
	if program == "" {
		return nil, errors.New("the run's Options name no Program")
	}
	ctx, end := context.WithCancel(context.Background())
	c := &child{end: end, token: rand.Text()}
	unlimited := strconv.Itoa(limits.Threads.Max) // the run's pools do the limiting
	args := []string{"host", "--listen", "127.0.0.1:0", "--until-eof", "--relay-log", "--max", unlimited}
	c.cmd = exec.CommandContext(ctx, program, args...) //nolint:gosec // the program is pooltop itself
	c.cmd.Env = append(os.Environ(), "POOLTOP_TOKEN="+c.token)
	stdin, inErr := c.cmd.StdinPipe()
	stdout, outErr := c.cmd.StdoutPipe()
	stderr, logErr := c.cmd.StderrPipe()
	if err := errors.Join(inErr, outErr, logErr); err != nil {
		end()
		return nil, err
	}
	c.cmd.Cancel = stdin.Close
	c.cmd.WaitDelay = stopTimeout
	if err := c.cmd.Start(); err != nil {
		end()
		return nil, err
	}
	defer time.AfterFunc(startTimeout, end).Stop()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		c.stop()
		return nil, fmt.Errorf("it ended before it listened: %v", c.cmd.ProcessState)
	}
	c.url = strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])
	c.relaying.Go(func() { relay(stderr, warn) })
	return c, nil
}

// relay passes each line of the child's log to warn, until the log ends.
func relay(log io.Reader, warn func(string)) {
	lines := bufio.NewReader(log)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		warn("on the local host: " + strings.TrimSpace(line))
	}
}

// stop closes the child's stdin and waits for the child, which is killed if it outlasts stopTimeout.
func (c *child) stop() {
	c.end()
	_ = c.cmd.Wait() // how it ended no longer matters
	c.relaying.Wait()
}
