// Package web is the HTTP client of every source that has a URL. A [Client] keeps credentials
// to their own host and out of errors, and gives up on a reply that stalls or has no end. The commands
// make the client, and the probes under internal/attach use it.
package web

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tmaxmax/go-sse"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// EventStream is the media type of a reply that may go on for ever.
const EventStream = "text/event-stream"

// A Client talks to one target. It is safe for concurrent use.
type Client struct {
	*http.Client
	// URL is the target's, without its user and password.
	URL     *url.URL
	secrets []string
}

// New returns a client that sends some headers to the host of a URL, and to no other host.
// Its errors never repeat the URL, which may have a password in it.
func New(address string, header http.Header) (*Client, error) {
	target, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	sent := http.Header{}
	maps.Copy(sent, header)
	if target.User != nil {
		password, _ := target.User.Password()
		sent.Set("Authorization", Basic(target.User.Username(), password))
		target.User = nil
	}
	return &Client{
		Client:  &http.Client{Transport: newTransport(target, sent), CheckRedirect: checkRedirect},
		URL:     target,
		secrets: secretsOf(sent),
	}, nil
}

// parseURL takes an address with no scheme for HTTP.
func parseURL(address string) (*url.URL, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	target, err := url.Parse(address)
	if err != nil || target.Hostname() == "" || target.Scheme != "http" && target.Scheme != "https" {
		return nil, errors.New("expected a URL such as http://127.0.0.1:8080")
	}
	if strings.Contains(target.EscapedPath()+target.RawQuery+target.EscapedFragment(), "@") {
		// A mistyped scheme, or a password with a slash in it, leaves the password in the host or the path.
		return nil, errors.New("expected a URL such as http://USER:PASSWORD@127.0.0.1:8080; " +
			"write a password's / ? and # as %2F %3F and %23, and an @ after the host as %40")
	}
	target.Path = cmp.Or(target.Path, "/")
	return target, nil
}

// WithHeader returns a client that also sends this header to the target's host. The two
// clients share their connections.
func (c *Client) WithHeader(name, value string) *Client {
	header := http.Header{}
	header.Set(name, value)
	extended := *c.Client
	extended.Transport = &headerTransport{c.Transport, c.URL, header}
	return &Client{Client: &extended, URL: c.URL, secrets: slices.Concat(c.secrets, secretsOf(header))}
}

// Basic returns the value of the Authorization header for a user and a password.
func Basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// secretsOf returns each header's value, its last word, which follows a scheme such as Bearer, and any
// password that the last word encodes.
func secretsOf(header http.Header) (secrets []string) {
	for _, values := range header {
		for _, value := range values {
			secret := value[strings.LastIndexByte(value, ' ')+1:]
			secrets = append(secrets, value, secret)
			if pair, err := base64.StdEncoding.DecodeString(secret); err == nil {
				_, password, _ := strings.Cut(string(pair), ":")
				secrets = append(secrets, password)
			}
		}
	}
	return secrets
}

// Name returns the target's host and path. It leaves out the query, which may have a key in it.
func (c *Client) Name() string { return c.URL.Host + strings.TrimSuffix(c.URL.Path, "/") }

// Sanitise returns an error that is fit to be shown: the cause of err, without its URL, and passed
// through SanitiseText. It returns nil for nil.
func (c *Client) Sanitise(err error) error {
	if err == nil {
		return nil
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	return errors.New(c.SanitiseText(err.Error()))
}

// SanitiseText shortens a text from the target, and masks the credentials that the target may have echoed.
func (c *Client) SanitiseText(text string) string {
	const minSecretLength = 4 // masking anything shorter would garble ordinary words
	const maxTextLength = 300
	for _, secret := range c.secrets {
		if len(secret) >= minSecretLength {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return fmt.Sprintf("%.*s", maxTextLength, text)
}

// A StatusError is an answer other than 200.
type StatusError struct {
	Path string
	Code int
	// Reason is the first line of a body of plain text. It may echo a credential, so Error leaves it out.
	Reason string
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("%s answers %d %s", e.Path, e.Code, http.StatusText(e.Code))
	if e.Code == http.StatusUnauthorized || e.Code == http.StatusForbidden {
		text += "; pooltop attach --help says how to give credentials"
	}
	return text
}

// Get returns a reply of 200, whose body the caller must close. Any other status is a *StatusError.
func (c *Client) Get(ctx context.Context, address *url.URL, accept string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", accept)
	reply, err := c.Do(request)
	if err == nil && reply.StatusCode != http.StatusOK {
		defer reply.Body.Close()
		return nil, &StatusError{Path: address.Path, Code: reply.StatusCode, Reason: reasonOf(reply)}
	}
	return reply, err
}

func reasonOf(reply *http.Response) string {
	const maxLineBytes = 4096
	if !strings.HasPrefix(reply.Header.Get("Content-Type"), "text/plain") {
		return ""
	}
	body := bufio.NewReader(io.LimitReader(reply.Body, maxLineBytes))
	line, _ := body.ReadString('\n') // an error still leaves the start of the line
	return strings.TrimRight(line, ". \r\n")
}

// Ping returns an error unless the target answers. Any status is an answer.
func (c *Client) Ping(ctx context.Context, address *url.URL) error {
	_, err := c.Text(ctx, address, "*/*")
	if _, answered := errors.AsType[*StatusError](err); answered {
		return nil
	}
	return err
}

// Text returns the whole body of a reply.
func (c *Client) Text(ctx context.Context, address *url.URL, accept string) (string, error) {
	reply, err := c.Get(ctx, address, accept)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	var text strings.Builder
	_, err = io.Copy(&text, reply.Body)
	return text.String(), err
}

// JSON decodes the body of a reply into a value.
func (c *Client) JSON(ctx context.Context, address *url.URL, into any) error {
	text, err := c.Text(ctx, address, "application/json")
	if err == nil && json.Unmarshal([]byte(text), into) != nil {
		return fmt.Errorf("%s does not answer with the JSON expected", address.Path)
	}
	return err
}

// Events calls onOpen once the stream is open, and then onData for each server-sent event.
// It returns why the stream ended, which is never nil.
func (c *Client) Events(ctx context.Context, address *url.URL, onOpen func(), onData func(string) error) error {
	reply, err := c.Get(ctx, address, EventStream)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	onOpen()
	for event, err := range sse.Read(reply.Body, &sse.ReadConfig{MaxEventSize: limits.EventBytes.Max}) {
		if errors.Is(err, bufio.ErrTooLong) {
			return limits.EventBytes
		}
		if err == nil && event.Data != "" {
			err = onData(event.Data)
		}
		if err != nil {
			return err
		}
	}
	return errors.New("the stream has ended")
}
