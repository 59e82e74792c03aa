package setting

// A Field is one setting, bound to the variable that holds its value.
type Field struct {
	Key  string
	Help string
	*Syntax
	// Get returns the value as a scenario file would have it.
	Get func() string
	// Set parses text into the variable. After an error the variable is unchanged.
	Set func(text string) error
	// Ineffective is true if the setting has no effect, given the other settings.
	Ineffective bool
	// ScenarioOnly is true if a live service must not offer the setting.
	ScenarioOnly bool
}

// Bind returns the field that reads and writes a variable.
func Bind[T any](key string, valueType *Type[T], variable *T, help string) Field {
	return Field{
		Key:    key,
		Help:   help,
		Syntax: &valueType.Syntax,
		Get:    func() string { return valueType.Format(*variable) },
		Set: func(text string) error {
			value, err := valueType.Parse(text)
			if err == nil {
				*variable = value
			}
			return err
		},
	}
}

func (f Field) onlyIf(applies bool) Field {
	f.Ineffective = !applies
	return f
}

func (f Field) scenarioOnly() Field {
	f.ScenarioOnly = true
	return f
}
