package spec

import (
	"maps"
	"strings"

	"github.com/pooltop/pooltop/internal/base/setting"
)

// An object is a JSON Schema, or a part of one.
type object = setting.Schema

// Schema returns the JSON Schema of a scenario file, ready to be marshalled.
func Schema(kinds []*StepKind) any {
	stepList := listOf(object{"$ref": "#/$defs/step"})
	pool := object{"$ref": "#/$defs/pool"}
	scalarValue := object{"type": []string{"string", "number", "boolean", "null"}}
	schema := schemaOf(newTop(Entry{}), object{
		backends:     namesOf(schemaOf(newBackend(Entry{}), nil)),
		pools:        namesOf(pool),
		commands:     namesOf(withOneOf(schemaOf(newCommand(Entry{}), nil), "pool", "permits")),
		loaders:      namesOf(withOneOf(schemaOf(newLoader(Entry{}), object{"do": stepList}), "items", "file")),
		processes:    namesOf(schemaOf(newProcess(Entry{}), object{"do": stepList}, "do")),
		initializers: object{"type": "object", "propertyNames": environment.Schema, "additionalProperties": stepList},
		loads:        namesOf(withOneOf(schemaOf(newLoad(Entry{}), object{"do": stepList}, "do"), "at", "rate", "clients")),
		"changes": listOf(withOneOf(schemaOf(&Change{}, object{
			string(Set):     object{"type": "object", "description": "New values by path, applied together."},
			string(AddPool): namesOf(pool),
		}, "at"), actions...)),
		"imported": object{"type": "object", "additionalProperties": Text.Schema,
			"description": "Maps an entry to the prefix of the application's keys that it came from, for pooltop tune."},
		"expect": object{"type": "object", "additionalProperties": scalarValue,
			"description": `Maps a path in the report to a value, or to a comparison such as "< 3100".`},
	})
	var stepSchemas []any
	for _, kind := range kinds {
		parts := object{"id": Text.Schema}
		for _, key := range kind.stepListKeys() {
			parts[key] = stepList
		}
		stepSchemas = append(stepSchemas, schemaOf(newStep(Entry{}, kind), parts, kind.Verb))
	}
	schema["$schema"], schema["title"] = "https://json-schema.org/draft/2020-12/schema", "pooltop scenario"
	schema["$defs"] = object{"step": object{"oneOf": stepSchemas}, "pool": schemaOf(newPool(Entry{}), nil)}
	return schema
}

func schemaOf(e entity, parts object, required ...string) object {
	properties := object{}
	maps.Copy(properties, parts)
	for _, f := range e.fields() {
		property := maps.Clone(f.syntax.Schema)
		property["description"] = f.help
		group, key, nested := strings.Cut(f.key, ".")
		if !nested {
			properties[f.key] = property
			continue
		}
		if properties[group] == nil {
			properties[group] = closedObject(object{})
		}
		properties[group].(object)["properties"].(object)[key] = property
	}
	return closedObject(properties, required...)
}

// closedObject with nothing required also takes a name with no keys at all.
func closedObject(properties object, required ...string) object {
	schema := object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		schema["type"], schema["required"] = "object", required
	}
	return schema
}

func withOneOf(schema object, keys ...string) object {
	var choices []any
	for _, key := range keys {
		choices = append(choices, object{"required": []string{key}})
	}
	schema["oneOf"] = choices
	return schema
}

func listOf(item object) object { return object{"type": "array", "items": item} }

func namesOf(entry object) object {
	return object{"type": "object", "propertyNames": object{"pattern": `^[^.]+$`}, "additionalProperties": entry}
}
