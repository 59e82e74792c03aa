package setting

import (
	"fmt"
	"regexp"
	"strings"
)

// redacted stands for a secret, as it does in [net/url.URL.Redacted].
const redacted = "xxxxx"

var (
	// mayHoldSecret matches text that is like a URL with a user or a query.
	mayHoldSecret = regexp.MustCompile(`(?s)[:/].*@|@.*[:/]|\?.*=|//.*\?`)
	// schemePrefix allows for a missing colon or slash.
	schemePrefix = regexp.MustCompile(`^\s*[A-Za-z]+(:/+|//+)`)
)

// Redact hides the user, the password and the query of text that is like a URL, and leaves other text alone.
// It cannot use net/url, because the URL that an error shows is often one that does not parse.
func Redact(text string) string {
	if !mayHoldSecret.MatchString(text) {
		return text
	}
	scheme := schemePrefix.FindString(text)
	address, query, hasQuery := strings.Cut(text[len(scheme):], "?")
	if strings.Contains(query, "@") { // the ? may be part of a password, or the @ part of a query
		return scheme + redacted
	}
	if at := strings.LastIndex(address, "@"); at >= 0 {
		address = redacted + address[at:]
	}
	if hasQuery {
		address += "?" + redacted
	}
	return scheme + address
}

// Quote shows a value in a message: in quotes, without the secrets of a URL, and cut short if it is huge.
func Quote(text string) string { return fmt.Sprintf("%.80q", Redact(text)) }
