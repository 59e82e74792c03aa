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
	"sync"
	"time"

	"github.com/pooltop/pooltop/internal/base/limits"
)

const (
	startPatience = 30 * time.Second
	stopPatience  = 2 * time.Second
)

// A child is a pooltop host on loopback, with a token of its own. It ends when its
// stdin does, so it cannot outlive this process even if that is killed.
type child struct {
	cmd        *exec.Cmd
	end        context.CancelFunc
	url, token string
	relaying   sync.WaitGroup
}

// startChild passes on the errors of the child's tasks, which no process reports.
func startChild(program string, warn func(string)) (*child, error) {
	if program == "" {
		return nil, errors.New("the run's Options name no Program")
	}
	ctx, end := context.WithCancel(context.Background())
	c := &child{end: end, token: rand.Text()}
	// The pools do the limiting.
	c.cmd = exec.CommandContext(ctx, program, "host", "--listen", "127.0.0.1:0", "--until-eof", "--max", strconv.Itoa(limits.Threads.Max)) //nolint:gosec // the program is pooltop itself
	c.cmd.Env = append(os.Environ(), "POOLTOP_TOKEN="+c.token)
	stdin, inErr := c.cmd.StdinPipe()
	stdout, outErr := c.cmd.StdoutPipe()
	stderr, logErr := c.cmd.StderrPipe()
	if err := errors.Join(inErr, outErr, logErr); err != nil {
		end()
		return nil, err
	}
	c.cmd.Cancel, c.cmd.WaitDelay = stdin.Close, stopPatience
	if err := c.cmd.Start(); err != nil {
		end()
		return nil, err
	}
	c.relaying.Go(func() {
		for log := bufio.NewReader(stderr); ; {
			line, err := log.ReadString('\n')
			if _, message, found := strings.Cut(line, " level=ERROR "); found && (strings.HasPrefix(message, `msg="task failed`) || strings.HasPrefix(message, `msg="task dropped`)) {
				message, _, _ = strings.Cut(message, " stack=") // too long for a line of the run's log
				warn("on the local host: " + strings.TrimSpace(message))
			}
			if err != nil {
				return
			}
		}
	})
	defer time.AfterFunc(startPatience, end).Stop()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		c.stop()
		return nil, fmt.Errorf("it ended before it listened: %v", c.cmd.ProcessState)
	}
	c.url = strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])
	return c, nil
}

func (c *child) stop() {
	c.end()
	_ = c.cmd.Wait() // how it ended no longer matters
	c.relaying.Wait()
}
