package core

import (
	"errors"
	"fmt"
)

// A ConfigError is a setting that breaks a rule.
type ConfigError struct {
	Key     string
	Problem string
}

func (e *ConfigError) Error() string { return e.Key + " " + e.Problem }

// A Validator collects the rules that a configuration breaks. The zero value is ready to use.
type Validator struct{ broken []error }

// Require records a problem with key unless the rule holds.
func (r *Validator) Require(holds bool, key, format string, args ...any) {
	if !holds {
		r.broken = append(r.broken, &ConfigError{Key: key, Problem: fmt.Sprintf(format, args...)})
	}
}

// Err returns the problems, joined, or nil.
func (r *Validator) Err() error { return errors.Join(r.broken...) }
