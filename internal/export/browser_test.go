//go:build unix

package export_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
	"time"
)

// patience only bounds a test that is failing.
const patience = 30 * time.Second

// A browser is one tab of a headless Chromium, driven by the DevTools protocol over a pair of pipes.
type browser struct {
	*testing.T
	commands *os.File
	messages *bufio.Reader
	lastID   int
	session  string
	// requests has the address of each request, and complaints each error or warning of the page.
	requests, complaints []string
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("POOLTOP_NO_SKIP") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("this test needs chromium")
	}
	profile, err := os.MkdirTemp("", "pooltop-") //nolint:usetesting // t.TempDir fails if a child is still writing
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile,
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync")
	if os.Geteuid() == 0 { // Chromium refuses to start as root with its sandbox
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	commandsIn, commands, _ := os.Pipe()
	messages, messagesOut, _ := os.Pipe()
	cmd.ExtraFiles = []*os.File{commandsIn, messagesOut}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = commandsIn.Close(), messagesOut.Close()
	_ = messages.SetReadDeadline(time.Now().Add(4 * patience))
	t.Cleanup(func() {
		_ = commands.Close() // which ends Chromium
		overdue := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
		defer overdue.Stop()
		_, _, _ = cmd.Wait(), messages.Close(), os.RemoveAll(profile)
	})

	b := &browser{T: t, commands: commands, messages: bufio.NewReader(messages)}
	var tab struct{ TargetID, SessionID string }
	_ = json.Unmarshal(b.call("Target.createTarget", object{"url": "about:blank"}), &tab)
	_ = json.Unmarshal(b.call("Target.attachToTarget", object{"targetId": tab.TargetID, "flatten": true}), &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Runtime", "Log", "Network", "Page"} {
		b.call(domain+".enable", object{})
	}
	return b
}

type object = map[string]any

// call returns a command's result, and notes the events that come before it.
func (b *browser) call(method string, params object) json.RawMessage {
	b.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	encoded, _ := json.Marshal(command)
	if _, err := b.commands.Write(append(encoded, 0)); err != nil {
		b.Fatal(err)
	}
	for {
		line, err := b.messages.ReadBytes(0)
		if err != nil {
			b.Fatalf("%s: %v", method, err)
		}
		var message struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
			Params        struct{ Request struct{ URL string } }
		}
		_ = json.Unmarshal(line[:len(line)-1], &message)
		switch message.Method {
		case "Network.requestWillBeSent":
			b.requests = append(b.requests, message.Params.Request.URL)
		case "Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Page.javascriptDialogOpening":
			b.complaints = append(b.complaints, string(line))
		}
		if message.ID == b.lastID && message.Error != nil {
			b.Fatalf("%s: %s", method, message.Error)
		} else if message.ID == b.lastID {
			return message.Result
		}
	}
}

func (b *browser) evaluate(expression string) any {
	b.Helper()
	var answer struct{ Result struct{ Value any } }
	_ = json.Unmarshal(b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true}), &answer)
	return answer.Result.Value
}

// until waits for an expression to be true in the page.
func (b *browser) until(expression string) {
	b.Helper()
	for deadline, retry := time.Now().Add(patience), time.Tick(20*time.Millisecond); b.evaluate(expression) != true; {
		if now := <-retry; now.After(deadline) || len(b.complaints) > 0 {
			b.Fatalf("never true: %s\n%q\n%.3000v", expression, b.complaints, b.evaluate("document.body.innerText"))
		}
	}
}

// shows waits for the element that has an ID to have some text.
func (b *browser) shows(id, text string) {
	b.Helper()
	quoted, _ := json.Marshal(text)
	b.until(`document.getElementById("` + id + `")?.textContent.includes(` + string(quoted) + ")")
}

func (b *browser) resize(width, height int) {
	b.Helper()
	b.call("Emulation.setDeviceMetricsOverride",
		object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

func (b *browser) press(keys ...string) {
	b.Helper()
	for _, key := range keys {
		b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key})
		b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
	}
}

// click clicks on the middle of the first element that a selector matches.
func (b *browser) click(selector string) {
	b.Helper()
	box := b.evaluate(`{
		const element = document.querySelector("` + selector + `");
		element.scrollIntoView({block: "nearest"});
		element.getBoundingClientRect().toJSON();
	}`).(object)
	x := box["x"].(float64) + box["width"].(float64)/2
	y := box["y"].(float64) + box["height"].(float64)/2
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}
