package host

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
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
	log        *logRelay
}

// startChild starts program as a host, and waits until it listens. warn is told of each task
// that fails or is dropped on the host, since no process reports those.
func startChild(program string, warn func(string)) (*child, error) {
	if program == "" {
		return nil, errors.New("the run's Options name no Program")
	}
	log, err := startLogRelay(func(line string) { warn("on the local host: " + line) })
	if err != nil {
		return nil, err
	}
	ctx, end := context.WithCancel(context.Background())
	c := &child{end: end, token: rand.Text(), log: log}
	unlimited := strconv.Itoa(limits.Threads.Max) // the run's pools do the limiting
	args := []string{"host", "--listen", "127.0.0.1:0", "--until-eof", "--relay-log", "--max", unlimited}
	c.cmd = exec.CommandContext(ctx, program, args...) //nolint:gosec // the program is pooltop itself
	c.cmd.Env = append(os.Environ(), "POOLTOP_TOKEN="+c.token)
	c.cmd.Stderr = log.input
	stdin, inErr := c.cmd.StdinPipe()
	stdout, outErr := c.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		c.stop()
		return nil, err
	}
	c.cmd.Cancel = stdin.Close
	c.cmd.WaitDelay = stopTimeout
	if err := c.cmd.Start(); err != nil {
		c.stop()
		return nil, err
	}
	defer time.AfterFunc(startTimeout, end).Stop()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		c.stop()
		return nil, fmt.Errorf("it ended before it listened: %v", c.cmd.ProcessState)
	}
	c.url = strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])
	return c, nil
}

// stop closes the child's stdin and waits for the child, which is killed if it outlasts stopTimeout.
func (c *child) stop() {
	c.end()
	_ = c.cmd.Wait() // how it ended, or that it never started, no longer matters
	c.log.close()
}
