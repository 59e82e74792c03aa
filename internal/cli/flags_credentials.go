package cli

import (
	"errors"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pooltop/pooltop/internal/attach/web"
)

const tokenVariable = "POOLTOP_TOKEN"

func token() string { return strings.TrimSpace(os.Getenv(tokenVariable)) }

const credentialsHelp = "" +
	"Credentials come from POOLTOP_USER and POOLTOP_PASSWORD, from POOLTOP_BEARER, or from --header.\n" +
	"They go to the URL's own host only. " + tokenVariable +
	" goes only with a write; a read bears a digest of it."

// userInfo matches from a URL's scheme to the end of its password, which may hold any character but a space.
var userInfo = regexp.MustCompile(`(://[^\s:/@]*:)\S*@`)

// withoutPasswords masks the password of each URL in a message. An error about a flag, a command
// or a file repeats its argument, and that may be a URL in the wrong place.
func withoutPasswords(message string) string { return userInfo.ReplaceAllString(message, "${1}***@") }

// credentials are the lines of --header. They are checked late, because a flag's own error would repeat them.
type credentials []string

func (c *credentials) declare(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(c), "header", nil, "send `'NAME: VALUE'` with each request; may be repeated")
}

// client returns a client for address that sends the headers. Unless they include Authorization,
// that header comes from the environment.
func (c *credentials) client(address string) (*web.Client, error) {
	header := http.Header{}
	for _, line := range *c {
		name, value, found := strings.Cut(line, ":")
		if !found || name == "" || strings.Contains(name, " ") {
			return nil, errors.New("--header takes 'NAME: VALUE'")
		}
		header.Add(name, strings.TrimSpace(value))
	}
	user := os.Getenv("POOLTOP_USER")
	bearer := strings.TrimSpace(os.Getenv("POOLTOP_BEARER"))
	switch {
	case header.Get("Authorization") != "":
	case bearer != "":
		header.Set("Authorization", "Bearer "+bearer)
	case user != "":
		header.Set("Authorization", web.Basic(user, os.Getenv("POOLTOP_PASSWORD")))
	}
	return web.New(address, header)
}
