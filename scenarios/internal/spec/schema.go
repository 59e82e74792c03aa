package spec

import (
	"maps"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// An object is a JSON Schema, or a part of one.
type object = setting.Schema

// Schema returns the JSON Schema of a scenario file, ready to be marshalled.
func Schema(kinds []*StepKind) any {
	stepList := listOf(object{"$ref": "#/$defs/step"})
	pool := object{"$ref": "#/$defs/pool"}
	scalarValue := object{"type": []string{"string", "number", "boolean", "null"}}
	loader := withOneOf(schemaOf(newLoader(Entry{}), object{"do": stepList}), "items", "file")
	load := withOneOf(schemaOf(newLoad(Entry{}), object{"do": stepList}, "do"), "at", "rate", "clients")
	schema := schemaOf(newTop(Entry{}), object{
		backends:     namesOf(schemaOf(newBackend(Entry{}), nil)),
		pools:        namesOf(pool),
		commands:     namesOf(commandSchema()),
		loaders:      namesOf(loader),
		processes:    namesOf(schemaOf(newProcess(Entry{}), object{"do": stepList}, "do")),
		initializers: object{"type": "object", "propertyNames": environment.Schema, "additionalProperties": stepList},
		loads:        namesOf(load),
		"changes": listOf(withOneOf(schemaOf(&Change{}, object{
			string(Set):     object{"type": "object", "description": "New values by path, applied together."},
			string(AddPool): namesOf(pool),
		}, "at"), actions...)),
		"imported": object{
			"type":                 "object",
			"additionalProperties": Text.Schema,
			"description": "Maps an entry to the prefix of the application's keys that it came from, " +
				"for pooltop tune.",
		},
		"expect": object{"type": "object", "additionalProperties": scalarValue,
			"description": `Maps a path in the report to a value, or to a comparison such as "< 3100".`},
	})
	var stepSchemas []any
	for _, kind := range kinds {
		nested := object{"id": Text.Schema}
		for _, key := range kind.stepListKeys() {
			nested[key] = stepList
		}
		stepSchemas = append(stepSchemas, schemaOf(newStep(Entry{}, kind), nested, kind.Verb))
	}
	schema["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	schema["title"] = "pooltop scenario"
	schema["$defs"] = object{"step": object{"oneOf": stepSchemas}, "pool": schemaOf(newPool(Entry{}), nil)}
	return schema
}

// commandSchema returns the schema of a command of either kind.
func commandSchema() object {
	ofKind := func(kind watch.CommandKind, required ...string) object {
		schema := schemaOf(defaultCommand(Entry{}, kind), nil, required...)
		schema["properties"].(object)["kind"].(object)["enum"] = []watch.CommandKind{kind}
		return schema
	}
	guarded := ofKind(watch.Resilience4jCommand, "kind")
	guarded["not"] = object{"required": []string{"pool", setting.PermitsKey}}
	return setting.AnyOf(withOneOf(ofKind(watch.HystrixCommand), "pool", setting.PermitsKey), guarded)
}

// schemaOf returns the schema of an entity. nested has the schemas of the keys that are not fields.
func schemaOf(e entity, nested object, required ...string) object {
	properties := object{}
	maps.Copy(properties, nested)
	for _, f := range e.fields() {
		property := maps.Clone(f.syntax.Schema)
		property["description"] = f.help
		group, key, nested := strings.Cut(f.key, ".")
		if !nested {
			properties[f.key] = property
			continue
		}
		if own, _ := properties[group].(object); own["properties"] == nil {
			settings := closedObject(object{})
			if own != nil { // the group's own key is a switch
				settings["type"] = []string{"object", "null", "boolean"}
			}
			properties[group] = settings
		}
		properties[group].(object)["properties"].(object)[key] = property
	}
	return closedObject(properties, required...)
}

// closedObject returns the schema of a mapping with only these properties. If none is required, the
// schema also takes null, which is a name with no keys under it.
func closedObject(properties object, required ...string) object {
	schema := object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		schema["type"] = "object"
		schema["required"] = required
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

// namesOf returns the schema of a mapping from names to entries.
func namesOf(entry object) object {
	return object{"type": "object", "propertyNames": object{"pattern": `^[^.]+$`}, "additionalProperties": entry}
}
